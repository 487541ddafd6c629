// A player's own things: their name, games, streaks and ratings.

import { loadMeWithStreaks } from "../app/dailies.js";
import { useLoad } from "../app/hooks.js";
import { loadOwnRooms } from "../app/own-rooms.js";
import { html } from "../app/preact.js";
import { href } from "../app/router.js";
import { client, gameNamed, site } from "../app/server.js";
import { loadStyles } from "../app/styles.js";
import { Devices } from "../me/devices.js";
import { Games } from "../me/games.js";
import { Parting } from "../me/parting.js";
import { DailyStatistics } from "../room/daily-statistics.js";
import { NameField } from "../ui/fields.js";
import { Heading, Loaded, LogIn } from "../ui/states.js";

async function load() {
  const [me] = await Promise.all([loadMeWithStreaks(), loadStyles("styles/me.css")]);
  return { me, first: await loadOwnRooms() };
}

/** @param {{dailies: Json}} props */
const Streaks = ({ dailies }) =>
  Object.keys(dailies).length > 0 &&
  html`<section class="card stack">
    <div class="row apart"><h2>Streaks</h2><a href="#/daily">Today's puzzles</a></div>
    ${Object.entries(dailies).map(
      ([game, record]) => html`<h3>${gameNamed(game).title}</h3><${DailyStatistics} record=${record} />`,
    )}
  </section>`;

/** @param {{player: string, ratings: Json}} props */
const Ratings = ({ player, ratings }) =>
  Object.keys(ratings).length > 0 &&
  html`<section class="card stack">
    <div class="row apart"><h2>Ratings</h2><a href=${href(`player/${player}`)}>Your public page</a></div>
    <table class="results own-ratings">
      <thead><tr><th>Ladder</th><th class="number">Rating</th><th class="number">Rounds</th></tr></thead>
      <tbody>
        ${Object.entries(ratings).map(
          ([game, { rating, rounds }]) => html`<tr>
            <th scope="row"><a href=${href(`ladder/${game}`)}>${gameNamed(game).title}</a></th>
            <td class="number">${rating}</td>
            <td class="number">${rounds}</td>
          </tr>`,
        )}
      </tbody>
    </table>
  </section>`;

export default function Me() {
  const loaded = useLoad(load, []);
  const { accounts } = site.server;
  const show = (/** @type {Awaited<ReturnType<typeof load>>} */ { me, first }) => {
    // A guest of a site with accounts has a key, as everyone has elsewhere.
    const isUser = accounts && me && !client.playerKey;
    const intro = isUser
      ? html`You are logged in as <bdi>${me.name}</bdi>. Your games follow your login.`
      : "Your games, streaks and ratings are kept for you, with no sign-up.";
    return html`<div class="narrow">
      <${Heading} title="You">${accounts && !me ? "You are not logged in." : intro}<//>
      ${accounts && !isUser && html`<div class="row"><${LogIn} /></div>`}
      <${NameField} hint=${`Others see it in new games and on the ladders.${me && !me.named ? ` Without one you are ${me.name} there.` : ""}`} />
      <${Games} first=${first}>
        ${me && html`<${Streaks} dailies=${me.dailies} /><${Ratings} player=${me.player} ratings=${me.ratings} />`}
      <//>
      ${(!accounts || (me && !isUser)) && html`<${Devices} me=${me} first=${first} onChange=${loaded.retry} />`}
      <${Parting} me=${me} isUser=${isUser} onChange=${loaded.retry} />
    </div>`;
  };
  return html`<${Loaded} from=${loaded} show=${show} />`;
}
