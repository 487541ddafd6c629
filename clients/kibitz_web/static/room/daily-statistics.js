import { counted, range, timeText } from "../app/format.js";
import { html } from "../app/preact.js";
import { Figures } from "../ui/figures.js";

/** @param {{guesses: Record<string, number>}} props */
function Distribution({ guesses }) {
  const counts = range(Math.max(6, ...Object.keys(guesses).map(Number)), 1).map((tries) => guesses[tries] ?? 0);
  return html`<ol class="distribution" aria-label="Wins by number of guesses">
    ${counts.map(
      (count, index) => html`<li>
        <span class="unseen">${counted(count, "win")} in </span>${index + 1}
        <i
          class=${count ? "some" : ""}
          aria-hidden="true"
          style=${{ width: `${(90 * count) / Math.max(...counts)}%` }}
        >${count}</i>
      </li>`,
    )}
  </ol>`;
}

/** @param {{record?: Json}} props One game's part of a player's `dailies`. */
export function DailyStatistics({ record = {} }) {
  const { played = 0, won = 0, streak = 0, longest = 0, fastest_ms = null, guesses = {} } = record;
  const rate = played ? `${Math.round((100 * won) / played)}%` : "–";
  return html`<div class="stack daily-statistics">
    <${Figures} of=${{ Played: played, Won: rate, Streak: streak, Longest: longest }} />
    ${Object.keys(guesses).length > 0 && html`<${Distribution} guesses=${guesses} />`}
    ${fastest_ms !== null && html`<small>Your fastest win took ${timeText(fastest_ms)}.</small>`}
  </div>`;
}
