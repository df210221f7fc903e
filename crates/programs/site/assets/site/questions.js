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

/**
 * Shows the learner's own results, which waited for the prediction, and opens the target.
 * @param {Element | null} target
 */
function reveal(target) {
  target?.classList.remove("waiting");
  target?.setAttribute("open", "");
}

/** @param {string | undefined} lesson */
export function skipPrediction(lesson) {
  reveal(document.querySelector(".target"));
  unsent.push({ path: `/lessons/${lesson}/skip`, body: {} });
  sendAnswers();
}

/** @param {MouseEvent} event Enter and Space on a summary make one too. */
export function noteClick(event) {
  const fold = /** @type {Element} */ (event.target).closest("summary")?.closest("details");
  const lesson = /** @type {HTMLElement | null | undefined} */ (fold?.closest("[data-lesson]"));
  if (!fold?.parentElement || !lesson || fold.open) return;
  const { question } = fold.parentElement.dataset;
  if (question) {
    const choices = [...fold.parentElement.querySelectorAll(":scope > details")];
    const retry = "retry" in lesson.dataset && !choices.some((it) => it.matches(".tried"));
    fold.classList.add("tried");
    const body = { question, choice: choices.indexOf(fold), retry };
    unsent.push({ path: `/lessons/${lesson.dataset.lesson}/choose`, body });
    reveal(document.querySelector(`.target[data-after="${question}"]`));
    sendAnswers();
  } else if (fold.matches(".target.waiting")) {
    // Otherwise the click would close the fold that has just been opened.
    event.preventDefault();
    skipPrediction(lesson.dataset.lesson);
  }
}
