// What anyone may see of a player: a name, ratings and the latest rated rounds.

import { agoText, counted } from "../app/format.js";
import { useLoad, useTitle } from "../app/hooks.js";
import { ownPlayer } from "../app/player.js";
import { html } from "../app/preact.js";
import { href } from "../app/router.js";
import { client, gameNamed } from "../app/server.js";
import { loadStyles } from "../app/styles.js";
import { Change, PlayerLink } from "../match/rating.js";
import { Loaded, Notice } from "../ui/states.js";

/** @param {[string, Json]} entry */
const ratingCard = ([game, { rating, rounds }]) => html`<li key=${game}>
  <a class="card" href=${href(`ladder/${game}`)}>
    <div><b>${gameNamed(game).title}</b><small>${counted(rounds, "rated round")}</small></div>
    <b class="big-rating">${rating}</b>
  </a>
</li>`;

/** @param {Json} rival */
const against = (rival) => html`<div class="against">vs <${PlayerLink} ...${rival} /></div>`;

/** @param {Json} round */
const roundRow = ({ game, finished_at, place, seats, rating, change, rivals }) => html`<tr>
  <td><span class="place" data-place=${place < seats && place}>${place}</span><span class="unseen"> of ${seats}</span></td>
  <th scope="row">
    ${gameNamed(game).title}
    ${(rivals.length ? rivals : [{ name: "a former player" }]).map(against)}
    <small>${agoText(finished_at)}</small>
  </th>
  <td class="number">${rating} <${Change} change=${change} /></td>
</tr>`;

/** @param {Json} props */
function Profile({ player, name, ratings, rounds }) {
  useTitle(name);
  return html`
    <div class="heading">
      <h1><bdi>${name}</bdi></h1>
      ${player === ownPlayer() && html`<p>This is what others see of you. <a href="#/me">Your games and settings</a></p>`}
    </div>
    ${
      rounds.length
        ? html`<ul class="room-list" aria-label="Ratings">${Object.entries(ratings).map(ratingCard)}</ul>
          <section class="card stack">
            <h2>Latest rated rounds</h2>
            <table class="results rated-rounds" aria-label="Rated rounds">
              <thead><tr><th>Place</th><th>Game</th><th class="number">Rating</th></tr></thead>
              <tbody>${rounds.map(roundRow)}</tbody>
            </table>
          </section>`
        : html`<p class="empty">No rated rounds yet. Every rating begins at 1500.</p>`
    }`;
}

/** @param {PageProps} props */
export default function PlayerPage({ id }) {
  const load = async () =>
    (
      await Promise.all([
        client.request("GET", `/api/players/${encodeURIComponent(id)}`),
        loadStyles("styles/match.css"),
      ])
    )[0];
  const profile = useLoad(load, []);
  if (profile.error?.code === "not_found")
    return html`<${Notice} title="There is no such player" text="They were deleted, or the link was cut short." />`;
  return html`<${Loaded} from=${profile} show=${(/** @type {Json} */ found) => html`<${Profile} ...${found} />`} />`;
}
