import { loadMeWithStreaks } from "../app/dailies.js";
import { dayText } from "../app/format.js";
import { useLoad } from "../app/hooks.js";
import { html } from "../app/preact.js";
import { href } from "../app/router.js";
import { heldSeats, startGame } from "../app/seats.js";
import { loadSite, site } from "../app/server.js";
import { DailyStatistics } from "../room/daily-statistics.js";
import { BusyButton } from "../ui/busy-button.js";
import { NameIfMissing } from "../ui/fields.js";
import { GameArt } from "../ui/game-art.js";
import { Heading, Loaded } from "../ui/states.js";

const REFRESH_MS = 60_000;

/** @type {Record<string, string>} */
const RETURNS = { won: "Solved today", lost: "See today's game", ended: "See today's game" };

/** @param {{game: Json, today: string, record?: Json}} props */
function WayIn({ game, today, record }) {
  // A game from before this browser had a player is in no record.
  const earlier = heldSeats().find((seat) => !seat.player && seat.game === game.name && seat.daily === today);
  const { status, room = !site.server.accounts && earlier?.room } = record?.today ?? {};
  const back = RETURNS[status] ?? (!status && earlier?.over ? RETURNS.ended : "Carry on");
  if (room) return html`<a class="button" href=${href(`room/${room}`)}>${back}</a>`;
  const play = () => startGame(game.name, { daily: true, resume: true });
  return status
    ? html`<${BusyButton} aria-label="Play again, unranked: ${game.title}" onClick=${play}>Play again, unranked<//>`
    : html`<${BusyButton} look="primary" aria-label="Play today's ${game.title}" onClick=${play}>Play<//>`;
}

/** @param {{game: Json, today: string, record?: Json}} props */
function DailyCard({ game, today, record }) {
  return html`<article class="card game-card">
    <${GameArt} game=${game} />
    <div class="stack">
      <h2>${game.title}</h2>
      <${DailyStatistics} record=${record} />
      <div class="row">
        <${WayIn} game=${game} today=${today} record=${record} />
        <a href=${href(`leaderboards/${game.name}`, { category: "daily", day: "today" })}>Today's best</a>
      </div>
    </div>
  </article>`;
}

export default function Daily() {
  const show = (/** @type {{games: Json[], server: Json, me: Json | null}} */ { games, server, me }) => html`
    <${Heading} title="Daily puzzles">
      ${dayText(server.today)}. Everyone gets the same ones, and they change at midnight (${server.time_zone}).
    <//>
    <${NameIfMissing} />
    <div class="cards">
      ${games.map((game) => game.daily && html`<${DailyCard} game=${game} today=${server.today} record=${me?.dailies[game.name]} />`)}
    </div>`;
  // The tab may have been open since yesterday.
  const load = async () => ({ ...(await loadSite()), me: await loadMeWithStreaks() });
  return html`<${Loaded} from=${useLoad(load, [], REFRESH_MS)} show=${show} />`;
}
