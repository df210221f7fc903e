// Adding, moving and removing points, by mouse, touch and keyboard.
import { Frame } from "./chart.js";
import { element, figure } from "./dom.js";

/** @import { Pair, Scene } from "./scene.js" */

/** In pixels: how near counts as on a point, and how far a click may slip and still be a click. */
const MOUSE = { reach: 9, slip: 3 };
const FINGER = { reach: 20, slip: 8 };

/** @type {Record<string, Pair>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {(a: Pair, b: Pair) => number} */
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

export class Editor {
  /**
   * The point under the pointer, or picked with the keys. Otherwise −1.
   * @type {number}
   */
  picked = -1;
  /**
   * The keyboard's crosshair, in pixels.
   * @type {Pair | null}
   */
  cursor = null;
  /** @type {{id: number, from: Pair, start: Pair, added: boolean, moved: boolean} | null} */
  #press = null;
  /** Arrow presses on one point are undone together. */
  #nudging = {};
  #editing = false;

  /**
   * @param {SVGSVGElement} stage
   * @param {Scene} scene
   * @param {() => void} redraw
   */
  constructor(stage, scene, redraw) {
    this.stage = stage;
    this.scene = scene;
    this.redraw = redraw;
    stage.addEventListener("pointerdown", (event) => this.#down(event));
    stage.addEventListener("pointermove", (event) => this.#move(event));
    stage.addEventListener("pointerup", (event) => this.#up(event));
    stage.addEventListener("pointercancel", () => (this.#press = null));
    stage.addEventListener("pointerleave", () => this.cursor || this.#pick(-1));
    stage.addEventListener("keydown", (event) => this.#key(event));
    stage.addEventListener("keyup", ({ key }) => key === "Tab" && this.#showCursor());
    stage.addEventListener("blur", () => this.#hideCursor());
    // After undo or new data, the same index is another point.
    scene.addEventListener("change", () => {
      if (!this.#editing) [this.picked, this.#press] = [-1, null];
    });
  }

  get #frame() {
    return new Frame(this.stage, this.scene.state.view);
  }

  get #points() {
    return this.scene.state.points;
  }

  /**
   * @param {Pair[]} points
   * @param {number} picked
   * @param {unknown} [gesture]
   */
  #edit(points, picked, gesture) {
    [this.picked, this.#editing] = [picked, true];
    this.scene.change({ points }, gesture);
    this.#editing = false;
  }

  /** @param {number} index */
  #pick(index) {
    if (index === this.picked) return;
    [this.picked, this.#nudging] = [index, {}];
    this.redraw();
  }

  /**
   * @param {Pair} pixel
   * @param {number} reach
   */
  #nearest(pixel, reach) {
    const frame = this.#frame;
    const gaps = this.#points.map((point) => distance(frame.pixel(point), pixel));
    const least = Math.min(...gaps);
    return least <= reach ? gaps.indexOf(least) : -1;
  }

  /** @param {PointerEvent} event */
  #down(event) {
    if (event.button !== 0 || this.#press) return;
    this.#hideCursor();
    const frame = this.#frame;
    const from = frame.pointer(event);
    const hit = this.#nearest(from, (event.pointerType === "mouse" ? MOUSE : FINGER).reach);
    if (hit < 0 && !frame.holds(from)) return;
    const start = hit < 0 ? from : frame.pixel(this.#points[hit]);
    this.#press = { id: event.pointerId, from, start, added: hit < 0, moved: false };
    this.stage.setPointerCapture(event.pointerId);
    if (hit >= 0) this.#pick(hit);
    else this.#edit([...this.#points, frame.point(from)], this.#points.length, this.#press);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const [press, frame] = [this.#press, this.#frame];
    const to = frame.pointer(event);
    const { reach, slip } = event.pointerType === "mouse" ? MOUSE : FINGER;
    if (!press && !this.cursor) this.#pick(this.#nearest(to, reach));
    if (press?.id !== event.pointerId) return;
    press.moved ||= distance(to, press.from) > slip;
    if (!press.moved) return;
    const { start, from } = press;
    const point = frame.point([start[0] + to[0] - from[0], start[1] + to[1] - from[1]]);
    this.#edit(this.#points.with(this.picked, point), this.picked, press);
  }

  /** @param {PointerEvent} event */
  #up(event) {
    const press = this.#press;
    if (press?.id !== event.pointerId) return;
    this.#press = null;
    if (!press.added && !press.moved) this.#edit(this.#points.toSpliced(this.picked, 1), -1);
  }

  #showCursor() {
    this.cursor ??= [this.#frame.width / 2, this.#frame.height / 2];
    this.redraw();
    return this.cursor;
  }

  #hideCursor() {
    if (!this.cursor) return;
    [this.cursor, this.picked] = [null, -1];
    this.redraw();
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const known =
      key in ARROWS || ["Enter", " ", "Delete", "Backspace", "Escape", "n", "p"].includes(key);
    if (!known || this.#press || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    const [cursor, frame, points] = [this.#showCursor(), this.#frame, this.#points];
    let said = "";
    if (key in ARROWS) {
      this.#nudge(cursor, ARROWS[key], event.shiftKey ? 2 : 16);
    } else if (key === "n" || key === "p") {
      const order = [...points.keys()].sort((a, b) => points[a][0] - points[b][0]);
      const place = order.indexOf(this.picked);
      this.#pick(
        (key === "n" ? order.at((place + 1) % order.length) : order.at(Math.max(place, 0) - 1)) ??
          -1,
      );
    } else if (key === "Delete" || key === "Backspace") {
      const index = this.picked >= 0 ? this.picked : this.#nearest(cursor, MOUSE.reach);
      if (index >= 0) this.#edit(points.toSpliced(index, 1), -1);
      said = index >= 0 ? "Removed " : "No point at ";
    } else if (key === "Escape" || this.picked >= 0) {
      this.#pick(-1);
    } else {
      this.#edit([...points, frame.point(cursor)], -1);
      said = "Added ";
    }
    const point = this.#points[this.picked];
    if (point) [this.cursor, said] = [frame.pixel(point), "Point "];
    const place = point ?? frame.point(this.cursor ?? cursor);
    element("announcer").textContent = said + place.map((value) => figure(value)).join(", ");
    this.redraw();
  }

  /**
   * Moves the picked point, or else the crosshair.
   * @param {Pair} cursor
   * @param {Pair} direction
   * @param {number} pixels
   */
  #nudge(cursor, [across, down], pixels) {
    const frame = this.#frame;
    const point = this.#points[this.picked];
    const from = point ? frame.pixel(point) : cursor;
    const [x, y] = frame.point([from[0] + across * pixels, from[1] + down * pixels]);
    this.cursor = frame.pixel([x, y]);
    if (!point) return;
    const moved = /** @type {Pair} */ (across ? [x, point[1]] : [point[0], y]);
    this.#edit(this.#points.with(this.picked, moved), this.picked, this.#nudging);
  }
}
