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
 * @property {boolean} [replaced] In the history: whether other data then took its place.
 */

const MOST_UNDONE = 500;
/** Of the history's points, as many as are sure to fit in a tab's storage of 5 MiB. */
const MOST_STORED = 70_000;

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
    // New data comes with a view of its own, and an edit does not.
    const old = { ...this.state, replaced: "view" in changes };
    if (gesture !== this.#gesture) this.past = [...this.past.slice(-MOST_UNDONE), old];
    this.#gesture = gesture;
    this.future = [];
    this.#show({ ...this.state, ...changes });
  }

  /**
   * The state and its history, for the tab's storage. If they are too large, single edits are
   * dropped before whole sets of points, and large sets before small ones, which are made by hand.
   */
  stored() {
    const { state, past, future } = this;
    const byWorth = [...future, ...past.toReversed()].sort(
      (a, b) => Number(!a.replaced) - Number(!b.replaced) || a.points.length - b.points.length,
    );
    let room = MOST_STORED;
    const kept = new Set(byWorth.filter(({ points }) => (room -= points.length) >= 0));
    const [before, after] = [past, future].map((states) => states.filter((it) => kept.has(it)));
    return { state, past: before, future: after };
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
