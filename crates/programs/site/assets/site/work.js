// The panel beside a lesson: its verdict, its hints and its experiment.
import { complain, element, fill, post, reachOverflow } from "./page.js";
import { Experiment } from "./sliders.js";

/**
 * @typedef {object} Shown
 * @property {string} status
 * @property {string} verdict
 * @property {string} next
 * @property {{html: string, more: boolean} | null} hints
 * @property {boolean} passed
 */

/** @param {boolean} open Only in a narrow window is the panel ever folded. */
function unfold(open) {
  element("unfold").ariaExpanded = String(open);
  element("unfold").textContent = open ? "Hide" : "Show";
  element("sheet").scrollTop = 0;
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
  /** The verdict on the previous save. */
  #verdict = "";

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
    await this.refresh();
  }

  /** Shows the verdict at once, and then what takes longer. */
  async saved() {
    element("work").ariaBusy = "true";
    const shown = await this.#show("verdict");
    if (!shown) return;
    // The verdict is at the top. Whoever is watching a plot is taken there only by a new error.
    if (!shown.passed && shown.verdict !== this.#verdict) element("sheet").scrollTop = 0;
    this.#verdict = shown.verdict;
    this.#experiment.load().catch(complain);
    if (!shown.passed) this.#explain().catch(complain);
  }

  /** The advice takes a moment, and the search for a faulty line takes longer. */
  async #explain() {
    if (await this.#show("advice")) await this.#show("suspects");
  }

  /** A hint was given or a question was answered, here or elsewhere. */
  async refresh() {
    // A check that is under way will bring the news.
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
    fill(element("onward"), shown.next);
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
