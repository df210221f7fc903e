// The panel beside a lesson: its verdict, its hints and its experiment.
import { complain, element, fill, post, reachOverflow } from "./page.js";
import { Experiment } from "./sliders.js";

/**
 * @typedef {object} Shown
 * @property {string} status
 * @property {string} verdict
 * @property {{html: string, more: boolean} | null} hints
 * @property {boolean} passed
 */

/** @param {boolean} open Only in a narrow window is the panel ever folded. */
function unfold(open) {
  element("unfold").ariaExpanded = String(open);
  element("unfold").textContent = open ? "Hide" : "Show";
  reachOverflow(element("sheet"));
}

function showLastHint() {
  if (element("unfold").checkVisibility()) unfold(true);
  element("hints").querySelector("li:last-child")?.scrollIntoView({ block: "nearest" });
}

export class Work {
  #address;
  #experiment;
  /** Counts the questions to the server, so that a late reply cannot replace a newer one. */
  #latest = 0;
  #hintAsked = false;

  /** @param {string} lesson */
  constructor(lesson) {
    this.#address = `/lessons/${lesson}`;
    this.#experiment = new Experiment(this.#address);
    element("hint").onclick = () => this.#hint().catch(complain);
    element("unfold").onclick = () => unfold(element("unfold").ariaExpanded !== "true");
  }

  async #hint() {
    await post(`${this.#address}/hint`);
    this.#hintAsked = true;
    await this.hinted();
  }

  /** Shows the verdict at once, and then what takes longer. */
  async saved() {
    element("work").ariaBusy = "true";
    const shown = await this.#show("verdict");
    if (!shown) return;
    this.#experiment.load().catch(complain);
    if (!shown.passed) this.#show("suspects").catch(complain);
  }

  /** A hint was given, here or in the terminal. */
  async hinted() {
    // A check that is under way will bring the hints.
    if (element("work").ariaBusy !== "true") await this.#show("suspects");
  }

  /** @param {string} question */
  async #show(question) {
    const number = ++this.#latest;
    /** @type {Shown | null} */
    const shown = await post(`${this.#address}/${question}`);
    if (!shown || number !== this.#latest) return null;
    fill(element("status"), shown.status);
    fill(element("verdict"), shown.verdict);
    if (shown.hints) {
      fill(element("hints"), shown.hints.html);
      element("hint").hidden = !shown.hints.more;
      if (this.#hintAsked) showLastHint();
      this.#hintAsked = false;
    }
    element("work").ariaBusy = "false";
    return shown;
  }
}
