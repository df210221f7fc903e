// Talking to the server, and putting what it sends into the page.

const LOST = "The site has stopped. Start it again with cargo xtask play, or with r in watch.";

/** The server did not answer. */
export class Lost extends Error {}

/** @param {string} id */
export function element(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/** @param {string} text */
export function announce(text) {
  if (element("notice").textContent !== text) element("notice").textContent = text;
}

/** @param {unknown} error */
export function complain(error) {
  announce(error instanceof Error ? error.message : String(error));
}

/**
 * The reply, or `null` if a later save has made it pointless.
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function post(path, body = {}) {
  const lost = () => Promise.reject(new Lost(LOST));
  const response = await fetch(path, { method: "POST", body: JSON.stringify(body) }).catch(lost);
  const text = await response.text().catch(lost);
  if (!response.ok) throw new Error(text);
  return JSON.parse(text);
}

/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();
/** @type {Map<string, boolean>} Whether each fold was open, even one that a save took away. */
const folds = new Map();

/** @param {HTMLDetailsElement} fold */
function nameOf(fold) {
  const step = fold.closest("li")?.querySelector("code")?.textContent;
  return `${step} ${fold.querySelector("summary")?.textContent?.replace(/\d+/g, "")}`;
}

/**
 * Replaces what is in `parent` with the server's HTML, and leaves folds as the reader set them.
 * @param {Element} parent
 * @param {string} html
 */
export function fill(parent, html) {
  if (shown.get(parent) === html) return;
  shown.set(parent, html);
  for (const fold of parent.querySelectorAll("details")) folds.set(nameOf(fold), fold.open);
  const { body } = new DOMParser().parseFromString(`<body>${html}`, "text/html");
  for (const fold of body.querySelectorAll("details")) {
    fold.open = folds.get(nameOf(fold)) ?? fold.open;
  }
  parent.replaceChildren(...body.childNodes);
  reachOverflow(parent);
}

/**
 * Lets the keys reach whatever scrolls sideways.
 * @param {Element} parent
 */
export function reachOverflow(parent) {
  for (const box of parent.querySelectorAll("pre, table, .formula")) {
    if (box.scrollWidth > box.clientWidth) box.setAttribute("tabindex", "0");
  }
}
