// A board's cells as a grid, where a click plays the move that belongs to a place.

import { range } from "../../app/format.js";
import { html } from "../../app/preact.js";
import { place } from "../../kibitz.js";

const MOST_SIDE = 128;

/** From the fields `rows` and `cols`, or else as far as the cells reach. @param {Board} board */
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
  return { rows: side(fields.rows, "row"), cols: side(fields.cols, "col") };
}

/**
 * Whether a menu item is the only one for a place on the grid.
 * @param {Json} item @param {Json[]} items @param {Board} board
 */
export function isOnGrid({ action: { row, col }, input }, items, board) {
  if (input || !(row >= 0 && col >= 0)) return false;
  const { rows, cols } = sizeOf(board);
  return (
    row < rows && col < cols && items.filter(({ action }) => action.row === row && action.col === col).length === 1
  );
}

/** @param {Cell | undefined} cell */
function textOf(cell) {
  if (!cell) return "";
  const { row, col, ...rest } = cell;
  const word = (/** @type {[string, unknown]} */ [name, value]) =>
    value === true ? name : typeof value === "object" ? JSON.stringify(value) : value;
  return String(
    cell.text ??
      cell.char ??
      Object.entries(rest)
        .filter(([, value]) => value !== false)
        .map(word)
        .join(" "),
  );
}

/** Equal texts get equal colours, and X and O get different ones. @param {string} text */
const hueOf = (text) => [...text].reduce((sum, letter) => sum + (letter.codePointAt(0) ?? 0), 0) % 4;

/** @param {{board: Board, label: string, items: Json[], kind?: string, move?: Send}} props */
export function Grid({ board, label, items, kind, move }) {
  const { rows, cols } = sizeOf(board);
  if (!rows || !cols) return null;
  const itemAt = new Map(items.map((item) => [place(item.action.row, item.action.col), item]));

  /** @param {number} row @param {number} col */
  const square = (row, col) => {
    const text = textOf(board.cells.get(place(row, col)));
    const name = `Row ${row + 1}, column ${col + 1}${text && `: ${text}`}`;
    const item = itemAt.get(place(row, col)) ?? (kind && { label: name, action: { kind, row, col } });
    const look = { "data-hue": hueOf(text), "data-long": [...text].length > 2 };
    return html`<td>
      ${
        item
          ? html`<button
        ...${look}
        aria-label=${item.label}
        onClick=${() => move?.(item.action)}
      >${text}</button>`
          : html`<span ...${look}>${text}</span>`
      }
    </td>`;
  };
  return html`<div
    class="generic-grid"
    style=${{ "--rows": rows, "--cols": cols }}
    tabindex=${cols > 9 && move ? 0 : undefined}
  >
    <table aria-label=${label}>
      <tbody>${range(rows).map((row) => html`<tr>${range(cols).map((col) => square(row, col))}</tr>`)}</tbody>
    </table>
  </div>`;
}
