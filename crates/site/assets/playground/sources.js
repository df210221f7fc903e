// The data panel: the lessons' data, and CSV files in and out.
import { Line } from "./api.js";
import { button, element, find, input, select } from "./dom.js";
import { viewOf } from "./scene.js";

/** @import { Pair, Scene, Source } from "./scene.js" */
/**
 * As in `src/play/points.rs`.
 * @typedef {object} Points
 * @property {Pair[]} points
 * @property {string[]} names
 * @property {number} left_out
 * @property {number | null} sigma
 * @property {string} credit
 */

/** The one that the lessons use. */
const FIRST_SEED = 42;
/** One byte over the server's limit, which is enough for it to refuse. */
const MOST_BYTES_SENT = (4 << 20) + 1;

const line = new Line();
const presets = [...element("presets").querySelectorAll("button")];

/** @type {(n: number, thing: string) => string} */
const count = (n, thing) => `${n} ${thing}${n === 1 ? "" : "s"}`;
/** @param {Points} reply */
const leftOut = ({ left_out: rows }) =>
  rows ? `Left out ${count(rows, "row")} with an empty or NA cell. ` : "";

/**
 * Asks for points, and drops them if the user has edited their own in the meantime.
 * @param {Scene} scene
 * @param {string} what
 * @param {string} path
 * @param {object} body
 * @param {(reply: Points) => void} use
 */
function fetchPoints(scene, what, path, body, use) {
  const { edits } = scene;
  line.ask({
    path,
    body,
    answered: (reply) => scene.edits === edits && use(reply),
    failed: (reason) => (element("data-problem").textContent = `Could not load ${what}: ${reason}`),
  });
}

/**
 * @param {Scene} scene
 * @param {Source} source
 * @param {boolean} keepView If the points still fit in it, so that a change of noise shows as one.
 * @param {unknown} [gesture]
 */
function draw(scene, source, keepView, gesture = {}) {
  fetchPoints(scene, "the data", "preset", source, (reply) => {
    const { points, names, sigma, credit } = reply;
    const { view } = scene.state;
    const stay = keepView && points.every(([, y]) => y > view.y[0] && y < view.y[1]);
    const about = leftOut(reply) + (sigma === null ? `${credit}.` : `Seed ${source.seed}.`);
    const fresh = { points, names, about, source: { ...source, sigma } };
    scene.receive({ ...fresh, view: stay ? view : viewOf(points) }, gesture);
  });
}

/**
 * @param {Scene} scene
 * @param {File} file
 * @param {string} [choice]
 */
function load(scene, file, choice = "") {
  fetchPoints(scene, file.name, `csv?${choice}`, file.slice(0, MOST_BYTES_SENT), (reply) => {
    const { points, names } = reply;
    if (points.length > 0) {
      const about = `From ${file.name}. ${leftOut(reply)}`;
      scene.receive({ points, names, about, source: null, view: viewOf(points) }, {});
      return;
    }
    const [x, y] = [select("x-column"), select("y-column")];
    for (const list of [x, y]) list.replaceChildren(...names.map((name) => new Option(name)));
    y.selectedIndex = names.length - 1;
    const dialog = find("columns", HTMLDialogElement);
    dialog.returnValue = "";
    dialog.onclose = () =>
      dialog.returnValue && load(scene, file, `${x.selectedIndex},${y.selectedIndex}`);
    dialog.showModal();
  });
}

/** @param {Pair[]} points */
function save(points) {
  const text = ["x,y", ...points.map(String), ""].join("\n");
  const href = `data:text/csv,${encodeURIComponent(text)}`;
  Object.assign(document.createElement("a"), { href, download: "points.csv" }).click();
}

/** @param {Scene} scene */
export function connectSources(scene) {
  const noise = input("noise");
  /** Stands for one pull of the slider. */
  let pull = {};
  let pulling = false;
  for (const preset of presets) {
    preset.onclick = () =>
      draw(scene, { preset: preset.value, seed: FIRST_SEED, sigma: null }, false);
  }
  noise.oninput = () => {
    const { source } = scene.state;
    pulling = true;
    if (source) draw(scene, { ...source, sigma: noise.valueAsNumber }, true, pull);
  };
  noise.onchange = () => ([pull, pulling] = [{}, false]);
  button("resample").onclick = () => {
    const { source } = scene.state;
    if (source) draw(scene, { ...source, seed: source.seed + 1 }, true);
  };
  button("load").onclick = () => input("file").click();
  input("file").onchange = () => {
    const [file] = input("file").files ?? [];
    if (file) load(scene, file);
    // Or choosing the same file again would be no change.
    input("file").value = "";
  };
  button("save").onclick = () => save(scene.state.points);

  scene.addEventListener("change", () => {
    const { source, points, about } = scene.state;
    const sigma = source?.sigma ?? null;
    for (const preset of presets) preset.ariaPressed = String(preset.value === source?.preset);
    noise.disabled = button("resample").disabled = sigma === null;
    if (!pulling) noise.valueAsNumber = sigma ?? 0;
    button("save").disabled = points.length === 0;
    element("noise-value").textContent = String(sigma ?? "");
    element("about-data").textContent = `${count(points.length, "point")}. ${about}`;
    element("data-problem").textContent = "";
  });
}
