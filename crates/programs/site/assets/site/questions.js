// A question's choices are folds. This notes which ones are opened.
import { Lost, complain, post } from "./page.js";

/** @type {{path: string, body: object}[]} Kept until the server has them. */
const unsent = [];
let sending = false;

/** Sends what the server has not had yet, in order, since only a first choice can be missed. */
export async function sendAnswers() {
  if (sending) return;
  sending = true;
  while (unsent.length > 0) {
    try {
      await post(unsent[0].path, unsent[0].body);
    } catch (error) {
      complain(error);
      if (error instanceof Lost) break;
    }
    unsent.shift();
  }
  sending = false;
}

/** @param {MouseEvent} event Enter and Space on a summary make one too. */
export function noteClick(event) {
  const fold = /** @type {Element} */ (event.target).closest("summary")?.closest("details");
  const lesson = /** @type {HTMLElement | null | undefined} */ (fold?.closest("[data-lesson]"));
  if (!fold?.parentElement || !lesson || fold.open) return;
  const address = `/lessons/${lesson.dataset.lesson}`;
  const { question } = fold.parentElement.dataset;
  if (question) {
    const choices = [...fold.parentElement.querySelectorAll(":scope > details")];
    const retry = "retry" in lesson.dataset && !choices.some((it) => it.matches(".tried"));
    fold.classList.add("tried");
    const body = { question, choice: choices.indexOf(fold), retry };
    unsent.push({ path: `${address}/choose`, body });
    document.querySelector(`.target[data-after="${question}"]`)?.setAttribute("open", "");
  } else if (fold.matches(".target")) {
    unsent.push({ path: `${address}/skip`, body: {} });
  }
  sendAnswers();
}
