// The parts of a room's page that only a room of several seats has. A solo game never loads them.

import { humanised, seatName } from "../app/format.js";
import { html } from "../app/preact.js";
import { isFinished } from "../kibitz.js";
import { Countdown } from "../race/clocks.js";
import { JoinPanel, Roll } from "../race/joining.js";
import { Podium } from "../race/podium.js";
import { ranked, replayOf, withoutStandings } from "../race/ranking.js";
import { Downloads, Standings, Totals } from "../race/standings.js";
import { PlayingSwitch, StartForm } from "../race/start-form.js";
import { Wall } from "../race/wall.js";
import { AddBot } from "./add-bot.js";
import { EndRound } from "./end-round.js";
import { hostPlays } from "./fairness.js";
import { NextRound, nextRoundNote } from "./host.js";
import { HostName } from "./host-name.js";
import { Players } from "./players.js";
import { Rematch } from "./rematch.js";
import { Roles } from "./roles.js";
import { isUnderWay, ownSeat } from "./seating.js";
import { LiveStage } from "./stage.js";

export { RaceClock } from "../race/clocks.js";
export { lossWarning } from "./fairness.js";
export { Leave } from "./leaving.js";
export { SeatNews } from "./seat-news.js";
export { EndRound };

/** @param {RoomProps} props */
export function OwnPlace({ live, view }) {
  const racers = view.room.mode === "race" && live.board ? ranked(view) : [];
  const own = racers.find(({ seat, placed }) => placed && seat === live.you?.seat);
  return (
    own &&
    html`<span class="badge live"><span class="unseen">Your place: </span>#${own.place} of ${racers.length}</span>`
  );
}

/** A role may have been dealt, and on a phone the players' list is far down. @param {RoomProps} props */
export function OwnRole({ live, view: { room } }) {
  const role = isUnderWay(room) && ownSeat(live, room)?.role;
  return (
    role && html`<span class="badge live own-role"><span class="unseen">Your role: </span>${humanised(role)}</span>`
  );
}

/** @param {{room: Json, seat?: string, text: string, brief?: boolean}} props */
const Welcome = ({ room, seat, text, brief }) => html`<section class="card waiting ${brief ? "brief" : ""}">
  <span class="spinner" />
  <h2>${seat ? html`You're in, <bdi>${seatName(room, seat)}</bdi>` : "Nearly time"}</h2>
  <p>${text}</p>
</section>`;

/** Someone who sat out as the host still does after handing over. @param {{live: Room, room: Json}} props */
function SittingOut({ live, room }) {
  if (live.you?.seat === room.host || ownSeat(live, room)?.plays !== false) return null;
  if (isUnderWay(room)) return html`<p class="warning">You are not playing. You can join in after this round.</p>`;
  return html`<section class="card"><${PlayingSwitch} live=${live} room=${room} /></section>`;
}

/** @param {RoomProps} props */
function Waiting(props) {
  const { live, view } = props;
  const { room } = view;
  const { seat, code, invite } = live.you ?? {};
  const roles = room.roles && html`<${Roles} live=${live} room=${room} />`;
  if (seat === room.host) {
    return html`
      <${StartForm} ...${props} />
      ${roles}
      <${JoinPanel} room=${room} code=${code} invite=${invite} withLink />
      <${HostName} live=${live} room=${room} />`;
  }
  return html`
    <${Welcome} room=${room} seat=${seat} text="Waiting for the host to start." brief=${Boolean(roles)} />
    <${SittingOut} live=${live} room=${room} />
    ${roles || html`<${Roll} room=${room} />`}`;
}

/** Whether this is a host with nothing to play, whose next step goes at the top of the page. @param {RoomProps} props */
function hasHostBar({ live, view: { room } }) {
  if (live.you?.seat !== room.host) return false;
  return room.mode === "race" ? !live.board || isFinished(live.board) : room.phase === "finished" && !hostPlays(room);
}

/** The host's next step, above everything that grows with the number of players. @param {RoomProps} props */
function HostBar(props) {
  const { room } = props.view;
  if (room.phase !== "finished")
    return html`<div class="row race-bar"><${EndRound} live=${props.live} room=${room} /></div>`;
  const note = nextRoundNote(props);
  return html`<div class="row race-bar">
    <${NextRound} ...${props} title="Next round" look=${hostPlays(room) ? "" : "primary"} /><${Downloads} room=${room} />
    ${note && html`<small>${note}</small>`}
  </div>`;
}

/** @param {RoomProps} props */
export function Play(props) {
  const { live, view, game, module } = props;
  const { room } = view;
  const seat = live.you?.seat;
  if (room.phase === "waiting") return html`<${Waiting} ...${props} />`;
  if (room.phase === "countdown") return html`<${Countdown} live=${live} room=${room} />`;
  const race = room.mode === "race";
  const over = room.phase === "finished";
  const own = ownSeat(live, room);
  const plays = own && own.plays !== false;
  const late = plays && (race ? !live.board && seat !== room.host : own.waiting);
  const idle = !live.board || isFinished(live.board);
  return html`
    ${hasHostBar(props) && html`<${HostBar} ...${props} />`}
    <${SittingOut} live=${live} room=${room} />
    ${late && html`<${Welcome} room=${room} seat=${seat} text="You play from the next round." brief=${!race} />`}
    ${over && (race || room.results) && html`<${Podium} view=${view} />`}
    ${
      (live.board || !race) &&
      html`<${LiveStage} ...${props} board=${!race && room.results ? withoutStandings(live.board, game) : live.board} />`
    }
    ${over && plays && hostPlays(room) && html`<${Rematch} ...${props} />`}
    ${over && plays && !late && !hostPlays(room) && html`<p class="masked">The host starts the next round.</p>`}
    ${race && idle && html`<${Wall} view=${view} module=${module} linkOf=${over ? replayOf(room) : undefined} />`}`;
}

/** @param {RoomProps} props */
export function Panels(props) {
  const { live, view } = props;
  const { room } = view;
  const seat = live.you?.seat;
  const race = room.mode === "race";
  const over = room.phase === "finished";
  const hosts = seat === room.host;
  const lobby = room.phase === "waiting";
  const ranks = race ? over || room.phase === "playing" : Boolean(room.results);
  const scored = race || (lobby && Object.values(room.seats).some(({ points }) => points));
  const downloads = (race || hosts) && (over ? !hasHostBar(props) : room.round > 1);
  return html`
    ${ranks && html`<${Standings} view=${view} seat=${seat} most=${over ? Infinity : 10} />`}
    ${downloads && html`<${Downloads} room=${room} />`}
    ${scored && !ranks && room.round > 1 && html`<${Totals} room=${room} seat=${seat} />`}
    ${over && room.roles && seat && hostPlays(room) && html`<${Roles} live=${live} room=${room} />`}
    ${
      (hosts || (!race && !lobby)) &&
      html`<${Players} live=${live} room=${room}>${hosts && !lobby && html`<${AddBot} ...${props} />`}<//>`
    }`;
}
