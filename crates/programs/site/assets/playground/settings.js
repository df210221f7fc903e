// The model's controls: what they ask for, and setting them from an address or after a reload.
import { element, figure, find, input, select } from "./dom.js";

/** @typedef {Record<string, string | boolean>} Settings By the controls' ids. */

const fields = [...element("model").querySelectorAll("input, select")].filter(
  (field) => field instanceof HTMLInputElement || field instanceof HTMLSelectElement,
);
/** Each has a slider over its powers of ten. */
const LOGARITHMIC = ["rate", "lambda"];
/** @type {Record<string, string>} */
const NEEDS = {
  rate: "The rate has to be a number, zero or more.",
  lambda: "λ has to be a number, zero or more.",
  epochs: "The epoch has to be a whole number from 0 to 100,000.",
};

export function solver() {
  const [kind, penalty] = [select("solver").value, select("penalty").value];
  if (kind === "descent") {
    const [rate, scaled] = [input("rate").valueAsNumber, input("scaled").checked];
    return { kind, rate, scaled, epochs: input("epochs").valueAsNumber };
  }
  if (kind === "normal" || !penalty) return { kind };
  const share = { ridge: 0, lasso: 1 }[penalty] ?? input("share").valueAsNumber;
  return { kind: "penalised", lambda: input("lambda").valueAsNumber, l1_share: share };
}

/**
 * Shows the controls that apply.
 * @returns {string[]} What is wrong with them.
 */
export function arrange() {
  const kind = select("solver").value;
  const penalty = kind === "exact" ? select("penalty").value : "";
  select("penalty").disabled = kind !== "exact";
  element("descent-controls").hidden = kind !== "descent";
  element("lambda-controls").hidden = !penalty;
  element("share-controls").hidden = penalty !== "elastic";
  input("rate").disabled = input("epochs").disabled = kind !== "descent";
  input("lambda").disabled = !penalty;
  input("show-band").disabled = kind !== "exact" || penalty !== "";
  element("degree-value").textContent = input("degree").value;
  element("share-value").textContent = figure(input("share").valueAsNumber, 2);
  for (const id of LOGARITHMIC) {
    const [number, slider] = [input(id), input(`${id}-slider`)];
    slider.ariaValueText = number.value;
    if (slider === document.activeElement || !(number.valueAsNumber >= 0)) continue;
    slider.valueAsNumber = Math.log10(number.valueAsNumber || 1e-300);
  }
  return fields.filter((field) => !field.checkValidity()).map(({ id }) => NEEDS[id]);
}

/** @returns {Settings} */
export function current() {
  const value = (/** @type {(typeof fields)[number]} */ field) =>
    field instanceof HTMLInputElement && field.type === "checkbox" ? field.checked : field.value;
  return Object.fromEntries(fields.map((field) => [field.id, value(field)]));
}

/** @param {Settings} settings */
export function restore(settings) {
  for (const field of fields.filter(({ id }) => id in settings)) {
    const value = settings[field.id];
    if (typeof value === "boolean") input(field.id).checked = value;
    else field.value = value;
  }
}

/**
 * What an address such as `?data=few_points&degree=15&ridge=0.1` asks for.
 * @param {string} query
 * @param {string[]} presets
 * @returns {{settings: Settings, data: string | undefined, ignored: string[]}}
 */
export function fromAddress(query, presets) {
  /** @type {(text: string) => boolean} */
  const isSize = (text) => text.trim() !== "" && Number(text) >= 0 && Number(text) < Infinity;
  /** @type {(id: string) => (text: string) => boolean} */
  const countFor = (id) => (text) => /^\d+$/.test(text) && Number(text) <= Number(input(id).max);
  /** @type {Map<string, (text: string) => boolean>} */
  const allows = new Map([
    ["data", (text) => presets.includes(text)],
    ["solver", (text) => [...select("solver").options].some(({ value }) => value === text)],
    ["scaled", (text) => text === "0" || text === "1"],
    ["degree", countFor("degree")],
    ["epochs", countFor("epochs")],
    ["ridge", isSize],
    ["lasso", isSize],
    ["rate", isSize],
  ]);
  const pairs = [...new URLSearchParams(query)];
  const good = pairs.filter(([key, text]) => allows.get(key)?.(text));
  const ignored = pairs.filter((pair) => !good.includes(pair)).map((pair) => pair.join("="));
  const { data, ridge, lasso, scaled, rate, ...plain } = Object.fromEntries(good);

  /** @type {Settings} */
  const settings = { solver: rate || scaled || plain.epochs ? "descent" : "exact", ...plain };
  settings.scaled = scaled === "1";
  if (rate) settings.rate = String(Number(rate));
  if (ridge || lasso) {
    const lambda = Number(ridge ?? 0) + Number(lasso ?? 0);
    settings.penalty = ridge && lasso ? "elastic" : ridge ? "ridge" : "lasso";
    settings.lambda = String(Number(lambda.toPrecision(15)));
    if (ridge && lasso) settings.share = String(Number(lasso) / lambda || 0);
  }
  return { settings, data, ignored };
}

/**
 * The next of 1, 2, 5, 10, 20, … times a power of ten, up or down.
 * @param {number} value
 * @param {boolean} up
 */
function nextRound(value, up) {
  const power = Math.floor(Math.log10(value));
  const near = [0.5, 1, 2, 5, 10, 20].map((digit) => Number(`${digit}e${power}`));
  return (up ? near.find((n) => n > value) : near.findLast((n) => n < value)) ?? value;
}

/** @param {() => void} changed */
export function connectSettings(changed) {
  for (const id of LOGARITHMIC) {
    const [number, slider] = [input(id), input(`${id}-slider`)];
    slider.oninput = () =>
      (number.valueAsNumber = Number((10 ** slider.valueAsNumber).toPrecision(2)));
    // The browser's own step is 1.
    number.onkeydown = (event) => {
      if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
      event.preventDefault();
      const [value, up] = [number.valueAsNumber, event.key === "ArrowUp"];
      const least = up ? Number(`1e${slider.min}`) : 0;
      number.valueAsNumber = value > 0 ? nextRound(value, up) : least;
      changed();
    };
  }
  element("model").oninput = changed;
  find("controls", HTMLFormElement).onsubmit = (event) => event.preventDefault();
}
