import { useLoad } from "../app/hooks.js";
import { toast } from "../app/notices.js";
import { html } from "../app/preact.js";
import { href, redirect } from "../app/router.js";
import { gameNamed } from "../app/server.js";
import { Loaded } from "../ui/states.js";
import { Act, askAsOperator, BanButton, List } from "./api.js";

/** It refreshes only when asked, so that no line moves under a finger. @param {{id: string}} props */
export function RoomDetails({ id }) {
  const path = `/rooms/${encodeURIComponent(id)}`;
  const found = useLoad(() => askAsOperator("GET", path), []);
  const ban = (/** @type {Json} */ { player, name }) =>
    player && html`<${BanButton} player=${player} name=${name} onDone=${() => toast(`${name} is banned.`)} />`;
  const seat = (/** @type {Json} */ holder) => html`<div><bdi>${holder.name}</bdi></div>${ban(holder)}`;
  const line = (
    /** @type {Json} */ said,
  ) => html`<div><small><bdi>${said.name}</bdi></small><bdi>${said.text}</bdi></div>
    <${Act} label="Remove" about="the line “${said.text}”" path="${path}/lines/${said.id}" onDone=${found.retry} />
    ${ban(said)}`;
  const show = (/** @type {Json} */ { game, seats, lines }) => html`
    <div class="row">
      <a class="button" href="#/admin">All rooms</a>
      <a class="button" href=${href(`room/${id}`, { watch: 1 })}>Watch</a>
      <button class="button" onClick=${found.retry}>Refresh</button>
      <${Act}
        label="Remove this room"
        warning="Everyone in it is cut off. Its replays, results and leaderboard rows go too."
        path=${path}
        onDone=${() => redirect("#/admin")}
      />
    </div>
    <${List} title="Seats at ${gameNamed(game).title}" empty="It has no seats." rows=${seats} show=${seat} />
    <${List} title="Chat, latest first" empty="Nobody has said anything." rows=${[...lines].reverse()} show=${line} />`;
  return html`<${Loaded} from=${found} show=${show} />`;
}
