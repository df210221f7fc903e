// Drawing the server's reply.
import { Frame } from "./chart.js";
import { element, figure, find, input, make } from "./dom.js";

/** @import { Series } from "./chart.js" */
/** @import { Editor } from "./editing.js" */
/** @import { Pair, State } from "./scene.js" */
/** @typedef {(number | null)[]} Numbers */
/**
 * @typedef {object} Progress
 * @property {number} epochs
 * @property {number} most_epochs
 * @property {Series} losses
 * @property {number | null} stable_rate
 */
/**
 * As in `src/playground/refit.rs`.
 * @typedef {object} Reply
 * @property {number[]} x
 * @property {Numbers} curve
 * @property {Numbers} exact_curve
 * @property {Numbers} true_curve
 * @property {Numbers} band
 * @property {number | null} degree
 * @property {string[]} formula
 * @property {Numbers} residuals
 * @property {number | null} sse
 * @property {number | null} mse
 * @property {number} exact_mse
 * @property {Numbers} train_errors
 * @property {Numbers} held_out_errors
 * @property {string | null} not_held_out
 * @property {Progress | null} descent
 * @property {string[]} warnings
 * @property {string[]} remarks
 */
/** @typedef {Reply & {points: Pair[]}} Fit A reply, with the points that it is about. */

/** @type {Fit} */
export const NO_FIT = {
  points: [],
  x: [],
  curve: [],
  exact_curve: [],
  true_curve: [],
  band: [],
  degree: null,
  formula: [],
  residuals: [],
  sse: 0,
  mse: 0,
  exact_mse: 0,
  train_errors: [],
  held_out_errors: [],
  not_held_out: null,
  descent: null,
  warnings: [],
  remarks: [],
};

/** More lines from the points to the curve would merge into a wall. */
const MOST_MISSES = 200;

/** @param {string} id */
const svg = (id) => find(id, SVGSVGElement);
/** @param {number} count */
const dotSize = (count) => (count <= 40 ? 10 : count <= 400 ? 6.5 : 3);
/** @param {Numbers} values */
const finite = (values) => values.filter((value) => value !== null);

/**
 * @param {State} state
 * @param {Fit} fit
 * @param {Editor} editor
 */
export function drawStage({ points, view, names, units }, fit, { picked, cursor }) {
  const frame = new Frame(svg("stage"), view).begin(names, units[0]);
  /** @type {(values: Numbers) => Series} */
  const along = (values) => values.map((y, i) => [fit.x[i], y]);
  if (input("show-residuals").checked) {
    const misses = fit.residuals.map((residual, i) => {
      const [x, y] = fit.points[i];
      if (i % Math.ceil(fit.points.length / MOST_MISSES) > 0) return "";
      return residual === null ? "" : `M${frame.pixel([x, y])}L${frame.pixel([x, y - residual])}`;
    });
    frame.path("misses", misses.join(""));
  }
  for (const side of input("show-band").checked ? [-1, 1] : []) {
    const edge = fit.band.map((half, i) => {
      const y = fit.curve[i];
      return half === null || y === null ? null : y + side * half;
    });
    frame.line("band", along(edge));
  }
  frame.line("truth", along(fit.true_curve));
  frame.dots("points", points, dotSize(points.length));
  frame.line("exact", along(fit.exact_curve));
  frame.line("fit", along(fit.curve));
  if (picked >= 0) {
    frame.path("mark", `M${frame.pixel(points[picked])}m-9 0a9 9 0 1 0 18 0a9 9 0 1 0 -18 0`);
  } else if (cursor) {
    frame.path("mark", `M${cursor}m-10 0h20m-10 -10v20`);
  }
  frame.svg.classList.toggle("over-point", picked >= 0);
  frame.svg.classList.toggle("by-keys", cursor !== null);
  element("prompt").hidden = points.length > 0 || cursor !== null;
}

/**
 * @param {State} state
 * @param {Fit} fit
 */
