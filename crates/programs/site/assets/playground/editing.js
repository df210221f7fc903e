// Adding, moving and removing points, and panning, by mouse, touch and keyboard.
import { Frame } from "./chart.js";
import { element, isoDate } from "./dom.js";

/** @import { Pair, Scene, View } from "./scene.js" */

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
  /**
   * `start` is where the point under it was, if there is one, and `frame` is the view at the time.
   * @type {{id: number, from: Pair, start: Pair | null, frame: Frame, moved: boolean} | null}
   */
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
    // A finger on a point drags it. Anywhere else, it may scroll the page.
    stage.addEventListener("touchstart", (event) => this.#press?.start && event.preventDefault(), {
      passive: false,
    });
    stage.addEventListener("pointerleave", () => this.cursor || this.#press || this.#pick(-1));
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

  /** @param {View} view */
  #pan(view) {
    this.#editing = true;
    this.scene.look(view);
    this.#editing = false;
  }

  /**
   * Pans just far enough for a pixel to be inside the frame, and returns where it then is.
   * @param {Pair} pixel
   * @returns {Pair}
   */
  #reveal([across, down]) {
    const frame = this.#frame;
    /** @type {(at: number, size: number) => number} */
    const inside = (at, size) => Math.min(size, Math.max(0, at));
    const [x, y] = [inside(across, frame.width), inside(down, frame.height)];
    if (!frame.holds([across, down])) this.#pan(frame.dragged([x - across, y - down]));
    return [x, y];
  }

  /** @param {Pair} point */
  #bringIntoView(point) {
    if (this.#frame.holds(this.#frame.pixel(point))) return;
    /** @type {(range: Pair, at: number) => Pair} */
    const about = ([low, high], at) => [at - (high - low) / 2, at + (high - low) / 2];
    const { x, y } = this.scene.state.view;
    this.#pan({ x: about(x, point[0]), y: about(y, point[1]) });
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
    const pixels = this.#points.map((point) => frame.pixel(point));
    const gaps = pixels.map((other) => (frame.holds(other) ? distance(other, pixel) : Infinity));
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
    const start = hit < 0 ? null : frame.pixel(this.#points[hit]);
    this.#press = { id: event.pointerId, from, start, frame, moved: false };
    this.stage.setPointerCapture(event.pointerId);
    this.#pick(hit);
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
    const [across, down] = [to[0] - from[0], to[1] - from[1]];
    // A finger that sets off up or down is scrolling.
    const scrolls = event.pointerType === "touch" && Math.abs(down) > Math.abs(across);
    if (!start && scrolls && frame.view === press.frame.view) return;
    if (!start) return this.#pan(press.frame.dragged([across, down]));
    const point = frame.point([start[0] + across, start[1] + down]);
    this.#edit(this.#points.with(this.picked, point), this.picked, press);
  }

  /** @param {PointerEvent} event */
  #up(event) {
    const press = this.#press;
    if (press?.id !== event.pointerId) return;
    this.#press = null;
    if (press.moved) return;
    if (press.start) this.#edit(this.#points.toSpliced(this.picked, 1), -1);
    else this.#edit([...this.#points, press.frame.point(press.from)], this.#points.length);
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
    if (point) {
      this.#bringIntoView(point);
      [this.cursor, said] = [this.#frame.pixel(point), "Point "];
    }
    const [x, y] = point ?? this.#frame.point(this.cursor ?? cursor);
    const isDate = this.scene.state.units[0] === "date";
    element("announcer").textContent = `${said}${isDate ? isoDate(x) : x}, ${y}`;
    this.redraw();
  }

  /**
   * Moves the picked point, or else the crosshair. At the edge, the view moves with it.
   * @param {Pair} cursor
   * @param {Pair} direction
   * @param {number} pixels
   */
  #nudge(cursor, [across, down], pixels) {
    const point = this.#points[this.picked];
    const from = point ? this.#frame.pixel(point) : cursor;
    this.cursor = this.#reveal([from[0] + across * pixels, from[1] + down * pixels]);
    const [x, y] = this.#frame.point(this.cursor);
    if (!point) return;
    const moved = /** @type {Pair} */ (across ? [x, point[1]] : [point[0], y]);
    this.#edit(this.#points.with(this.picked, moved), this.picked, this.#nudging);
  }
}
