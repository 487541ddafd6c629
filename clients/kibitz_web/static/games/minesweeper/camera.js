/** @typedef {import("./gestures.js").Point} Point */

const LARGEST_CELL = 64;
const LARGEST_FITTED_CELL = 44;
/** A finger cannot pick out a cell smaller than this. */
const SMALLEST_TARGET = 18;
/** The second tap of a double tap comes within this time, and must not land on a board that has just moved. */
const SETTLE_MS = 400;

/** @param {number} least @param {number} value @param {number} most */
export const clamp = (least, value, most) => Math.max(least, Math.min(value, most));

/** How large a board's cells are drawn, and which of them are in view. Sizes are in CSS pixels. */
export class Camera {
  rows = 1;
  cols = 1;
  /** The most that the board may take of the page. */
  space = { width: 0, height: 0 };
  /** A player starts with cells that are easy to hit, and anyone else with the whole board. */
  playing = false;
  /** The element that scrolls. Its one child is the whole board. @type {{current: HTMLElement | null}} */
  pane = { current: null };
  #redraw;
  /** @type {number | null} */
  #chosen = null;
  /** The place on the board, in cells, that the next draw must bring to a point. @type {[Point, Point] | null} */
  #anchor = null;
  #jumpedAt = -Infinity;

  /** @param {() => void} redraw */
  constructor(redraw) {
    this.#redraw = redraw;
  }

  /** The size at which the whole board shows. */
  get whole() {
    const fits = Math.min(this.space.width / this.cols, this.space.height / this.rows, LARGEST_FITTED_CELL);
    return fits >= SMALLEST_TARGET ? Math.floor(fits) : fits;
  }

  get comfortable() {
    const least = matchMedia("(pointer: coarse)").matches ? 32 : 24;
    // A little under that is better than having to pan.
    return this.whole >= 0.8 * least ? this.whole : least;
  }

  get cell() {
    return clamp(this.whole, this.#chosen ?? (this.playing ? this.comfortable : 0), LARGEST_CELL);
  }

  get showsAll() {
    return this.cell === this.whole;
  }

  get tooSmallToTouch() {
    return this.cell < SMALLEST_TARGET;
  }

  get settling() {
    return performance.now() - this.#jumpedAt < SETTLE_MS;
  }

  /** The cell in view that is nearest to a cell. @param {{row: number, col: number}} spot */
  nearestInView({ row, col }) {
    const { cell, space } = this;
    const { scrollTop = 0, scrollLeft = 0 } = this.pane.current ?? {};
    const nearest = (/** @type {number} */ at, /** @type {number} */ from, /** @type {number} */ length) =>
      clamp(Math.ceil(from / cell - 0.2), at, Math.round((from + length) / cell) - 1);
    return { row: nearest(row, scrollTop, space.height), col: nearest(col, scrollLeft, space.width) };
  }

  /** Where a point of the screen lies on the board, in cells. @param {Point} point @returns {Point} */
  locate({ x, y }) {
    const box = /** @type {Element} */ (this.pane.current).children[0].getBoundingClientRect();
    return { x: ((x - box.left) / box.width) * this.cols, y: ((y - box.top) / box.height) * this.rows };
  }

  /** @param {number} factor @param {Point} from @param {Point} to */
  zoom(factor, from, to) {
    this.#anchor = [this.locate(from), to];
    this.#chosen = this.cell * factor;
    this.#redraw();
  }

  /** Makes the cells around a point easy to hit. @param {Point} [point] The middle, unless given. */
  closeIn(point) {
    const { left, top, width, height } = /** @type {Element} */ (this.pane.current).getBoundingClientRect();
    const around = point ?? { x: left + width / 2, y: top + height / 2 };
    this.#jumpedAt = performance.now();
    this.zoom(this.comfortable / this.cell, around, around);
  }

  showAll() {
    this.#chosen = 0;
    this.#redraw();
  }

  reset() {
    this.#chosen = null;
  }

  /** Call this after each draw. */
  scrollToAnchor() {
    if (!this.#anchor) return;
    const [wanted, point] = this.#anchor;
    const there = this.locate(point);
    this.#anchor = null;
    this.pane.current?.scrollBy((wanted.x - there.x) * this.cell, (wanted.y - there.y) * this.cell);
  }
}
