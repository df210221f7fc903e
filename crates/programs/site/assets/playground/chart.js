// Axes, lines and dots in an SVG element.
import { dateOf, figure, isoDate, newYear } from "./dom.js";

/** @import { Pair, View } from "./scene.js" */
/** @typedef {[number, number | null][]} Series */

const MARGIN = { left: 50, right: 12, top: 8, bottom: 22 };
/** Far enough outside the frame for a line to look right, and near enough for SVG to draw it. */
const FAR = 2e4;
/** The width of a digit in a label, in pixels. */
const DIGIT = 7.5;
/** Labels of y have room for no more. Beyond that, they count from the lowest. */
const MOST_Y_FIGURES = 5;

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {string} [text]
 * @returns {SVGElement}
 */
function shape(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.textContent = text;
  return made;
}

/**
 * At most about `most` round numbers in a range.
 * @param {Pair} range
 * @param {number} most
 * @param {boolean} whole
 * @returns {number[]}
 */
function ticks([low, high], most, whole) {
  const least = Math.max((high - low) / most, whole ? 1 : 0);
  const unit = 10 ** Math.floor(Math.log10(least));
  const step = unit * ([1, 2, 5].find((times) => times * unit >= least) ?? 10);
  const first = Math.ceil(low / step);
  const length = Math.min(Math.floor(high / step) - first + 1, 50);
  return Array.from({ length }, (_, i) => (first + i) * step);
}

/**
 * How many significant figures tell these evenly spaced numbers apart.
 * @param {number[]} values
 */
function figuresFor(values) {
  const power = (/** @type {number} */ size) => Math.floor(Math.log10(size * 1.001));
  if (values.length < 2) return 15;
  const largest = Math.max(...values.map(Math.abs));
  return Math.min(17, power(largest) - power(values[1] - values[0]) + 1);
}

/**
 * @param {Pair} range
 * @param {number} most
 * @param {string} unit "date", "count", or anything else for a plain number.
 * @returns {[number, string][]}
 */
function labelled(range, most, unit) {
  const [from, to] = range.map((days) => dateOf(days).getUTCFullYear());
  if (unit === "date" && to - from > 2) {
    return ticks([from + 1, to], most, true).map((year) => [newYear(year), String(year)]);
  }
  const values = ticks(range, most, unit === "count" || (unit === "date" && range[1] - range[0] > 2));
  const text = unit === "date" ? isoDate : (/** @type {number} */ x) => figure(x, figuresFor(values));
  return values.map((x) => [x, text(x)]);
}

/**
 * As many labelled ticks as there is room for across a chart.
 * @param {Pair} range
 * @param {number} width
 * @param {string} unit
 */
function ticksAcross(range, width, unit) {
  for (let most = Math.max(3, width / 45); ; most /= 1.3) {
    const found = labelled(range, most, unit);
    if (found.length < 2) return found;
    const gap = (width * (found[1][0] - found[0][0])) / (range[1] - range[0]);
    if (found.every(([, text]) => DIGIT * (text.length + 2) <= gap) || most < 1) return found;
  }
}

/** Between the data's units and pixels, at the element's present size. */
export class Frame {
  #drawn = 0;
  #outside = 0;
  #count = shape("text", { class: "outside", y: 15, "text-anchor": "end" });

  /**
   * @param {SVGSVGElement} svg
   * @param {View} view
   * @param {boolean} [logarithmic] If so, `view.y` is in powers of ten, and x counts something.
   */
  constructor(svg, view, logarithmic = false) {
    const { width, height } = svg.getBoundingClientRect();
    this.svg = svg;
    this.view = view;
    this.logarithmic = logarithmic;
    this.width = Math.max(1, width - MARGIN.left - MARGIN.right);
    this.height = Math.max(1, height - MARGIN.top - MARGIN.bottom);
    // An inner SVG clips what it holds.
    const { left: x, top: y } = MARGIN;
    this.inside = shape("svg", { x, y, width: this.width, height: this.height });
  }

  /**
   * @param {Pair} point
   * @returns {Pair}
   */
  pixel([x, y]) {
    const {
      x: [left, right],
      y: [bottom, top],
    } = this.view;
    const height = this.logarithmic ? Math.log10(y) : y;
    /** @param {number} pixel */
    const near = (pixel) => Math.round(Math.min(FAR, Math.max(-FAR, pixel)) * 10) / 10;
    return [
      near(((x - left) / (right - left)) * this.width),
      near(((top - height) / (top - bottom)) * this.height),
    ];
  }

