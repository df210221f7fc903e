// The points, where they came from, and their history.

/** @typedef {[number, number]} Pair */
/** @typedef {{x: Pair, y: Pair}} View */
/** @typedef {{preset: string, seed: number, sigma: number | null}} Source */
/**
 * Never changed in place, so that the history can hold it.
 * @typedef {object} State
 * @property {Pair[]} points
 * @property {View} view
 * @property {string[]} names Of x and y.
 * @property {string[]} units
 * @property {Source | null} source
 * @property {string} about
 */

const MOST_UNDONE = 500;

/** @type {State} */
export const BLANK = {
  points: [],
  view: { x: [-3, 3], y: [-4, 4] },
  names: ["x", "y"],
  units: [],
  source: null,
  about: "",
};

/**
 * A range round these values, with a margin.
 * @param {number[]} values
 * @param {number} margin
 * @returns {Pair}
 */
export function around(values, margin) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const room = (high - low) * margin || Math.abs(low) * margin || 1;
  return [low - room, high + room];
}

/**
 * @param {Pair[]} points
 * @returns {View}
 */
export function viewOf(points) {
  if (points.length === 0) return BLANK.view;
  return {
    x: around(
      points.map(([x]) => x),
      0.05,
    ),
    y: around(
      points.map(([, y]) => y),
      0.15,
    ),
  };
}

/** Sends a `change` event whenever its state is replaced. */
export class Scene extends EventTarget {
  state = BLANK;
  /** @type {State[]} */
  past = [];
  /** @type {State[]} */
  future = [];
  /** Counts the user's changes to the points, so that data which arrives late can be dropped. */
  edits = 0;
  /** @type {unknown} */
  #gesture = null;

  /**
   * @param {Partial<State>} changes
   * @param {unknown} [gesture] Changes in a row with the same one are undone together.
   */
  change(changes, gesture = {}) {
    this.edits += 1;
    this.receive(changes, gesture);
  }

  /**
   * A change that the user asked for earlier.
   * @param {Partial<State>} changes
   * @param {unknown} gesture
   */
  receive(changes, gesture) {
    if (gesture !== this.#gesture) this.past = [...this.past.slice(-MOST_UNDONE), this.state];
    this.#gesture = gesture;
    this.future = [];
    this.#show({ ...this.state, ...changes });
  }

  /** @param {View} view */
  look(view) {
    this.#show({ ...this.state, view });
  }

  /** @param {number} factor */
  zoom(factor) {
    /** @type {(range: Pair) => Pair} */
    const scaled = ([low, high]) => {
      const more = ((high - low) * (factor - 1)) / 2;
      return [low - more, high + more];
    };
    const view = { x: scaled(this.state.view.x), y: scaled(this.state.view.y) };
    /** @type {(range: Pair) => boolean} */
    const hasDigits = ([low, high]) => high - low > 1e-13 * Math.abs(low);
    if (factor > 1 || (hasDigits(view.x) && hasDigits(view.y))) this.look(view);
  }

  undo() {
    this.#travel(this.past, this.future);
  }

  redo() {
    this.#travel(this.future, this.past);
  }

  /**
   * @param {State[]} from
   * @param {State[]} to
   */
  #travel(from, to) {
    const state = from.pop();
    if (!state) return;
    to.push(this.state);
    this.#gesture = null;
    this.edits += 1;
    this.#show(state);
  }

  /** @param {State} state */
  #show(state) {
    this.state = state;
    this.dispatchEvent(new Event("change"));
  }
}
