// Stands in for room/company.js in a matched room, which has no host, no invite and no code.

import { html } from "../app/preact.js";
import { href, redirect } from "../app/router.js";
import { isFinished } from "../kibitz.js";
import { Countdown } from "../race/clocks.js";
import { replayOf, withoutStandings } from "../race/ranking.js";
import { Standings } from "../race/standings.js";
import { Wall } from "../race/wall.js";
import { leavers } from "../room/connection.js";
import { isInRound, ownSeat } from "../room/seating.js";
import { LiveStage, wasDealt } from "../room/stage.js";
import { ask } from "../ui/ask.js";
import { BusyButton } from "../ui/busy-button.js";
import { Notice } from "../ui/states.js";
import { Arrival, CalledOff } from "./arrival.js";
import { Meanwhile, NextRound } from "./next-round.js";
import { Result } from "./result.js";
import { AwayClock, Rivals } from "./rivals.js";

export { EndRound, lossWarning, OwnPlace, OwnRole, RaceClock, SeatNews } from "../room/company.js";

/** Why a seat has nothing to play in a round that goes on, if that is so. @param {Room} live @param {Json} room */
function whyIdle(live, room) {
  const own = ownSeat(live, room);
  if (!own || room.phase !== "playing") return "";
  if (own.plays === false) return "This rematch began without you. You can ask for the next.";
  if (own.waiting) return "You were away too long, which counts as last place. The others play on.";
  const hasFinished = room.mode === "race" && isFinished(live.board);
  return hasFinished ? "The race goes on until everyone has finished. Your result stands if you go." : "";
}

/** @param {RoomProps} props */
export function Play(props) {
  const { live, view, game, module } = props;
  const { room } = view;
  if (room.ended_by === "no_show") return html`<${CalledOff} ...${props} />`;
  if (room.phase === "waiting") return html`<${Arrival} ...${props} />`;
  if (room.phase === "countdown") return html`<${Countdown} live=${live} room=${room} />`;
  const race = room.mode === "race";
  const over = room.phase === "finished";
  const dealt = Object.values(view.boards).some((board) => wasDealt(room, board));
  const board = !race && room.results ? withoutStandings(live.board, game) : live.board;
  const idle = whyIdle(live, room);
  return html`
    <${AwayClock} live=${live} room=${room} />
    ${over && html`<${Result} key=${room.round} ...${props} />`}
    ${dealt && board && html`<${LiveStage} ...${props} board=${board} />`}
    ${over && live.you && html`<${NextRound} ...${props} />`}
    ${idle && html`<${Meanwhile} ...${props} text=${idle} />`}
    ${
      race &&
      dealt &&
      (!board || isFinished(board)) &&
      html`<${Wall} view=${view} module=${module} linkOf=${over ? replayOf(room) : undefined} />`
    }`;
}

/** @param {RoomProps} props */
export function Panels({ live, view }) {
  const { room } = view;
  const ranks = room.phase === "playing" ? room.mode === "race" : room.results && room.round > 1;
  return html`
    ${ranks && html`<${Standings} view=${view} seat=${live.you?.seat} most=${10} />`}
    <${Rivals} live=${live} room=${room} />`;
}

/** Only where leaving changes something. After a round, people just go. @param {RoomProps} props */
export function Leave({ live, view: { room } }) {
  const early = room.phase === "waiting";
  if (!live.you || !ownSeat(live, room) || whyIdle(live, room) || !(early || isInRound(room, live.you.seat)))
    return null;
  const leave = async () => {
    const text = `Leaving is last place${room.rated ? ", and it counts towards your rating" : ""}.`;
    if (!early && !(await ask({ title: "Leave the match?", text, yes: "Leave" }))) return;
    leavers.add(live);
    await live.leave().catch((error) => {
      leavers.delete(live);
      throw error;
    });
    if (early) redirect("#/");
  };
  return html`<${BusyButton} look="danger" onClick=${leave}>${early ? "Cancel" : "Leave the match"}<//>`;
}

/** @param {{game: Json, onWatch(): void}} props */
export const Left = ({ game, onWatch }) => html`<${Notice} title="You left the match">
  ${game.match && html`<a class="button primary" href=${href(`match/${game.name}`)}>New stranger</a>`}
  <button class="button" onClick=${onWatch}>See the result</button>
<//>`;
