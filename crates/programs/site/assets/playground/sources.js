// The data panel: the lessons' data, and what is said about the points.
import { Line } from "./api.js";
import { button, count, element, input } from "./dom.js";
import { viewOf } from "./scene.js";

/** @import { Pair, Scene, Source } from "./scene.js" */
/**
 * As in `src/playground/points.rs`.
 * @typedef {object} Points
 * @property {Pair[]} points
 * @property {string[]} names
 * @property {string[]} units
 * @property {number} left_out
 * @property {number | null} sigma
 * @property {string} credit
 */

/** The one that the lessons use. */
const FIRST_SEED = 42;

const line = new Line();
const presets = [...element("presets").querySelectorAll("button")];

export const PRESETS = presets.map(({ value }) => value);

/** @param {Points} reply */
export const leftOut = ({ left_out: rows }) =>
  rows ? `Left out ${count(rows, "row")} with an empty or NA cell. ` : "";

/**
 * Asks for points, and drops them if the user has edited their own in the meantime.
 * @param {Scene} scene
 * @param {string} what
 * @param {string} path
 * @param {object} body
 * @param {(reply: any) => void} use
 */
export function fetchPoints(scene, what, path, body, use) {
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
  fetchPoints(scene, "the data", "preset", source, (/** @type {Points} */ reply) => {
    const { points, names, units, sigma, credit } = reply;
    const { view } = scene.state;
    const stay = keepView && points.every(([, y]) => y > view.y[0] && y < view.y[1]);
    const about = leftOut(reply) + (sigma === null ? `${credit}.` : `Seed ${source.seed}.`);
    const fresh = { points, names, units, about, source: { ...source, sigma } };
    scene.receive({ ...fresh, view: stay ? view : viewOf(points) }, gesture);
  });
}

/** @type {(scene: Scene, preset: string) => void} */
export const usePreset = (scene, preset) =>
  draw(scene, { preset, seed: FIRST_SEED, sigma: null }, false);

/** @param {Scene} scene */
export function connectSources(scene) {
  const noise = input("noise");
  /** Stands for one pull of the slider. */
  let pull = {};
  let pulling = false;
  for (const preset of presets) preset.onclick = () => usePreset(scene, preset.value);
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
