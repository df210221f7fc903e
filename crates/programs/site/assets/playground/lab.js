// Joins the controls, the points and the server: any change asks for a new fit, and draws it.
import { Line } from "./api.js";
import { button, element, find, input } from "./dom.js";
import { Editor } from "./editing.js";
import { connectFiles } from "./files.js";
import { NO_FIT, drawResults, drawStage, errorFrame } from "./results.js";
import { BLANK, Scene, viewOf } from "./scene.js";
import { arrange, connectSettings, current, fromAddress, restore, solver } from "./settings.js";
import { PRESETS, connectSources, usePreset } from "./sources.js";

const FRAME_MILLISECONDS = 30;
/** Play speeds up by this share of the epochs so far, since descent slows down. */
const ACCELERATION = 0.025;

const stage = find("stage", SVGSVGElement);
const epochs = input("epochs");
const scene = new Scene();
const editor = new Editor(stage, scene, () => drawStage(scene.state, fit, editor));
const line = new Line();
let fit = NO_FIT;
let playing = false;
let nextFrame = 0;

function draw() {
  drawStage(scene.state, fit, editor);
  drawResults(scene.state, fit);
}

/** Whether descent has overflowed, or has reached the server's limit. */
function finished() {
  const { descent } = fit;
  return descent && (descent.epochs === descent.most_epochs || fit.mse === null);
}

/** @param {typeof fit} newest */
function show(newest) {
  fit = newest;
  draw();
  if (!fit.descent || finished()) play(false);
  clearTimeout(nextFrame);
  const stride = Math.max(1, Math.round(epochs.valueAsNumber * ACCELERATION));
  if (playing) nextFrame = setTimeout(() => advance(stride), FRAME_MILLISECONDS);
}

function refit() {
  const { points, view, source, names } = scene.state;
  const degree = input("degree").valueAsNumber;
  const faults = arrange();
  // With a fault there is nothing to fit, but the reply still has to come after any that is due.
  const body = faults.length
    ? { points: [], degree, solver: { kind: "exact" } }
    : { points, degree, solver: solver(), name: names[0] };
  line.ask({
    path: "fit",
    body: { ...body, view: view.x, preset: source?.preset },
    answered: (reply) => show({ ...reply, points, warnings: [...faults, ...reply.warnings] }),
    failed: (reason) => show({ ...NO_FIT, warnings: [`No fit: ${reason}`] }),
  });
}

/** @param {number} stride */
function advance(stride) {
  const most = fit.descent?.most_epochs ?? Number(epochs.max);
  epochs.valueAsNumber = Math.min(most, Math.max(0, Math.floor(epochs.valueAsNumber) || 0) + stride);
  refit();
}

/** @param {boolean} on */
function play(on) {
  playing = on;
  clearTimeout(nextFrame);
  button("play").textContent = on ? "Pause" : "Play";
}

/** A link sets the playground up. A reload, or coming back, finds it as it was left. */
function start() {
  const saved = JSON.parse(sessionStorage.getItem("playground") ?? "null");
  const [arrival] = performance.getEntriesByType("navigation");
  const isNew = arrival instanceof PerformanceNavigationTiming && arrival.type === "navigate";
  const isLink = location.search !== "" && (isNew || !saved);
  const { settings, data, ignored } = fromAddress(isLink ? location.search : "", PRESETS);
  restore(isLink ? settings : (saved?.settings ?? {}));
  // Points that a link replaces stay in the history.
  Object.assign(scene, saved?.scene);
  scene.look(scene.state.view);
  if (data) usePreset(scene, data);
  if (ignored.length === 0) return;
  element("address-problem").textContent = `Not understood in the address: ${ignored.join(", ")}`;
}

connectSettings(refit);
connectSources(scene);
connectFiles(scene);
button("play").onclick = () => {
  play(!playing);
  // At the end of a run, Play starts another.
  if (playing && finished()) epochs.valueAsNumber = 0;
  if (playing) advance(1);
};
button("step").onclick = () => {
  play(false);
  advance(1);
};
button("restart").onclick = () => {
  play(false);
  epochs.valueAsNumber = 0;
  refit();
};
button("undo").onclick = () => scene.undo();
button("redo").onclick = () => scene.redo();
button("clear").onclick = () => scene.change(BLANK);
button("zoom-out").onclick = () => scene.zoom(1.5);
button("zoom-in").onclick = () => scene.zoom(1 / 1.5);
button("show-all").onclick = () => scene.look(viewOf(scene.state.points));
find("errors", SVGSVGElement).onclick = (event) => {
  const frame = errorFrame();
  input("degree").valueAsNumber = Math.round(frame.point(frame.pointer(event))[0]);
  refit();
};
addEventListener("keydown", (event) => {
  const typing = event.target instanceof HTMLInputElement && event.target.type === "number";
  const key = event.key.toLowerCase();
  if (typing || document.querySelector("dialog[open]")) return;
  if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
  event.preventDefault();
  if (key === "y" || event.shiftKey) scene.redo();
  else scene.undo();
});
addEventListener("resize", draw);
scene.addEventListener("change", () => {
  button("undo").disabled = scene.past.length === 0;
  button("redo").disabled = scene.future.length === 0;
  button("clear").disabled = scene.state.points.length === 0 && !scene.state.source;
  drawStage(scene.state, fit, editor);
  refit();
});
addEventListener("pagehide", () =>
  sessionStorage.setItem("playground", JSON.stringify({ scene: scene.stored(), settings: current() })),
);
start();
