// Decides which items of a menu are played on a grid: on a square, or anywhere in a column or a row.

import { place } from "../../kibitz.js";

const MOST_SIDE = 128;

/** @typedef {{rows: number, cols: number}} Size */

/** From the fields `rows` and `cols`, or else as far as the cells reach. @param {Board} board @returns {Size} */
export function sizeOf({ fields, cells }) {
  /** @param {unknown} given @param {"row" | "col"} axis */
  const side = (given, axis) =>
    Math.min(
      MOST_SIDE,
      [...cells.values()].reduce(
        (most, cell) => Math.max(most, cell[axis] + 1),
        Number.isInteger(given) ? Number(given) : 0,
      ),
    );
  const [rows, cols] = [side(fields.rows, "row"), side(fields.cols, "col")];
  return rows > 0 && cols > 0 ? { rows, cols } : { rows: 0, cols: 0 };
}

/** @param {unknown} index @param {number} length */
const isWithin = (index, length) => Number.isInteger(index) && Number(index) >= 0 && Number(index) < length;

/**
 * The items that a tap on this grid can mean. Those that share a place are left to be buttons.
 * @param {Json[]} items @param {Size} size
 */
function itemsOnGrid(items, { rows, cols }) {
  const ready = items.filter(({ input }) => ![input ?? []].flat().length);
  const placeOf = (/** @type {Json} */ { action }) => place(action.row, action.col);
  const sharing = new Map();
  for (const item of ready) sharing.set(placeOf(item), (sharing.get(placeOf(item)) ?? 0) + 1);
  const isAlone = (/** @type {Json} */ item) => sharing.get(placeOf(item)) === 1;

  const squares = ready.filter(({ action }) => isWithin(action.row, rows) && isWithin(action.col, cols));
  const inColumns = ready.filter(({ action }) => action.row == null && isWithin(action.col, cols));
  const inRows = ready.filter(({ action }) => action.col == null && isWithin(action.row, rows));
  // Rows and columns cross, so a tap could mean either. And if one row needs buttons, so that it is clear, all get them.
  const lines = inColumns.length && inRows.length ? [] : [...inColumns, ...inRows];
  return [...squares.filter(isAlone), ...(lines.every(isAlone) ? lines : [])];
}

/**
 * Shares out a seat's two menus between the public grid, its private grid, and buttons under each.
 * @param {Json[]} open @param {Size} size @param {Json[]} secret @param {Size} ownSize
 */
export function shareOut(open, size, secret, ownSize) {
  // A private grid of another shape, such as a hand of cards, has places that are not the table's.
  const mirrors = !ownSize.rows || (ownSize.rows === size.rows && ownSize.cols === size.cols);
  const onBoard = itemsOnGrid(mirrors ? [...open, ...secret] : open, size);
  const onHand = itemsOnGrid(secret, ownSize);
  const placed = new Set([...onBoard, ...onHand]);
  const isLeft = (/** @type {Json} */ item) => !placed.has(item);
  return { onBoard, onHand, underBoard: open.filter(isLeft), underHand: secret.filter(isLeft) };
}
