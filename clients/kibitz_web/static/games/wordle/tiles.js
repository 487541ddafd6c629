import { range } from "../../app/format.js";
import { html, useLayoutEffect, useRef, useState } from "../../app/preact.js";
import { prefersCalm } from "../../app/preferences.js";
import { place } from "../../kibitz.js";
import { LENGTH, ROWS } from "./typist.js";

/** @type {Record<string, string>} */
export const MEANINGS = { correct: "correct", partial: "in another place", incorrect: "not in the word" };

const SHAKE = { translate: ["0", "-7px", "7px", "-5px", "5px", "0"] };

/** @param {Board} board @param {number} row @returns {(Json | undefined)[]} */
export const rowOf = (board, row) => range(LENGTH).map((col) => board.cells.get(place(row, col)));

/** A row as a screen reader says it. @param {(Json | undefined)[]} cells */
export const spoken = (cells) =>
  cells
    .flatMap((cell) => (cell ? `${cell.char?.toUpperCase() || "a letter"} ${MEANINGS[cell.status] ?? ""}`.trim() : []))
    .join(", ") || "empty";

/** @param {{board: Board, typist: import("./typist.js").Typist}} props */
export function Tiles({ board, typist }) {
  const { guesses, status } = board.fields;
  // Only the rows that are scored while someone looks turn over.
  const [firstNew] = useState(guesses);
  const grid = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    if (typist.refusals && !prefersCalm()) grid.current?.children[guesses]?.animate(SHAKE, 350);
  }, [typist.refusals]);

  const line = (/** @type {number} */ row) => {
    const { letters } = typist;
    const cells =
      row === guesses
        ? range(LENGTH).map((col) => (col < letters.length ? { char: letters[col], status: "typing" } : undefined))
        : rowOf(board, row);
    const turns = row >= firstNew && row < guesses;
    return html`<div
      role="img"
      aria-label="Row ${row + 1}: ${spoken(cells)}"
      data-turns=${turns}
      data-wins=${turns && status === "won" && row === guesses - 1}
      data-waits=${row === guesses && typist.guessing}
    >
      ${cells.map((cell, col) => html`<span data-mark=${cell?.status} style=${{ "--col": col }}>${cell?.char}</span>`)}
    </div>`;
  };
  return html`<div ref=${grid} class="wordle-tiles" role="group" aria-label="Guesses">${range(ROWS).map(line)}</div>`;
}

/** @param {Json | undefined} cell */
const smallTile = (cell) => html`<span data-mark=${cell?.status}>${cell?.char}</span>`;

/** @param {{board: Board}} props */
export const Thumbnail = ({ board }) => html`<div class="wordle-tiles wordle-thumbnail">
  ${range(ROWS).map((row) => html`<div>${rowOf(board, row).map(smallTile)}</div>`)}
</div>`;
