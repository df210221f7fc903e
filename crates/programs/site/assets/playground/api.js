// Talking to the server, which works out every number that the page shows.
import { element } from "./dom.js";

let busy = 0;

/** @param {number} change */
function count(change) {
  busy += change;
  element("lab").ariaBusy = String(busy > 0);
}

/**
 * @param {string} path
 * @param {object} body
 * @returns {Promise<any>}
 */
async function post(path, body) {
  const sent = body instanceof Blob ? body : JSON.stringify(body);
  const response = await fetch(`/${path}`, { method: "POST", body: sent }).catch(() => {
    throw new Error("The lab has stopped. Start it again with cargo xtask play.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/**
 * @typedef {object} Question
 * @property {string} path
 * @property {object} body
 * @property {(reply: any) => void} answered
 * @property {(reason: string) => void} failed
 */

/**
 * Has one request out at a time, so that replies cannot overtake each other. Of the questions that
 * come up in the meantime, only the newest is asked.
 */
export class Line {
  /** @type {Question | null} */
  #waiting = null;
  #asking = false;

  /** @param {Question} question */
  async ask(question) {
    this.#waiting = question;
    if (this.#asking) return;
    this.#asking = true;
    count(1);
    try {
      while (this.#waiting) {
        const { path, body, answered, failed } = this.#waiting;
        this.#waiting = null;
        await post(path, body).then(answered, (error) => failed(error.message));
      }
    } finally {
      this.#asking = false;
      count(-1);
    }
  }
}
