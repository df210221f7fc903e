// The sliders that the learner's `main` asks for, and the plots that it draws with them.
import { complain, element, fill, post } from "./page.js";

/**
 * @typedef {object} Slider
 * @property {string} name
 * @property {number} low
 * @property {number} high
 * @property {number} default
 * @property {boolean} whole
 * @property {boolean} logarithmic
 */

const STOPS = 100;
const NONE = `This main has no slider. Add one: let n = figure::slider("rows", 5..=200, 50);`;

/**
 * The numbers that a slider stops at: round ones, with its ends and its default among them.
 * @param {Slider} slider
 */
function stops({ low, high, whole, logarithmic, default: usual }) {
  const rough = (high - low) / (whole ? 2 * STOPS : STOPS);
  const power = 10 ** Math.floor(Math.log10(rough));
  const round = power * ([1, 2, 5].find((digit) => digit * power >= rough * 0.999) ?? 10);
  const step = whole ? Math.max(1, round) : round;
  const values = [low, high, usual];
  if (logarithmic) {
    const perDecade = Math.log10(high / low) > 6 ? 10 : 20;
    for (let i = Math.ceil(perDecade * Math.log10(low)); 10 ** (i / perDecade) < high; i++) {
      values.push(Number((10 ** (i / perDecade)).toPrecision(2)));
    }
  } else {
    for (let i = 0; i <= 2 * STOPS; i++) {
      values.push(Number(((Math.ceil(low / step) + i) * step).toPrecision(12)));
    }
  }
  return [...new Set(values)].filter((value) => value >= low && value <= high).sort((a, b) => a - b);
}

/** @type {(value: number) => string} */
const written = (value) =>
  value !== 0 && Math.abs(value) < 1e-4 ? value.toExponential() : String(value);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {object} properties
 * @returns {HTMLElementTagNameMap[Tag]}
 */
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** @param {string} html If it has a new reason why `main` stopped, that is brought into view. */
function showPlots(html) {
  const reason = () => document.querySelector("#plots > p")?.textContent;
  const [before, sheet] = [reason(), element("sheet")];
  fill(element("plots"), html);
  const start = element("experiment").offsetTop - sheet.offsetTop;
  // Never downwards, which would hide the verdict.
  if (reason() && reason() !== before) sheet.scrollTop = Math.min(sheet.scrollTop, start);
}

export class Experiment {
  /** @type {Slider[]} */
  #sliders = [];
  /** @type {Map<string, number>} Those that are not at their defaults. They outlast a save. */
  #moved;
  #address;
  #drawn = "";
  #running = false;
  #wanted = false;
  #reset = make("button", { type: "button", textContent: "Reset" });

  /** @param {string} address */
  constructor(address) {
    this.#address = address;
    this.#moved = new Map(JSON.parse(sessionStorage.getItem(address) ?? "[]"));
    element("sliders").onsubmit = (event) => event.preventDefault();
    this.#reset.onclick = () => {
      this.#moved.clear();
      this.#drawSliders();
      this.#run();
    };
  }

  /** Takes up the program as it is now. */
  async load() {
    element("experiment").classList.add("outdated");
    /** @type {{sliders: Slider[], ran: boolean} | null} */
    const reply = await post(`${this.#address}/sliders`);
    if (!reply) return;
    const { sliders, ran } = reply;
    this.#sliders = sliders;
    element("experiment").hidden = false;
    element("sliders").hidden = !ran && sliders.length === 0;
    // Drawn again, a slider would slip from under the pointer.
    if (this.#drawn !== JSON.stringify(sliders)) this.#drawSliders();
    await this.#run();
  }

  /** @param {Slider} slider */
  #valueOf({ name, low, high, whole, default: usual }) {
    const value = Math.min(high, Math.max(low, this.#moved.get(name) ?? usual));
    return whole ? Math.round(value) : value;
  }

  #drawSliders() {
    this.#drawn = JSON.stringify(this.#sliders);
    const rows = this.#sliders.flatMap((slider, i) => this.#row(slider, `slider-${i}`));
    const note = "Each move runs your own program. The verdict does not change.";
    const end = rows.length > 0 ? [make("p", { textContent: note }), this.#reset] : [];
    element("sliders").replaceChildren(...rows, ...end);
    if (rows.length === 0) element("sliders").append(make("p", { textContent: NONE }));
  }

  /** @type {(slider: Slider, id: string) => HTMLElement[]} */
  #row(slider, id) {
    const { name, low, high, whole } = slider;
    const values = stops(slider);
    const range = make("input", { id, type: "range", min: "0", max: String(values.length - 1) });
    const field = make("input", { type: "number", required: true, ariaLabel: `${name}, exactly` });
    Object.assign(field, { min: low, max: high, step: whole ? 1 : "any" });
    field.title = `From ${written(low)} to ${written(high)}`;
    /** @type {(value: number, source?: HTMLElement) => void} */
    const show = (value, source) => {
      range.value = String(values.findIndex((stop) => stop >= value));
      range.ariaValueText = written(value);
      if (source !== field) field.value = written(value);
    };
    /** @type {(value: number, source: HTMLElement) => void} */
    const move = (value, source) => {
      show(value, source);
      if (value === slider.default) this.#moved.delete(name);
      else this.#moved.set(name, value);
      this.#run();
    };
    range.oninput = () => move(values[range.valueAsNumber], range);
    field.oninput = () => field.validity.valid && move(field.valueAsNumber, field);
    field.onchange = () => field.reportValidity();
    // The field's own step of 1 would be no use to a rate of 0.001.
    field.onkeydown = ({ key }) => {
      if (whole || (key !== "ArrowUp" && key !== "ArrowDown")) return true;
      range.stepUp(key === "ArrowUp" ? 1 : -1);
      move(values[range.valueAsNumber], range);
      return false;
    };
    show(this.#valueOf(slider));
    return [make("label", { htmlFor: id, textContent: name }), range, field];
  }

  /** One run at a time. Of the positions that come up meanwhile, only the last is run. */
  async #run() {
    sessionStorage.setItem(this.#address, JSON.stringify([...this.#moved]));
    this.#wanted = true;
    if (this.#running) return;
    this.#running = true;
    const box = element("experiment");
    box.ariaBusy = "true";
    while (this.#wanted) {
      this.#wanted = false;
      const moved = this.#sliders.filter(({ name }) => this.#moved.has(name));
      const settings = Object.fromEntries(moved.map((it) => [it.name, this.#valueOf(it)]));
      box.classList.add("outdated");
      try {
        const html = await post(`${this.#address}/run`, settings);
        if (html === null) continue;
        showPlots(html);
        box.classList.remove("outdated");
      } catch (error) {
        complain(error);
      }
    }
    box.ariaBusy = "false";
    this.#running = false;
  }
}
