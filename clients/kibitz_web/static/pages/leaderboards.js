import { humanised } from "../app/format.js";
import { useLoad } from "../app/hooks.js";
import { html, useRef } from "../app/preact.js";
import { inPlainWords } from "../app/refusals.js";
import { href, redirect } from "../app/router.js";
import { heldSeats } from "../app/seats.js";
import { client, loadSite, site } from "../app/server.js";
import { Choice, Field } from "../ui/fields.js";
import { ResultsTable } from "../ui/results-table.js";
import { Heading, Loading } from "../ui/states.js";

const REFRESH_MS = 10_000;
const TODAY = "today";

/** @param {PageProps} props */
export default function Leaderboards({ id, params: { category, day } }) {
  const games = site.games.filter(({ modes }) => modes.includes("solo"));
  const game = id || (games[0] ?? site.games[0]).name;
  // The server says what day it is each time, so that a page left open moves on at midnight.
  const load = async () =>
    client.leaderboard(game, { category, day: day === TODAY ? (await loadSite()).server.today : day });
  const { value, error } = useLoad(load, [category, day], REFRESH_MS);
  const own = new Set(heldSeats().map(({ room }) => room));
  // The choices stay in place, and keep the focus, while the next list loads.
  const last = useRef(value);
  last.current = value ?? last.current;
  const categories = Object.fromEntries(
    (last.current?.categories ?? []).map((/** @type {string} */ name) => [
      name,
      humanised(name).replace("-no-guess", ", no guessing"),
    ]),
  );
  const ladder = site.games.find(({ name, match }) => match && name === game) ?? site.games.find(({ match }) => match);
  const filter = (/** @type {Json} */ changes) => redirect(href(`leaderboards/${game}`, { category, day, ...changes }));

  return html`
    <${Heading} title="Leaderboards">
      Solo wins with no chosen secret, no peek and no bot. Each has its replay.
      ${ladder && html` Ratings against strangers are on the <a href=${href(`ladder/${ladder.name}`)}>ladder</a>.`}
    <//>
    <div class="filters">
      <${Choice}
        label="Game"
        choices=${Object.fromEntries(games.map(({ name, title }) => [name, title]))}
        value=${game}
        onChange=${(/** @type {string} */ name) => redirect(href(`leaderboards/${name}`, { day }))}
      />
      <${Choice}
        label="Period"
        choices=${{ all: "All time", day: "One day" }}
        value=${day ? "day" : "all"}
        onChange=${(/** @type {string} */ period) => filter({ day: period === "day" && TODAY })}
      />
      ${
        day &&
        html`<${Field}
          label="Day"
          type="date"
          value=${day === TODAY ? site.server.today : day}
          onChange=${(/** @type {string} */ next) => next && filter({ day: next === site.server.today ? TODAY : next })}
        />`
      }
      ${
        Object.keys(categories).length > 0 &&
        html`<${Choice}
          label="Category"
          choices=${categories}
          value=${category ?? last.current.category}
          onChange=${(/** @type {string} */ name) => filter({ category: name })}
        />`
      }
    </div>
    <div class="card">
      ${error && html`<p class="problem" role="alert">${inPlainWords(error)}</p>`}
      ${value && html`<${ResultsTable} rows=${value.rows} isOwn=${(/** @type {Json} */ row) => own.has(row.room)} empty="No wins here yet. Yours could be the first." />`}
      ${!value && !error && html`<${Loading} />`}
    </div>`;
}
