// Joins the controls, the points and the server: any change asks for a new fit, and draws it.
import { Line } from "./api.js";
import { button, element, find, input, select } from "./dom.js";
import { Editor } from "./editing.js";
import { NO_FIT, drawResults, drawStage, errorFrame } from "./results.js";
import { BLANK, Scene, viewOf } from "./scene.js";
import { connectSources } from "./sources.js";

const FRAME_MILLISECONDS = 30;
/** Play speeds up by this share of the epochs so far, since descent slows down. */
const ACCELERATION = 0.025;

const stage = find("stage", SVGSVGElement);
const controls = find("controls", HTMLFormElement);
const epochs = input("epochs");
const scene = new Scene();
const editor = new Editor(stage, scene, () => drawStage(scene.state, fit, editor));
const line = new Line();
let fit = NO_FIT;
let playing = false;
let nextFrame = 0;

function solver() {
  const [kind, penalty] = [select("solver").value, select("penalty").value];
  if (kind === "descent") {
    const [rate, scaled] = [input("rate").valueAsNumber, input("scaled").checked];
    return { kind, rate, scaled, epochs: epochs.valueAsNumber };
  }
  if (kind === "normal" || !penalty) return { kind };
  const share = { ridge: 0, lasso: 1 }[penalty] ?? input("share").valueAsNumber;
  return { kind: "penalised", lambda: input("lambda").valueAsNumber, l1_share: share };
}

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
  const kind = select("solver").value;
  const penalty = kind === "exact" ? select("penalty").value : "";
  select("penalty").disabled = kind !== "exact";
  element("descent-controls").hidden = kind !== "descent";
  element("lambda-controls").hidden = !penalty;
  element("share-controls").hidden = penalty !== "elastic";
  input("rate").disabled = epochs.disabled = kind !== "descent";
  input("lambda").disabled = !penalty;
  element("degree-value").textContent = input("degree").value;
  element("share-value").textContent = input("share").value;
  // A number that is half typed shows in red, and the last fit stays.
  if (!controls.checkValidity()) return play(false);

  const { points, view, source } = scene.state;
  const degree = input("degree").valueAsNumber;
  line.ask({
    path: "fit",
    body: { points, degree, solver: solver(), view: view.x, preset: source?.preset },
    answered: (reply) => show({ ...reply, points }),
    failed: (reason) => show({ ...NO_FIT, warnings: [`No fit: ${reason}`] }),
  });
}

/** @param {number} stride */
function advance(stride) {
  const most = fit.descent?.most_epochs ?? Number(epochs.max);
  epochs.valueAsNumber = Math.min(most, (epochs.valueAsNumber || 0) + stride);
  refit();
}

/** @param {boolean} on */
function play(on) {
  playing = on;
  clearTimeout(nextFrame);
  button("play").textContent = on ? "Pause" : "Play";
}

/**
 * Ties a number to a slider over its powers of ten.
 * @param {string} id
 */
function linkSlider(id) {
  const [number, slider] = [input(id), input(`${id}-slider`)];
  const follow = () => {
    if (number.valueAsNumber > 0) slider.valueAsNumber = Math.log10(number.valueAsNumber);
  };
  slider.oninput = () =>
    (number.valueAsNumber = Number((10 ** slider.valueAsNumber).toPrecision(2)));
  number.oninput = follow;
  follow();
}

linkSlider("rate");
linkSlider("lambda");
connectSources(scene);
controls.oninput = refit;
controls.addEventListener("submit", (event) => event.preventDefault());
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
// Not a click, which is lost if the chart is redrawn under it.
find("errors", SVGSVGElement).onpointerup = (event) => {
  const frame = errorFrame();
  input("degree").valueAsNumber = Math.round(frame.point(frame.pointer(event))[0]);
  refit();
};
addEventListener("keydown", (event) => {
  const typing = event.target instanceof HTMLInputElement && event.target.type === "number";
  const key = event.key.toLowerCase();
  if (typing || !(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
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
// So that a reload keeps the points.
addEventListener("pagehide", () => sessionStorage.setItem("scene", JSON.stringify(scene.state)));
scene.state = JSON.parse(sessionStorage.getItem("scene") ?? "null") ?? BLANK;
scene.look(scene.state.view);
