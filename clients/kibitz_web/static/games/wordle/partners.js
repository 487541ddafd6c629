// The other people at a co-op board.

import { drawn, range } from "../../app/format.js";
import { html } from "../../app/preact.js";
import { SeatBadge } from "../../ui/seat-badge.js";
import { ROWS, wordOf } from "./letters.js";

/** Each seat's draft. @param {Board} board @param {Json} room @returns {Record<string, string>} */
export function draftsOf(board, room) {
  // Until a move is made in company, the view has no `drafts`, and only the host can have typed.
  const drafts = board.fields.drafts ?? { [room.host]: wordOf(board, board.fields.guesses) };
  return Object.fromEntries(Object.entries(drafts).filter(([seat, text]) => text && seat in room.seats));
}

/** A badge beside each row. The rows' own labels tell screen readers. @param {{room: Json, seats: string[]}} props */
export const Guessers = ({ room, seats }) =>
  html`<ol class="wordle-guessers" aria-hidden="true">
    ${range(ROWS).map((row) => html`<li>${seats[row] && html`<${SeatBadge} room=${room} seat=${seats[row]} short />`}</li>`)}
  </ol>`;

/** @param {{board: Board, room: Json, drafts: Record<string, string>}} props */
export const Drafts = ({ board, room, drafts }) =>
  html`<ul class="wordle-drafts" aria-label="What others are typing">
    ${Object.entries(drafts).map(
      ([seat, text]) => html`<li key=${seat}>
        <${SeatBadge} room=${room} seat=${seat} />
        <bdi class="wordle-answer" lang=${board.fields.language}>${drawn(text)}</bdi>
      </li>`,
    )}
  </ul>`;
