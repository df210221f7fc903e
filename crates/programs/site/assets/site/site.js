// Asks the server what has changed, a few times a second, and brings the page up to date.
import { Lost, announce, complain, element, fill, post, reachOverflow } from "./page.js";
import { noteClick, sendAnswers, skipPrediction } from "./questions.js";
import { Work } from "./work.js";

const PAUSE_MS = 120;

/**
 * Keys that change when the files do.
 * @typedef {object} Versions
 * @property {Record<string, string>} answers
 * @property {string} clicks
 */

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const { lesson, appendix } = main.dataset;
const work = lesson ? new Work(lesson) : null;
/** @type {Versions | null} */
let known = null;
let latestList = 0;

function markCurrent() {
  const address = appendix ? `/docs/${appendix}` : `/lessons/${lesson}`;
  const current = element("list").querySelector(`a[href="${address}"]`);
  current?.setAttribute("aria-current", "page");
  return current;
}

async function showProgress() {
  const number = ++latestList;
  const html = await post("/progress");
  if (html === null || number !== latestList) return;
  fill(element("list"), html);
  markCurrent();
}

/** @type {(before: Versions | null, now: Versions) => Promise<void>} */
async function follow(before, now) {
  if (JSON.stringify(before) === JSON.stringify(now)) return;
  announce("");
  if (lesson && before?.answers[lesson] !== now.answers[lesson]) await work?.saved();
  else if (before?.clicks !== now.clicks) await work?.refresh();
  await showProgress();
}

async function look() {
  try {
    if (!document.hidden) {
      const now = await post("/versions");
      follow(known, now).catch((error) => {
        if (error instanceof Lost) known = null;
        complain(error);
      });
      known = now;
      sendAnswers();
    }
  } catch (error) {
    known = null;
    complain(error);
  }
  setTimeout(look, known ? PAUSE_MS : 5 * PAUSE_MS);
}

main.addEventListener("click", noteClick);
document.getElementById("skip")?.addEventListener("click", () => {
  skipPrediction(lesson);
  // The button is gone now, and the keyboard should stay in the panel.
  element("sheet").focus();
});
main.addEventListener("toggle", () => reachOverflow(main), true);
addEventListener("resize", () => reachOverflow(document.body));
reachOverflow(main);
const current = markCurrent();
if (current instanceof HTMLElement) element("list").scrollTop = current.offsetTop - innerHeight / 2;
look();
