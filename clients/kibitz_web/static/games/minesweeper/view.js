import { humanised, timeText } from "../../app/format.js";
import { useKeys } from "../../app/hooks.js";
import { html } from "../../app/preact.js";
import { isFinished, place } from "../../kibitz.js";
import { Figures, Outcome } from "../../ui/figures.js";
import { SeatBadge } from "../../ui/seat-badge.js";
import { Frame } from "./frame.js";
import { DIFFICULTIES } from "./options.js";
import { Picture } from "./picture.js";
import { spriteOf } from "./sprites.js";

export { Options } from "./options.js";

/** @param {Board} board */
const isMasked = ({ fields, cells }) => fields.revealed > 0 && !cells.size;

/** @param {Json} fields */
const percentOpen = ({ rows, cols, mines, revealed }) => Math.floor((100 * revealed) / (rows * cols - mines));

/** @param {ViewProps} props */
function Ending({ board: { fields }, room, restart }) {
  const { status, elapsed_ms, bbbv, bbbv_per_second, efficiency } = fields;
  const last = room.last_moves?.at(-1);
  const figures = {
    Time: timeText(elapsed_ms ?? 0),
    "3BV": bbbv,
    "3BV/s": bbbv_per_second?.toFixed(2),
    Efficiency: efficiency === undefined ? null : `${efficiency}%`,
  };
  return html`<${Outcome}
    won=${status === "won"}
    title=${{ won: "Cleared!", lost: "Boom." }[String(status)] ?? "Round over"}
  >
    ${status === "lost" && last && html`<p><${SeatBadge} room=${room} seat=${last.seat} /> hit the mine.</p>`}
    <${Figures} of=${figures} />
    ${room.mode === "race" && room.phase === "playing" && html`<small>The others are still racing.</small>`}
    ${restart && html`<button class="button primary" onClick=${() => restart()}>Play again</button>`}
  <//>`;
}

/** @param {{fields: Json, restart(options: Json): unknown}} props */
const Levels = ({ fields, restart }) => html`<div class="row centred" role="group" aria-label="New game">
  ${Object.entries(DIFFICULTIES).map(
    ([difficulty, { rows, cols, mines }]) => html`<button
      class="button small"
      aria-pressed=${rows === fields.rows && cols === fields.cols && mines === fields.mines}
      onClick=${() => restart({ difficulty, no_guess: fields.no_guess })}
    >${humanised(difficulty)}</button>`,
  )}
</div>`;

/** @param {ViewProps} props */
export function View(props) {
  const { board, move, restart } = props;
  useKeys((event) => event.key === "F2" && restart?.());
  return html`<div class="minesweeper" data-over=${isFinished(board)}>
    <${Frame} ...${props} />
    ${
      isMasked(board) &&
      html`<p class="masked">
        ${percentOpen(board.fields)}% is open. The cells stay hidden while others can still play this board.
      </p>`
    }
    ${isFinished(board) && html`<${Ending} ...${props} />`}
    ${
      move &&
      html`<small class="keys-only">
          Right-click flags. Click a number to open around it. Keys: <kbd>arrows</kbd> <kbd>Space</kbd> <kbd>F</kbd>
        </small>
        <small class="touch-only">A long press flags. Drag to move about, and pinch to zoom.</small>`
    }
    ${restart && html`<${Levels} fields=${board.fields} restart=${restart} />`}
  </div>`;
}

export const HowToPlay = () => html`
  <p>Open every cell that hides no mine. A number counts the mines in the eight cells around it.</p>
  <ul>
    <li><b>Open</b> a cell with a tap or a click. The first one is always safe.</li>
    <li><b>Flag</b> a mine with a long press, a right click, or a tap in Flag mode.</li>
    <li>Once a number has all its flags, tap it to <b>open the rest</b> around it.</li>
    <li>Drag to move about, and pinch to zoom. Where cells are too small to hit, a tap only zooms in.</li>
  </ul>`;

/** @param {Board} board */
export const progress = ({ fields }) => `${fields.cols} × ${fields.rows}, ${percentOpen(fields)}% open`;

const TOO_MANY_MINES = "That is too many mines for a board with no guessing.";

/** @type {Wording} */
export const refusals = {
  no_board: `${TOO_MANY_MINES} Try another cell.`,
  bad_options(message) {
    if (message.includes("no-guess")) return `${TOO_MANY_MINES} Lower Mines, or turn off No guessing.`;
    const most = message.match(/^`mines` must be from 0 to (\d+)/)?.[1];
    return most && `Mines can be at most ${most} on this board.`;
  },
};

/** @param {{board: Board}} props */
export function Thumbnail({ board }) {
  const { rows, cols, exploded } = board.fields;
  if (!rows) return null;
  if (!board.cells.size) {
    const percent = percentOpen(board.fields);
    return html`<div
      class="mines-ring"
      data-status=${board.fields.status}
      style=${{ "--open": `${percent}%` }}
    ><b>${percent}%</b></div>`;
  }
  /** @param {number} row @param {number} col */
  const spriteAt = (row, col) => spriteOf(board.cells.get(place(row, col)), exploded);
  const side = Math.max(3, Math.floor(360 / Math.max(rows, cols)));
  return html`<div class="mines-thumbnail"><${Picture}
    area=${{ top: 0, left: 0, rows, cols }}
    side=${side}
    spriteAt=${spriteAt}
  /></div>`;
}
