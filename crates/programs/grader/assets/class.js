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

/**
 * @param {HTMLTableCellElement} heading
 * @param {boolean} isDescending
 */
function sortBy(heading, isDescending) {
  for (const other of headings) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", isDescending ? "descending" : "ascending");
  /** @param {HTMLTableRowElement} row */
  const text = (row) => row.cells[heading.cellIndex].textContent ?? "";
  /** @type {(a: string, b: string) => number} */
  const compare = heading.matches(".total, .part")
    ? (a, b) => Number(a || -1) - Number(b || -1)
    : collator.compare;
  rows.sort((a, b) => (isDescending ? -1 : 1) * compare(text(a), text(b)));
  table.tBodies[0].append(...rows);
}

function applyFilter() {
  const words = plain(filter.value).split(/\s+/);
  for (const row of rows) {
    const text = plain([...row.cells].map((cell) => cell.textContent).join(" "));
    row.hidden = !words.every((word) => text.includes(word));
  }
  shown.value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
}

// The view is kept in the browser's history, so that Back and a reload return to it.
/** @type {{filter?: string, column?: number, isDescending?: boolean}} */
const view = history.state ?? {};

for (const heading of headings) {
  heading.addEventListener("click", () => {
    view.isDescending = heading.getAttribute("aria-sort") === "ascending";
    view.column = heading.cellIndex;
    history.replaceState(view, "");
    sortBy(heading, view.isDescending);
  });
}

filter.addEventListener("input", () => {
  view.filter = filter.value;
  history.replaceState(view, "");
  applyFilter();
});

const sorted = headings[view.column ?? -1];
if (sorted) sortBy(sorted, view.isDescending ?? false);
if (view.filter) {
  filter.value = view.filter;
  applyFilter();
}

export {};
