// The big screen: a spectator's view of a race, for a projector. The host's link brings the code and the invite.

import { spaced } from "../app/format.js";
import { useTitle } from "../app/hooks.js";
import { html } from "../app/preact.js";
import { Countdown, RaceClock } from "../race/clocks.js";
import { JoinPanel, joinAddress, Roll } from "../race/joining.js";
import { Podium } from "../race/podium.js";
import { replayOf } from "../race/ranking.js";
import { Standings } from "../race/standings.js";
import { Wall } from "../race/wall.js";
import { Connection } from "../room/connection.js";
import { EndedBy } from "../room/ended-by.js";
import { Brand } from "../ui/header.js";
import { Notice } from "../ui/states.js";

const MOST_STANDINGS = 10;

/** @param {RoomProps & {code?: string, invite?: string}} props */
function Screen({ live, view, game, module, code, invite }) {
  const { room } = view;
  const over = room.phase === "finished";
  useTitle(`${game.title} race`);
  if (room.mode !== "race")
    return html`<${Notice} title="This room is not a race" text="The big screen shows races." />`;

  const gathering = html`<div class="screen-lobby">
    ${code && invite && html`<${JoinPanel} room=${room} code=${code} invite=${invite} />`}
    <${Roll} room=${room} />
  </div>`;
  const race = html`<div class="screen-race">
    <div class="screen-boards">
      ${over && html`<${Podium} view=${view} />`}
      <${Wall} view=${view} module=${module} linkOf=${over ? replayOf(room) : undefined} fit />
    </div>
    <${Standings} view=${view} most=${MOST_STANDINGS} />
  </div>`;
  return html`
    <div class="screen-head">
      <${Brand} />
      <h1>${game.title} <small>Round ${room.round}</small></h1>
      ${
        code &&
        room.phase !== "waiting" &&
        !room.locked &&
        html`<p>Join at <b>${joinAddress()}</b> with <b>${spaced(code)}</b></p>`
      }
      ${room.phase === "playing" && html`<${RaceClock} live=${live} room=${room} />`}
    </div>
    <${EndedBy} room=${room} />
    ${{ waiting: gathering, countdown: html`<${Countdown} live=${live} room=${room} />` }[String(room.phase)] ?? race}`;
}

/** @param {PageProps} props */
export default function ScreenPage({ id, params: { code, invite } }) {
  const show = (/** @type {RoomProps} */ room) => html`<${Screen} ...${room} code=${code} invite=${invite} />`;
  return html`<${Connection} id=${id} show=${show} />`;
}
