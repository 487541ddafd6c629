// An analysis in words. A game that is not built in gets its fields as labelled values.

import { counted, drawn, humanised } from "../app/format.js";
import { html } from "../app/preact.js";
import { Facts, factsOf } from "../games/generic/facts.js";
import { place } from "../kibitz.js";

/** @typedef {{game: Json, room: Json, board: Board, analysed: Board, clock: Clock}} SummaryProps */

const AROUND = [-1, 0, 1].flatMap((down) => [-1, 0, 1].map((right) => [down, right]));

/** Only a certainty is 0% or 100%. @param {number} chance */
export const percent = (chance) =>
  `${chance % 1 ? Math.min(Math.max(Math.round(chance * 100), 1), 99) : chance * 100}%`;

/** @param {Board} board @param {number} row @param {number} col */
export const isOpen = (board, row, col) => board.cells.get(place(row, col))?.state === "revealed";

/** @param {Board} board @param {number} row @param {number} col */
export const isBesideNumber = (board, row, col) =>
  AROUND.some(([down, right]) => isOpen(board, row + down, col + right));

/** @param {SummaryProps} props */
function Minesweeper({ board, analysed }) {
  const hidden = [...analysed.cells.values()].filter(({ row, col }) => !isOpen(board, row, col));
  if (!hidden.length || !board.fields.revealed) return html`<p>Nothing is open yet, so all cells are alike.</p>`;
  const safest = hidden.reduce((best, cell) => (cell.mine_chance < best.mine_chance ? cell : best));
  const where = `row ${safest.row + 1}, column ${safest.col + 1}`;
  const count = (/** @type {number} */ chance) => hidden.filter((cell) => cell.mine_chance === chance).length;
  const far = hidden.find(({ row, col }) => !isBesideNumber(board, row, col));
  return html`
    <ul class="analysis-key">
      <li><i data-verdict="safe" />${counted(count(0), "safe cell")}</li>
      <li><i data-verdict="mistake" />${counted(count(1), "sure mine")}</li>
    </ul>
    <p>${safest.mine_chance ? `The safest is ${where}, with a ${percent(safest.mine_chance)} chance of a mine.` : `${humanised(where)} is safe.`}</p>
    ${far && html`<p>Away from the numbers, the chance is ${percent(far.mine_chance)}.</p>`}
    ${!analysed.fields.exact && html`<p>These are estimates, as there are too many layouts to count.</p>`}`;
}

/** @param {SummaryProps} props */
function Wordle({ board, analysed: { fields } }) {
  if (!fields.answers_left) return html`<p>There is no public list of answers for this word.</p>`;
  return html`
    <p><b>${counted(fields.answers_left, "answer")}</b> still ${fields.answers_left > 1 ? "fit" : "fits"}. The best to try:</p>
    <ol class="analysis-words" aria-label="Best guesses" lang=${board.fields.language}>
      ${fields.best_guesses.map((/** @type {string} */ word) => html`<li><bdi>${drawn(word)}</bdi></li>`)}
    </ol>`;
}

/** @param {SummaryProps} props */
function Roguelike({ analysed: { fields } }) {
  /** @type {[string, number][]} */
  const risks = Object.entries(fields.risks);
  if (!risks.length) return html`<p>The run hangs on a roll of the dice.</p>`;
  if (risks.every(([, risk]) => !risk)) return html`<p>No choice can end the run today.</p>`;
  return html`
    <p>The chance that the run ends today:</p>
    <dl class="analysis-risks">
      ${risks.map(([kind, risk]) => html`<div style=${{ "--risk": risk }}><dt>${humanised(kind)}</dt><dd>${percent(risk)}</dd></div>`)}
    </dl>`;
}

/** @param {SummaryProps} props */
const AnyGame = ({ room, analysed: { fields }, clock }) =>
  html`<${Facts} fields=${fields} names=${factsOf(fields, room)} room=${room} seat=${null} clock=${clock} />`;

const BUILT_IN = new Map([
  ["minesweeper", Minesweeper],
  ["wordle", Wordle],
  ["roguelike", Roguelike],
]);

/** @param {SummaryProps} props */
export const Summary = (props) => html`<${BUILT_IN.get(props.game.name) ?? AnyGame} ...${props} />`;
