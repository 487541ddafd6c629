// The parts of a room's page that only a room of several seats has. A solo game never loads them.

import { seatName } from "../app/format.js";
import { html } from "../app/preact.js";
import { isFinished } from "../kibitz.js";
import { Countdown } from "../race/clocks.js";
import { JoinPanel, Roll } from "../race/joining.js";
import { Podium } from "../race/podium.js";
import { ranked, replayOf } from "../race/ranking.js";
import { Downloads, Standings, Totals } from "../race/standings.js";
import { StartForm } from "../race/start-form.js";
import { Wall } from "../race/wall.js";
import { EndRound, NextRound, nextRoundNote } from "./host.js";
import { Players } from "./players.js";
import { LiveStage } from "./stage.js";

export { RaceClock } from "../race/clocks.js";

/** @param {RoomProps} props */
export function OwnPlace({ live, view }) {
  const racers = view.room.mode === "race" && live.board ? ranked(view) : [];
  const own = racers.find(({ seat, placed }) => placed && seat === live.you?.seat);
  return (
    own &&
    html`<span class="badge live"><span class="unseen">Your place: </span>#${own.place} of ${racers.length}</span>`
  );
}

/** @param {{room: Json, seat?: string, text: string}} props */
const Welcome = ({ room, seat, text }) => html`<section class="card waiting">
  <span class="spinner" />
  <h2>${seat ? html`You're in, <bdi>${seatName(room, seat)}</bdi>` : "Nearly time"}</h2>
  <p>${text}</p>
</section>`;

/** @param {RoomProps} props */
function Waiting(props) {
  const { room } = props.view;
  const { seat, code, invite } = props.live.you ?? {};
  if (seat === room.host) {
    return html`<${StartForm} ...${props} /><${JoinPanel} room=${room} code=${code} invite=${invite} withLink />`;
  }
  return html`<${Welcome} room=${room} seat=${seat} text="Waiting for the host to start." /><${Roll} room=${room} />`;
}

/** The host's next step in a race, above everything that grows with the number of players. @param {RoomProps} props */
function RaceBar(props) {
  const { room } = props.view;
  if (room.phase !== "finished") return html`<div class="row race-bar"><${EndRound} live=${props.live} /></div>`;
  const note = nextRoundNote(props);
  return html`<div class="row race-bar">
    <${NextRound} ...${props} title="Next round" look="primary" /><${Downloads} room=${room} />
    ${note && html`<small>${note}</small>`}
  </div>`;
}

/** @param {RoomProps} props */
export function Play(props) {
  const { live, view, module } = props;
  const { room } = view;
  const seat = live.you?.seat;
  if (room.phase === "waiting") return html`<${Waiting} ...${props} />`;
  if (room.phase === "countdown") return html`<${Countdown} live=${live} room=${room} />`;
  if (room.mode !== "race") return html`<${LiveStage} ...${props} />`;
  const over = room.phase === "finished";
  const idle = !live.board || isFinished(live.board);
  const late = seat && seat !== room.host && !live.board;
  return html`
    ${seat === room.host && idle && html`<${RaceBar} ...${props} />`}
    ${late && html`<${Welcome} room=${room} seat=${seat} text="You play from the next round." />`}
    ${over && html`<${Podium} view=${view} />`}
    ${live.board && html`<${LiveStage} ...${props} />`}
    ${idle && html`<${Wall} view=${view} module=${module} linkOf=${over ? replayOf(room) : undefined} />`}`;
}

/** @param {RoomProps} props */
export function Panels({ live, view }) {
  const { room } = view;
  const seat = live.you?.seat;
  const race = room.mode === "race";
  const over = room.phase === "finished";
  const racing = race && (over || room.phase === "playing");
  const hosts = seat === room.host;
  return html`
    ${racing && html`<${Standings} view=${view} seat=${seat} most=${over ? Infinity : 10} />`}
    ${race && (over ? !hosts : room.round > 1) && html`<${Downloads} room=${room} />`}
    ${race && !racing && room.round > 1 && html`<${Totals} room=${room} seat=${seat} />`}
    ${(hosts || (!race && room.phase !== "waiting")) && html`<${Players} live=${live} room=${room} />`}`;
}
