import { dailyRecord } from "../app/dailies.js";
import { dayText } from "../app/format.js";
import { useLoad } from "../app/hooks.js";
import { html } from "../app/preact.js";
import { href } from "../app/router.js";
import { startGame } from "../app/seats.js";
import { loadSite } from "../app/server.js";
import { DailyStatistics } from "../room/daily-statistics.js";
import { BusyButton } from "../ui/busy-button.js";
import { NameIfMissing } from "../ui/fields.js";
import { GameArt } from "../ui/game-art.js";
import { Heading, Loaded } from "../ui/states.js";

const REFRESH_MS = 60_000;

/** @type {Record<string, string>} */
const RETURNS = { won: "Solved today", lost: "See today's game", ended: "See today's game" };

/** @param {{game: Json, today: string}} props */
function DailyCard({ game, today }) {
  const played = dailyRecord(game.name)[today];
  return html`<article class="card game-card">
    <${GameArt} game=${game} />
    <div class="stack">
      <h2>${game.title}</h2>
      <${DailyStatistics} game=${game.name} today=${today} />
      <div class="row">
        ${
          played
            ? html`<a class="button" href=${href(`room/${played.room}`)}>${RETURNS[played.status] ?? "Carry on"}</a>`
            : html`<${BusyButton}
              look="primary"
              aria-label="Play today's ${game.title}"
              onClick=${() => startGame(game.name, { daily: true })}
            >Play<//>`
        }
        <a href=${href(`leaderboards/${game.name}`, { category: "daily", day: "today" })}>Today's best</a>
      </div>
    </div>
  </article>`;
}

export default function Daily() {
  const show = (/** @type {{games: Json[], server: Json}} */ { games, server }) => html`
    <${Heading} title="Daily puzzles">
      ${dayText(server.today)}. Everyone gets the same ones, and they change at midnight (${server.time_zone}).
    <//>
    <${NameIfMissing} />
    <div class="cards">
      ${games.map((game) => game.daily && html`<${DailyCard} game=${game} today=${server.today} />`)}
    </div>`;
  // The tab may have been open since yesterday.
  return html`<${Loaded} from=${useLoad(loadSite, [], REFRESH_MS)} show=${show} />`;
}
