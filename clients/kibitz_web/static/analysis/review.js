// A replay's board with its review: the verdict on each move, and ways to go to those that matter.

import { clockText, counted } from "../app/format.js";
import { useLoad } from "../app/hooks.js";
import { announce } from "../app/notices.js";
import { html, useMemo, useState } from "../app/preact.js";
import { inPlainWords } from "../app/refusals.js";
import { client } from "../app/server.js";
import { Loading } from "../ui/states.js";

/**
 * @typedef {{at: number, verdict: string, text: string, row?: number, col?: number}} Move
 * @typedef {{room: Json, board: string, timeline: import("../room/timeline.js").Timeline, at: number,
 *   seek(to: number): void, stage(judged?: Layered): Children}} ReviewedProps
 */

/** @type {Record<string, string>} */
const VERDICTS = { safe: "Safe", guess: "Forced guess", mistake: "Mistake" };
/** A longer game's list leaves out its safe moves. */
const MOST_WITH_SAFE = 12;

/** A ring around the cell of a move. @param {Move | undefined} move @returns {Layered | undefined} */
function ringFor(move) {
  if (move?.row === undefined || move.col === undefined) return undefined;
  const { row, col, verdict } = move;
  return { layer: ({ over }) => html`<i class="judged" data-ring=${verdict} style=${over(row, col, 1, 1)} />` };
}

/** @param {{move: Move}} props */
const Verdict = ({ move }) =>
  html`<i data-verdict=${move.verdict} /><span><b>${VERDICTS[move.verdict]}.</b> ${move.text}</span>`;

/** @param {{moves: Move[], current: number, go(index: number): void}} props */
function Moves({ moves, current, go }) {
  if (!moves.length) return html`<p>There were no moves to judge.</p>`;
  const count = (/** @type {string} */ verdict) => moves.filter((move) => move.verdict === verdict).length;
  const listed = [...moves.keys()].filter((index) => moves.length <= MOST_WITH_SAFE || moves[index].verdict !== "safe");
  const step = (/** @type {string} */ label, /** @type {number} */ to) =>
    html`<button class="button small" aria-disabled=${!moves[to]} onClick=${() => moves[to] && go(to)}>${label}</button>`;
  return html`
    <div class="row">${step("Previous move", current - 1)}${step("Next move", current + 1)}</div>
    <p class="review-now" data-testid="verdict">
      ${moves[current] ? html`<${Verdict} move=${moves[current]} />` : "No move has been made yet."}
    </p>
    <ul class="analysis-key">
      <li><i data-verdict="safe" />${count("safe")} safe</li>
      <li><i data-verdict="guess" />${counted(count("guess"), "forced guess", "forced guesses")}</li>
      <li><i data-verdict="mistake" />${counted(count("mistake"), "mistake")}</li>
    </ul>
    <ol class="review-moves" aria-label="Moves">
      ${listed.map(
        (index) => html`<li><button aria-current=${index === current} onClick=${() => go(index)}>
          <${Verdict} move=${moves[index]} /><small>${clockText(moves[index].at)}</small>
        </button></li>`,
      )}
    </ol>`;
}

/** @param {ReviewedProps} props */
export function Reviewed({ room, board, timeline, at, seek, stage }) {
  const [asked, setAsked] = useState(false);
  const [chosen, setChosen] = useState(-1);
  /** @returns {Promise<Move[] | undefined>} */
  const load = async () => {
    if (!asked) return undefined;
    const { moves } = await client.review(room.id, room.round, board);
    return moves.map((/** @type {Json} */ move) => ({ ...move, at: timeline.positionOf(move.at_ms) }));
  };
  const { value: moves, error, retry } = useLoad(load, [asked]);
  // Moves can share a moment, and then the time alone does not say which one was chosen.
  const current = moves?.[chosen]?.at === at ? chosen : (moves ?? []).filter((move) => move.at <= at).length - 1;
  const go = (/** @type {number} */ index) => {
    const move = /** @type {Move[]} */ (moves)[index];
    setChosen(index);
    seek(move.at);
    announce(`${VERDICTS[move.verdict]}. ${move.text}`);
  };
  const shown = useMemo(() => stage(ringFor(moves?.[current])), [stage, moves, current]);
  const list = useMemo(() => moves && html`<${Moves} moves=${moves} current=${current} go=${go} />`, [moves, current]);
  const offer = html`
    ${error ? html`<p class="warning" role="alert">${inPlainWords(error)}</p>` : html`<p>See which moves were safe, which were guesses, and which were mistakes.</p>`}
    <button class="button" onClick=${() => (asked ? retry() : setAsked(true))}>Review this game</button>`;
  return html`<div class="room">
    <div class="room-main">${shown}</div>
    <div class="room-side">
      <section class="card stack analysis" aria-label="Review">
        <h2>Review</h2>
        ${list ?? (asked && !error ? html`<${Loading} text="Going over the moves…" />` : offer)}
      </section>
    </div>
  </div>`;
}
