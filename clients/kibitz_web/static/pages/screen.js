// The big screen: a spectator's view of a room, for a projector. The host's link brings the code and the invite.

import { seatName, spaced } from "../app/format.js";
import { useLoad, useTitle } from "../app/hooks.js";
import { linkTo } from "../app/links.js";
import { html } from "../app/preact.js";
import { Countdown, RaceClock } from "../race/clocks.js";
import { JoinPanel, joinAddress, QrCode, Roll } from "../race/joining.js";
import { Podium } from "../race/podium.js";
import { ranked, replayOf, withoutStandings } from "../race/ranking.js";
import { Standings } from "../race/standings.js";
import { Wall } from "../race/wall.js";
import { Connection, loadCompanyStyles } from "../room/connection.js";
import { EndedBy } from "../room/ended-by.js";
import { Players } from "../room/players.js";
import { Roles } from "../room/roles.js";
import { hasFreeSeat, listed } from "../room/seating.js";
import { LiveStage } from "../room/stage.js";
import { Outcome } from "../ui/figures.js";
import { Fitted } from "../ui/fitted.js";
import { Brand } from "../ui/header.js";
import { Behind } from "../ui/room-list.js";

/** @typedef {RoomProps & {code?: string, invite?: string}} ScreenProps */

const MOST_STANDINGS = 10;
const MOST_STANDINGS_ABOVE_A_CODE = 8;

/** @param {ScreenProps} props */
const Lobby = ({ live, view: { room }, code, invite }) => html`<div class="screen-lobby">
  ${code && invite && html`<${JoinPanel} room=${room} code=${code} invite=${invite} />`}
  ${room.roles ? html`<${Roles} live=${live} room=${room} />` : html`<${Roll} room=${room} />`}
</div>`;

/** @param {ScreenProps} props */
function Race({ view, module }) {
  const over = view.room.phase === "finished";
  return html`<div class="screen-play">
    <div class="screen-boards">
      ${over && html`<${Podium} view=${view} />`}
      <${Wall} view=${view} module=${module} linkOf=${over ? replayOf(view.room) : undefined} fit />
    </div>
    <${Standings} view=${view} most=${MOST_STANDINGS} />
  </div>`;
}

/** @param {{room: Json, winners: string[]}} props */
function Winners({ room, winners }) {
  const names = winners.map((seat) => seatName(room, seat));
  const title = names.length ? `${listed(names, 6)} ${names.length > 1 ? "win" : "wins"}` : "A draw";
  return html`<${Outcome} title=${title} won=${names.length > 0} />`;
}

/** A room of one board. @param {ScreenProps} props */
function Table(props) {
  const { live, view, game, invite } = props;
  const { room } = view;
  const over = room.phase === "finished";
  const ranks = room.mode === "versus" && ranked(view).length > 0;
  const invites = invite && !room.locked && hasFreeSeat(room, game);
  // The generic view names the winners itself. A game's own may not.
  const winners = over && !ranks && game.view && live.board?.fields.winners;
  const most = invites ? MOST_STANDINGS_ABOVE_A_CODE : MOST_STANDINGS;
  return html`<div class="screen-play">
    <div class="screen-boards screen-table">
      ${over && ranks && html`<${Podium} view=${view} />`}
      ${winners && html`<${Winners} room=${room} winners=${winners} />`}
      <${Fitted}><${LiveStage} ...${props} board=${ranks ? withoutStandings(live.board, game) : live.board} /><//>
    </div>
    <div class="screen-side">
      ${ranks ? html`<${Standings} view=${view} most=${most} />` : html`<${Players} live=${live} room=${room} />`}
      ${
        invites &&
        html`<div class="row"><${QrCode} text=${linkTo(`room/${room.id}`, { invite })} of="invite link" /><b>Scan to join</b></div>`
      }
    </div>
  </div>`;
}

/** @param {ScreenProps} props */
function Screen(props) {
  const { live, view, game, code } = props;
  const { room } = view;
  const race = room.mode === "race";
  useTitle(race ? `${game.title} race` : game.title);
  const Body =
    { waiting: Lobby, countdown: Countdown }[String(room.phase)] ?? props.company?.Screen ?? (race ? Race : Table);
  return html`
    <div class="screen-head">
      <${Brand} />
      <h1>${game.title} <small>Round ${room.round}</small></h1>
      <${Behind} ms=${room.delay_ms} />
      ${
        code &&
        room.mode !== "crowd" &&
        room.phase !== "waiting" &&
        !room.locked &&
        hasFreeSeat(room, game) &&
        html`<p>Join at <b>${joinAddress()}</b> with <b>${spaced(code)}</b></p>`
      }
      ${room.phase === "playing" && (race || room.ends_at) && html`<${RaceClock} live=${live} room=${room} />`}
    </div>
    <${EndedBy} room=${room} />
    ${!room.absent && html`<${Body} ...${props} room=${room} />`}`;
}

/** @param {PageProps} props */
export default function ScreenPage({ id, params: { code, invite, chat } }) {
  // A solo room would not load them by itself.
  useLoad(loadCompanyStyles, []);
  const shown = useLoad(async () => chat === "1" && import("../chat/read-only.js"), [chat]).value;
  const show = (/** @type {RoomProps} */ room) => html`<${Screen} ...${room} code=${code} invite=${invite} />
    ${shown && html`<${shown.ReadOnlyChat} ...${room} />`}`;
  return html`<${Connection} id=${id} show=${show} />`;
}
