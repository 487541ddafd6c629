import { useLoad } from "../app/hooks.js";
import { ownPlayer } from "../app/player.js";
import { html } from "../app/preact.js";
import { inPlainWords } from "../app/refusals.js";
import { go, href, redirect } from "../app/router.js";
import { client, gameNamed, site } from "../app/server.js";
import { PlayerLink } from "../match/rating.js";
import { Choice } from "../ui/fields.js";
import { Heading, Loading } from "../ui/states.js";

const REFRESH_MS = 10_000;

/** @param {{rows: Json[]}} props */
function Rungs({ rows }) {
  if (!rows.length) return html`<p class="empty">Nobody has a rating here yet. Yours could be the first.</p>`;
  const row = (/** @type {Json} */ { player, name, rating, rounds }) => {
    const place = rows.findIndex((other) => other.rating === rating) + 1;
    const isOwn = player === ownPlayer();
    return html`<tr key=${player} class=${isOwn ? "own" : ""}>
      <td><span class="place" data-place=${place}>${place}</span></td>
      <th scope="row"><${PlayerLink} player=${player} name=${name} />${isOwn && html` <small>(you)</small>`}</th>
      <td class="number"><b>${rating}</b></td>
      <td class="number">${rounds}</td>
    </tr>`;
  };
  return html`<table class="results" aria-label="Ladder">
    <thead>
      <tr>
        <th><span class="unseen">Place</span></th><th>Name</th><th class="number">Rating</th><th class="number">Rounds</th>
      </tr>
    </thead>
    <tbody>${rows.map(row)}</tbody>
  </table>`;
}

/** @param {PageProps} props */
export default function Ladder({ id }) {
  const games = site.games.filter(({ match }) => match);
  const game = gameNamed(id || (games[0] ?? site.games[0]).name);
  const load = () => client.request("GET", `/api/ratings/${encodeURIComponent(game.name)}`);
  const { value, error } = useLoad(load, [], REFRESH_MS);
  return html`
    <${Heading} title="Ladder">
      The best ratings from matches with strangers. Solo wins are on the <a href="#/leaderboards">leaderboards</a>.
    <//>
    <div class="row apart">
      <${Choice}
        label="Game"
        choices=${Object.fromEntries(games.map(({ name, title }) => [name, title]))}
        value=${game.name}
        onChange=${(/** @type {string} */ name) => redirect(href(`ladder/${name}`))}
      />
      ${
        game.match &&
        html`<button class="button primary at-foot" onClick=${() => go(href(`match/${game.name}`))}>Play a stranger</button>`
      }
    </div>
    <div class="card">
      ${error && html`<p class="problem" role="alert">${inPlainWords(error)}</p>`}
      ${value && html`<${Rungs} rows=${value.rows} />`}
      ${!value && !error && html`<${Loading} />`}
    </div>`;
}
