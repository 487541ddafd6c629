import { humanised, timeText } from "../../app/format.js";
import { useKeys, useWidth } from "../../app/hooks.js";
import { html, useRef, useState } from "../../app/preact.js";
import { isFinished, place } from "../../kibitz.js";
import { Elapsed, Figures, Outcome } from "../../ui/figures.js";
import { Icon } from "../../ui/icon.js";
import { Field } from "./field.js";
import { DIFFICULTIES } from "./options.js";
import { Picture } from "./picture.js";
import { spriteOf } from "./sprites.js";

export { Options } from "./options.js";

/** What the frame takes from the page's width, and the header and toolbar from its height. */
const AROUND = { width: 22, height: 290 };

/** @param {Json} fields @param {number} width */
function cellSize({ rows, cols }, width) {
  const least = matchMedia("(pointer: coarse)").matches ? 32 : 24;
  const fits = Math.min((width - AROUND.width) / cols, (innerHeight - AROUND.height) / rows);
  return Math.max(least, Math.min(44, Math.floor(fits)));
}

/** @param {Board} board */
const isMasked = ({ fields, cells }) => fields.revealed > 0 && !cells.size;

/** @param {Json} fields */
const percentOpen = ({ rows, cols, mines, revealed }) => Math.floor((100 * revealed) / (rows * cols - mines));

/** @type {Record<string, string>} */
const FACES = {
  won: "M4 13q4-6 8 0m4 0q4-6 8 0M8 18q6 7 12 0",
  lost: "m5 7 6 6m0-6-6 6m12-6 6 6m0-6-6 6M9 22q5-5 10 0",
  playing: "M9 8v4m10-4v4M8 18q6 5 12 0",
};

/** @param {ViewProps} props */
function Toolbar({ board: { fields }, clock, restart }) {
  const face = html`<svg viewBox="0 0 28 28" aria-hidden="true">
    <path d=${FACES[fields.status] ?? FACES.playing} />
  </svg>`;
  return html`<div class="mines-toolbar">
    <${Figures} of=${{ Mines: fields.remaining_mines, Score: fields.revealed }} />
    ${
      restart
        ? html`<button
      class="mines-face"
      aria-label="Restart"
      title="Restart (F2)"
      onClick=${() => restart()}
    >${face}</button>`
        : html`<span class="mines-face">${face}</span>`
    }
    <${Figures} of=${{ Time: html`<${Elapsed} clock=${clock} />` }} />
  </div>`;
}

/** @param {ViewProps} props */
function Ending({ board: { fields }, room, restart }) {
  const { status, elapsed_ms, bbbv, bbbv_per_second, efficiency } = fields;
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
  const [flagging, setFlagging] = useState(false);
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  const width = useWidth(box);
  useKeys((event) => event.key === "F2" && restart?.());
  return html`<div ref=${box} class="minesweeper">
    <div class="card mines-frame">
      <${Toolbar} ...${props} />
      ${
        width > 0 &&
        html`<${Field} board=${board} move=${move} flagging=${flagging} cell=${cellSize(board.fields, width)} />`
      }
    </div>
    ${
      isMasked(board) &&
      html`<p class="masked">
        ${percentOpen(board.fields)}% is open. The cells stay hidden while others can still play this board.
      </p>`
    }
    ${isFinished(board) && html`<${Ending} ...${props} />`}
    ${
      move &&
      html`<button
        class="button mines-switch"
        aria-pressed=${flagging}
        onClick=${() => setFlagging(!flagging)}
      ><${Icon} name="flag" />Flag mode</button>`
    }
    ${restart && html`<${Levels} fields=${board.fields} restart=${restart} />`}
    ${
      move &&
      html`<small class="keys-only">
        Right-click flags. Click a number to open around it. Keys: <kbd>arrows</kbd> <kbd>Space</kbd> <kbd>F</kbd>
      </small>`
    }
  </div>`;
}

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
