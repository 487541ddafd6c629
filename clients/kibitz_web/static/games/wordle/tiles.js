import { drawn, range } from "../../app/format.js";
import { html, useLayoutEffect, useRef, useState } from "../../app/preact.js";
import { prefersCalm } from "../../app/preferences.js";
import { colsOf, inCapitals, ROWS, rowOf } from "./letters.js";

/** @type {Record<string, string>} */
export const MEANINGS = { correct: "correct", partial: "in another place", incorrect: "not in the word" };

const SHAKE = { translate: ["0", "-7px", "7px", "-5px", "5px", "0"] };

/** A row as a screen reader says it. @param {(Json | undefined)[]} cells @param {Board} board */
export const spoken = (cells, board) =>
  cells
    .flatMap((cell) =>
      cell ? `${cell.char ? inCapitals(cell.char, board) : "a letter"} ${MEANINGS[cell.status] ?? ""}`.trim() : [],
    )
    .join(", ") || "empty";

/** @param {Json | undefined} cell @param {number} col @param {Board} board */
const tile = (cell, col, board) =>
  html`<span lang=${board.fields.language} data-mark=${cell?.status} style=${{ "--col": col }}>
    ${drawn(cell?.char)}
  </span>`;

/**
 * `draft` takes the place of the letters that the board has in its current row.
 * @param {{board: Board, typist: import("./typist.js").Typist, draft?: string[], names: string[]}} props
 */
export function Tiles({ board, typist, draft, names }) {
  const { guesses, status, direction } = board.fields;
  // Only the rows that are scored while someone looks turn over.
  const [firstNew] = useState(guesses);
  const grid = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    if (typist.refusals && !prefersCalm()) grid.current?.children[guesses]?.animate(SHAKE, 350);
  }, [typist.refusals]);

  const line = (/** @type {number} */ row) => {
    const cells =
      draft && row === guesses
        ? range(colsOf(board)).map((col) => (draft[col] ? { char: draft[col], status: "typing" } : undefined))
        : rowOf(board, row);
    const turns = row >= firstNew && row < guesses;
    return html`<div
      role="img"
      aria-label="Row ${row + 1}${names[row] ? `, by ${names[row]}` : ""}: ${spoken(cells, board)}"
      data-turns=${turns}
      data-wins=${turns && status === "won" && row === guesses - 1}
      data-waits=${row === guesses && typist.guessing}
    >${cells.map((cell, col) => tile(cell, col, board))}</div>`;
  };
  return html`<div ref=${grid} class="wordle-tiles" dir=${direction} role="group" aria-label="Guesses">
    ${range(ROWS).map(line)}
  </div>`;
}

/** @param {{board: Board}} props */
export const Thumbnail = ({ board }) =>
  html`<div class="wordle-tiles wordle-thumbnail" dir=${board.fields.direction} style=${{ "--cols": colsOf(board) }}>
    ${range(ROWS).map((row) => html`<div>${rowOf(board, row).map((cell, col) => tile(cell, col, board))}</div>`)}
  </div>`;