  /**
   * The point at a pixel, kept inside the frame and given no more digits than a pixel has.
   * @param {Pair} pixel
   * @returns {Pair}
   */
  point([across, down]) {
    /** @type {(range: Pair, share: number, pixels: number) => number} */
    const at = ([low, high], share, pixels) => {
      const unit = 10 ** Math.floor(Math.log10((high - low) / pixels));
      const value = low + (high - low) * Math.min(1, Math.max(0, share));
      return Number((Math.round(value / unit) * unit).toPrecision(15));
    };
    return [
      at(this.view.x, across / this.width, this.width),
      at(this.view.y, 1 - down / this.height, this.height),
    ];
  }

  /**
   * @param {MouseEvent} event
   * @returns {Pair}
   */
  pointer({ clientX, clientY }) {
    const { left, top } = this.svg.getBoundingClientRect();
    return [clientX - left - MARGIN.left, clientY - top - MARGIN.top];
  }

  /**
   * The view after its content is dragged by so many pixels.
   * @param {Pair} pixels
   * @returns {View}
   */
  dragged([across, down]) {
    /** @type {(range: Pair, share: number) => Pair} */
    const moved = ([low, high], share) => [low + share * (high - low), high + share * (high - low)];
    return { x: moved(this.view.x, -across / this.width), y: moved(this.view.y, down / this.height) };
  }

  /** @param {Pair} pixel */
  holds([across, down]) {
    return across >= 0 && across <= this.width && down >= 0 && down <= this.height;
  }

  /**
   * Replaces the element's content with a grid and its labels.
   * @param {string[]} [names] Of the two axes.
   * @param {string} [unit] Of x.
   */
  begin(names = [], unit = "") {
    const { view, width, height, logarithmic } = this;
    const labels = [];
    let grid = `M0 0H${width}V${height}H0Z`;
    for (const [x, text] of ticksAcross(view.x, width, logarithmic ? "count" : unit)) {
      const [across] = this.pixel([x, 1]);
      grid += `M${across} 0V${height}`;
      const last = width + MARGIN.right - (DIGIT * text.length) / 2;
      const place = { x: MARGIN.left + Math.min(across, last), y: MARGIN.top + height + 16 };
      labels.push(shape("text", { ...place, "text-anchor": "middle" }, text));
    }
    const heights = ticks(view.y, Math.max(5, height / 36), logarithmic);
    const figures = figuresFor(heights);
    const base = heights.length > 1 && figures > MOST_Y_FIGURES ? heights[0] : 0;
    for (const tick of heights) {
      const y = logarithmic ? 10 ** tick : tick;
      const [, down] = this.pixel([0, y]);
      grid += `M0 ${down}H${width}`;
      const place = { x: MARGIN.left - 6, y: MARGIN.top + down + 4 };
      const text = base ? `+${figure(y - base, 2)}` : figure(y, MOST_Y_FIGURES);
      const squeeze = text.length > 6 ? { textLength: 44, lengthAdjust: "spacingAndGlyphs" } : null;
      labels.push(shape("text", { ...place, ...squeeze, "text-anchor": "end" }, text));
    }
    this.path("grid", grid);
    const upright = base ? `${names[1]}, from ${figure(base, Math.max(15, figures))}` : names[1];
    this.inside.append(
      shape("text", { x: width - 6, y: height - 6, "text-anchor": "end" }, names[0]),
      shape("text", { x: 6, y: 15 }, upright),
    );
    this.svg.replaceChildren(...labels, this.inside);
    return this;
  }

  /**
   * @param {string} kind
   * @param {string} d
   */
  path(kind, d) {
    return this.inside.appendChild(shape("path", { class: kind, d }));
  }

  /**
   * A line with a gap wherever y is missing.
   * @param {string} kind
   * @param {Series} series
   */
  line(kind, series) {
    /** @type {(entry: Series[number], i: number) => string} */
    const step = ([x, y], i) => {
      const joined = i > 0 && series[i - 1][1] !== null;
      return y === null ? "" : (joined ? "L" : "M") + this.pixel([x, y]);
    };
    this.path(kind, series.map(step).join(""));
  }

  /**
   * All in one path, which stays quick with thousands. The chart says how many it cannot show.
   * @param {string} kind
   * @param {Series} series
   * @param {number} size
   */
  dots(kind, series, size) {
    const dots = series.map(([x, y]) => (y === null ? "" : `M${this.pixel([x, y])}h0`));
    this.path(`${kind} dots`, dots.join("")).style.setProperty("--dot", `${size}px`);
    const placed = series.filter(([, y]) => y !== null);
    this.#drawn += placed.length;
    this.#outside += placed.filter(([x, y]) => !this.holds(this.pixel([x, Number(y)]))).length;
    this.#count.textContent = `${this.#outside} of ${this.#drawn} points are outside`;
    if (this.#outside === 0) return;
    this.#count.setAttribute("x", String(this.width - 6));
    this.inside.append(this.#count);
  }

  /**
   * @param {string} kind
   * @param {number} y
   */
  level(kind, y) {
    this.path(kind, `M0 ${this.pixel([0, y])[1]}H${this.width}`);
  }
}
