// Finding and making elements, and writing numbers in them.

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function find(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`#${id} is not an ${type.name}`);
  return found;
}

/** @param {string} id */
export const element = (id) => find(id, HTMLElement);
/** @param {string} id */
export const input = (id) => find(id, HTMLInputElement);
/** @param {string} id */
export const button = (id) => find(id, HTMLButtonElement);
/** @param {string} id */
export const select = (id) => find(id, HTMLSelectElement);

/**
 * @param {string} tag
 * @param {string} text
 * @param {string} [className]
 * @returns {HTMLElement}
 */
export function make(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

/** @type {(n: number, thing: string) => string} */
export const count = (n, thing) => `${n} ${thing}${n === 1 ? "" : "s"}`;

const DAY = 86_400_000;
/** Dates are days from here, as in `fit`'s `dates.rs`. */
const EPOCH = Date.UTC(1899, 11, 30);

/** @type {(days: number) => Date} */
export const dateOf = (days) => new Date(EPOCH + Math.round(days * DAY));
/** @type {(year: number) => number} */
export const newYear = (year) => (new Date(0).setUTCFullYear(year) - EPOCH) / DAY;
/** @type {(days: number) => string} With the time, unless that is midnight. */
export const isoDate = (days) => (dateOf(days).toJSON() ?? "").replace(/(T00:00:00)?(\.000)?Z/, "");

/**
 * A number to so many significant figures. The server sends `null` for one that overflowed.
 * @param {number | null} value
 * @param {number} [figures]
 * @returns {string}
 */
export function figure(value, figures = 4) {
  if (value === null) return "overflow";
  const rounded = Number(value.toPrecision(figures));
  const size = Math.abs(rounded);
  const plain = size === 0 || (size >= 1e-4 && size < 10 ** Math.max(6, figures));
  const text = plain ? String(rounded) : rounded.toExponential().replace("+", "");
  return text.replaceAll("-", "−");
}
