// CSV files in and out.
import { button, count, element, find, input, isoDate, select } from "./dom.js";
import { viewOf } from "./scene.js";
import { fetchPoints, leftOut } from "./sources.js";

/** @import { Scene, State } from "./scene.js" */
/**
 * As in `src/playground/points.rs`.
 * @typedef {object} Loaded
 * @property {string[]} columns
 * @property {[number, number]} chosen
 * @property {import("./sources.js").Points | null} read
 * @property {string | null} problem
 */

/** One byte over the server's limit, which is enough for it to refuse. */
const MOST_BYTES_SENT = (4 << 20) + 1;

const dialog = find("columns", HTMLDialogElement);
const form = find("reading", HTMLFormElement);

/**
 * @param {Scene} scene
 * @param {File} file
 * @param {string} query
 */
function load(scene, file, query) {
  /** @param {Loaded} reply */
  const use = ({ columns, chosen, read, problem }) => {
    [select("x-column"), select("y-column")].forEach((list, axis) => {
      list.replaceChildren(...columns.map((name, i) => new Option(name, String(i))));
      list.selectedIndex = chosen[axis];
    });
    dialog.onclose = () => dialog.returnValue && load(scene, file, choices());
    element("file-summary").textContent = `${file.name} has ${count(columns.length, "column")}.`;
    element("file-problem").textContent = problem;
    button("reread").hidden = false;
    if (read) {
      const { points, names, units } = read;
      const dates = units.includes("date") ? "The formula counts days from 1899-12-30." : "";
      const about = `From ${file.name}. ${leftOut(read)}${dates}`;
      scene.receive({ points, names, units, about, source: null, view: viewOf(points) }, {});
      return;
    }
    if (problem) element("data-problem").textContent = `Could not load ${file.name}: ${problem}`;
    if (!problem || query || problem.includes("--decimal")) ask();
  };
  fetchPoints(scene, file.name, `csv?${query}`, file.slice(0, MOST_BYTES_SENT), use);
}

function ask() {
  dialog.returnValue = "";
  dialog.showModal();
}

function choices() {
  const [x, y, decimal] = ["x-column", "y-column", "decimal"].map((id) => select(id).value);
  return String(new URLSearchParams({ x, y, decimal, na: input("na").value.trim() }));
}

/**
 * Quoted if need be, and never a formula to a spreadsheet.
 * @param {string} name
 */
function heading(name) {
  const text = /^[=+\-@\t\r]/.test(name) ? `'${name}` : name;
  return /[",;|\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** @param {State} state */
function save({ points, names, units }) {
  /** @type {(value: number, axis: number) => string} */
  const cell = (value, axis) =>
    // With exactly three decimals, 1.255 could be read as 1255.
    units[axis] === "date" ? isoDate(value) : String(value).replace(/\.\d{3}$/, "$&0");
  const rows = [names.map(heading), ...points.map((point) => point.map(cell))];
  // Without the byte-order mark, Excel garbles names that are not ASCII.
  const mark = /[^ -~]/.test(names.join("")) ? "\ufeff" : "";
  const href = `data:text/csv,${encodeURIComponent(`${mark}${rows.join("\n")}\n`)}`;
  Object.assign(document.createElement("a"), { href, download: "points.csv" }).click();
}

/** @param {Scene} scene */
export function connectFiles(scene) {
  button("load").onclick = () => input("file").click();
  input("file").onchange = () => {
    const [file] = input("file").files ?? [];
    form.reset();
    button("reread").hidden = true;
    if (file) load(scene, file, "");
    // Or choosing the same file again would be no change.
    input("file").value = "";
  };
  button("reread").onclick = ask;
  button("save").onclick = () => save(scene.state);
}
