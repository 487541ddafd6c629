import { dailyRecord, statistics } from "../app/dailies.js";
import { counted, range, timeText } from "../app/format.js";
import { html } from "../app/preact.js";
import { Figures } from "../ui/figures.js";

/** @param {{guesses: number[]}} props */
function Distribution({ guesses }) {
  const counts = range(Math.max(6, ...guesses), 1).map((tries) => guesses.filter((each) => each === tries).length);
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

/** @param {{game: string, today: string}} props */
export function DailyStatistics({ game, today }) {
  const { played, won, streak, longest, fastest, guesses } = statistics(dailyRecord(game), today);
  const rate = played ? `${Math.round((100 * won) / played)}%` : "–";
  return html`<div class="stack daily-statistics">
    <${Figures} of=${{ Played: played, Won: rate, Streak: streak, Longest: longest }} />
    ${guesses.length > 0 && html`<${Distribution} guesses=${guesses} />`}
    ${fastest !== null && html`<small>Your fastest win took ${timeText(fastest)}.</small>`}
  </div>`;
}
