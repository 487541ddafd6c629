// The leaderboards and ladders, with a way to take a row off.

import { useLoad } from "../app/hooks.js";
import { html, useState } from "../app/preact.js";
import { client, site } from "../app/server.js";
import { Choice } from "../ui/fields.js";
import { Act, BanButton, List } from "./api.js";

/** @param {{onBan(): void}} props */
export function Lists({ onBan }) {
  const [game, setGame] = useState("");
  const [category, setCategory] = useState("");
  const leaders = useLoad(async () => game && client.leaderboard(game, { category }), [game, category]);
  const ladder = useLoad(async () => game && client.request("GET", `/api/ratings/${game}`), [game]);
  const leader = (
    /** @type {Json} */ { name, result, room, round },
  ) => html`<div><bdi>${name}</bdi><small>${result}</small></div>
    <${Act} label="Remove" about="the row of ${name}" warning="It cannot be put back." path="/rooms/${room}/rounds/${round}" onDone=${leaders.retry} />`;
  const rung = (
    /** @type {Json} */ { name, rating, player },
  ) => html`<div><bdi>${name}</bdi><small>${rating}</small></div>
    <${Act} label="Remove" about="the rating of ${name}" warning="It comes back with their next rated round." path="/ratings/${game}/${player}" onDone=${ladder.retry} />
    <${BanButton} player=${player} name=${name} onDone=${() => [onBan(), ladder.retry()]} />`;
  const pick = (/** @type {string} */ name) => [setGame(name), setCategory("")];
  const categories = leaders.value?.categories ?? [];
  return html`
    <${Choice}
      label="Leaderboards and ladder of"
      choices=${Object.fromEntries(site.games.map(({ name, title }) => [name, title]))}
      value=${game}
      onChange=${pick}
    />
    ${
      categories.length > 1 &&
      html`<${Choice}
        label="Category"
        choices=${Object.fromEntries(categories.map((/** @type {string} */ name) => [name, name]))}
        value=${leaders.value.category}
        onChange=${setCategory}
      />`
    }
    ${leaders.value && html`<${List} title="Leaderboard" empty="It is empty." rows=${leaders.value.rows} show=${leader} />`}
    ${ladder.value && html`<${List} title="Ladder" empty="It is empty." rows=${ladder.value.rows} show=${rung} />`}`;
}
