// Sorts and filters the class page's table of students.

const table = /** @type {HTMLTableElement} */ (document.querySelector("#students"));
const filter = /** @type {HTMLInputElement} */ (document.querySelector("#filter"));
const shown = /** @type {HTMLOutputElement} */ (document.querySelector("#shown"));
const headings = [...table.querySelectorAll("th")];
const rows = [...table.tBodies[0].rows];
const collator = new Intl.Collator(undefined, { numeric: true });

/**
 * Without case or accents.
 * @param {string} text
 */
function plain(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

/** @param {HTMLTableCellElement} heading */
function sortBy(heading) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of headings) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  /** @param {HTMLTableRowElement} row */
  const text = (row) => row.cells[heading.cellIndex].textContent ?? "";
  /** @type {(a: string, b: string) => number} */
  const compare = heading.matches(".total, .part")
    ? (a, b) => Number(a || -1) - Number(b || -1)
    : collator.compare;
  rows.sort((a, b) => sign * compare(text(a), text(b)));
  table.tBodies[0].append(...rows);
}

for (const heading of headings) heading.addEventListener("click", () => sortBy(heading));

filter.addEventListener("input", () => {
  const words = plain(filter.value).split(/\s+/);
  for (const row of rows) {
    const text = plain([...row.cells].map((cell) => cell.textContent).join(" "));
    row.hidden = !words.every((word) => text.includes(word));
  }
  shown.value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
});

export {};
