// A board's cells as a grid, where a tap plays the move that belongs to a square, a column or a row.

import { range } from "../../app/format.js";
import { html, useMemo, useRef } from "../../app/preact.js";
import { place } from "../../kibitz.js";
import { emsOf, textOf } from "./cell-text.js";
import { paintOf } from "./colours.js";
import { sizeOf } from "./places.js";

/** A grid with a text wider than this many ems has wide cards in place of squares. */
const WIDEST_IN_A_SQUARE = 2.9;
/** When more cells than this change at once, a mark on each would tell nothing. */
const MOST_MARKED = 2;

const EMPTY = { text: "", ems: 0, paint: undefined, said: "" };

/** @param {Cell} cell */
function faceOf(cell) {
  const [text, paint] = [textOf(cell), paintOf(cell.color)];
  const said = paint && !cell.color.startsWith("#") ? [text, cell.color].filter(Boolean).join(", ") : text;
  return { text, ems: emsOf(text), paint, said };
}

/** The places of the cells that changed last, so that a player sees what a rival did. @param {Board["cells"]} cells */
function useLatest(cells) {
  const last = useRef({ cells, places: /** @type {string[]} */ ([]) });
  const before = last.current;
  if (before.cells !== cells) {
    const changed = [...cells.keys()].filter((at) => cells.get(at) !== before.cells.get(at));
    last.current = { cells, places: changed.length > MOST_MARKED ? [] : changed.length ? changed : before.places };
  }
  return last.current.places;
}

/**
 * With `kind`, every square plays that kind of action.
 * @param {{board: Board, label: string, items: Json[], kind?: string, move?: Send, tally?: Tally, analysis?: Analysis}} props
 */
export function Grid({ board, label, items, kind, move, tally, analysis }) {
  const { rows, cols } = sizeOf(board);
  const faces = useMemo(() => new Map([...board.cells].map(([at, cell]) => [at, faceOf(cell)])), [board.cells]);
  const latest = useLatest(board.cells);
  if (!rows) return null;
  const itemAt = new Map(items.map((item) => [place(item.action.row, item.action.col), item]));

  /** @param {number} row @param {number} col */
  const square = (row, col) => {
    const at = place(row, col);
    const { text, ems, paint, said } = faces.get(at) ?? EMPTY;
    const name = `Row ${row + 1}, column ${col + 1}${said && `: ${said}`}`;
    const item = itemAt.get(at) ?? (kind && { label: name, action: { kind, row, col } });
    const look = {
      style: { ...paint, "--ems": ems || undefined },
      "data-long": ems > 0,
      "data-latest": latest.includes(at),
      ...tally?.markCell(row, col),
      ...analysis?.markCell(row, col),
    };
    const spoken = said !== text && { role: "img", "aria-label": said };
    return html`<td role="cell">
      ${
        item
          ? html`<button ...${look} aria-label=${item.label} onClick=${() => move?.(item.action)}>${text}</button>`
          : html`<span ...${look} ...${spoken}>${text}</span>`
      }
    </td>`;
  };
  const line = (/** @type {Json} */ { label, action }) => html`<button
    key=${place(action.row, action.col)}
    class=${action.row == null ? "generic-column" : "generic-row"}
    style=${{ "--at": action.row ?? action.col }}
    aria-label=${label}
    title=${label}
    ...${tally?.mark(action)}
    onClick=${() => move?.(action)}
  />`;
  // The roles are spelt out because Safari forgets them once a table's `display` is changed.
  return html`<div
    class="generic-grid"
    data-words=${[...faces.values()].some(({ ems }) => ems > WIDEST_IN_A_SQUARE)}
    style=${{ "--rows": rows, "--cols": cols }}
    tabindex=${cols > 9 && move ? 0 : undefined}
  >
    <div>
      <table role="table" aria-label=${label}>
        <tbody role="rowgroup">
          ${range(rows).map((row) => html`<tr role="row">${range(cols).map((col) => square(row, col))}</tr>`)}
        </tbody>
      </table>
      ${items.filter(({ action }) => action.row == null || action.col == null).map(line)}
    </div>
  </div>`;
}
