// A spectator's live analysis: what a game's view gets to draw, and the panel that says it in words.

import { html } from "../app/preact.js";
import { prefer, usePreferences } from "../app/preferences.js";
import { apply, isFinished, place } from "../kibitz.js";
import { Switch } from "../ui/fields.js";
import { Chances } from "./chances.js";
import { percent, Summary } from "./summaries.js";

/** @type {WeakMap<Json, Board | undefined>} */
const boards = new WeakMap();

/** It can be a few moves behind the board, so it may outlast the game's end. @param {Room} live */
function analysedBoard({ analysis, board }) {
  if (!analysis || isFinished(board)) return undefined;
  if (!boards.has(analysis)) boards.set(analysis, apply(null, [analysis]).boards.main);
  return boards.get(analysis);
}

/** What a view is given as `analysis`. @param {Room} live @returns {Analysis | undefined} */
export function analysisOf(live) {
  const analysed = analysedBoard(live);
  if (!analysed) return undefined;
  const { fields, cells } = analysed;
  const risks = Object.values(fields.risks ?? {}).some(Boolean) ? fields.risks : {};
  return {
    fields,
    cells,
    mark: ({ kind }) => (kind in risks ? { "data-note": `${percent(risks[kind])} risk` } : {}),
    markCell: (row, col) => ({ "data-note": cells.get(place(row, col))?.text }),
    layer: (props) => html`<${Chances} ...${props} chances=${cells} />`,
    spoken(row, col) {
      const cell = cells.get(place(row, col));
      return cell ? `, ${percent(cell.mine_chance)} chance of a mine` : "";
    },
  };
}

/** @param {Json} room */
function whyNone({ mode, daily, challenge, phase }) {
  if (mode === "race" || daily || challenge) return "There is none while others can still play this board.";
  return phase === "playing" ? "Working it out…" : "There is no game in play.";
}

/** @param {RoomProps} props */
export function Panel({ live, view: { room }, game }) {
  const { analysis: shows } = usePreferences();
  const analysed = analysedBoard(live);
  const toggle = (/** @type {boolean} */ analysis) => {
    prefer({ analysis });
    live.reopen();
  };
  return html`<section class="card stack analysis" aria-label="Analysis">
    <${Switch} label="Show analysis" hint="It knows only what is on the board." value=${shows} onChange=${toggle} />
    ${
      shows &&
      html`<div class="analysis-summary">${
        analysed && live.board
          ? html`<${Summary} game=${game} room=${room} board=${live.board} analysed=${analysed} clock=${live} />`
          : html`<p>${whyNone(room)}</p>`
      }</div>`
    }
  </section>`;
}