export function drawResults({ view, names, units }, fit) {
  const degree = fit.degree ?? -1;
  /** @param {number | null} value */
  const shown = (value) => (degree < 0 ? "–" : figure(value));
  element("sse").textContent = shown(fit.sse);
  element("mse").textContent = shown(fit.mse);
  element("held-out").replaceChildren(
    fit.not_held_out
      ? make("small", `None: ${fit.not_held_out}`)
      : shown(fit.held_out_errors[degree]),
  );
  element("polynomial").replaceChildren(...(degree < 0 ? [] : formula(names[1], fit.formula)));
  element("band-key").hidden = fit.band.length === 0 || !input("show-band").checked;
  element("fit-key").textContent = degree < 0 ? "fit" : `degree ${degree}`;
  element("exact-key").hidden = fit.exact_curve.length === 0;
  element("truth-key").hidden = fit.true_curve.length === 0;
  element("errors-title").textContent = fit.descent ? "Exact fits' error" : "Error by degree";
  const limit = fit.descent?.stable_rate;
  element("stable-rate").textContent = limit ? `Stable below ${figure(limit, 3)}` : "";

  // Left alone if unchanged, or a screen reader would read them out at every move.
  if (element("notes").textContent !== [...fit.warnings, ...fit.remarks].join("")) {
    element("notes").replaceChildren(
      ...fit.warnings.map((text) => make("p", text, "warning")),
      ...fit.remarks.map((text) => make("p", text, "faint")),
    );
  }
  element("loss-figure").hidden = !fit.descent;
  if (fit.descent) drawLoss(fit.descent, fit.exact_mse);
  drawErrors(fit, degree);
  drawResiduals(fit, view.x, view.y[1] - view.y[0], units[0]);
}

/**
 * As plain text, so that it can be copied into a calculator.
 * @param {string} name
 * @param {string[]} pieces
 * @returns {(Node | string)[]}
 */
function formula(name, pieces) {
  if (pieces.length === 0) return ["The coefficients are too large for f64."];
  return [`${name} =`, ...pieces.flatMap((piece) => [" ", make("span", piece)])];
}

/**
 * Powers of ten that hold these values, but for any that are vastly far from `usual`.
 * @param {Numbers} values
 * @param {number} usual
 * @param {Pair} reach How many powers of ten to allow below and above it.
 * @returns {Pair}
 */
function decades(values, usual, [below, above]) {
  const centre = Math.log10(usual || 1);
  const logs = [centre, ...finite(values).map(Math.log10)];
  const low = Math.floor(Math.max(Math.min(...logs), centre - below)) - 0.1;
  return [low, Math.ceil(Math.min(Math.max(...logs), centre + above)) + 0.1];
}

/** The frame of the chart of errors, whose x is the degree. */
export function errorFrame(y = /** @type {Pair} */ ([0, 1])) {
  return new Frame(svg("errors"), { x: [-0.6, 25.6], y }, true);
}

/**
 * @param {Fit} fit
 * @param {number} degree
 */
function drawErrors({ train_errors: train, held_out_errors: held }, degree) {
  const frame = errorFrame(decades([...train, ...held], train[0] ?? 1, [4, 2])).begin();
  if (degree >= 0) frame.path("chosen", `M${frame.pixel([degree, 1])[0]} 0V${frame.height}`);
  for (const [kind, errors] of Object.entries({ train, held })) {
    frame.line(kind, [...errors.entries()]);
    // Where they agree, the one underneath still shows.
    frame.dots(kind, [...errors.entries()], kind === "train" ? 8 : 4.5);
  }
}

/**
 * @param {Progress} progress
 * @param {number} best
 */
function drawLoss({ losses, epochs }, best) {
  const y = decades([best, ...losses.map(([, loss]) => loss)], losses[0][1] ?? 1, [8, 8]);
  const span = Math.max(10, epochs);
  const frame = new Frame(svg("loss"), { x: [-span / 40, span * 1.03], y }, true).begin();
  frame.level("exact", best);
  frame.line("fit", losses);
  frame.dots("fit", losses.slice(-1), 7);
}

/**
 * @param {Fit} fit
 * @param {Pair} x
 * @param {number} height Of the main plot, so that mere rounding is not magnified.
 * @param {string} unit Of x.
 */
function drawResiduals({ points, residuals }, x, height, unit) {
  const reach = Math.min(1e100, 1.15 * Math.max(height / 1000, ...finite(residuals).map(Math.abs)));
  const frame = new Frame(svg("residuals"), { x, y: [-reach, reach] }).begin([], unit);
  frame.level("zero", 0);
  const series = /** @type {Series} */ (residuals.map((residual, i) => [points[i][0], residual]));
  frame.dots("points", series, Math.max(2, dotSize(points.length) * 0.65));
}
