import { recordDaily } from "../app/dailies.js";
import { dayText, modeText, seatName } from "../app/format.js";
import { useTitle } from "../app/hooks.js";
import { html, useLayoutEffect, useMemo } from "../app/preact.js";
import { heldSeat, holdSeat } from "../app/seats.js";
import { isFinished } from "../kibitz.js";
import { Countdown, RaceClock } from "../race/clocks.js";
import { JoinPanel, Roll } from "../race/joining.js";
import { ranked } from "../race/ranking.js";
import { Podium, replayOf, Standings } from "../race/standings.js";
import { Wall } from "../race/wall.js";
import { withdrawQuestion } from "../ui/ask.js";
import { Viewers } from "../ui/room-list.js";
import { HostPanel, StartForm } from "./host.js";
import { HowToPlayButton } from "./how-to-play.js";
import { Afterwards, Sharing } from "./panels.js";
import { Players } from "./players.js";
import { LiveStage } from "./stage.js";

/**
 * Keeps this browser's notes on the room up to date, before anything that shows them is drawn.
 * @param {Room} live @param {Json} room @param {Seat} [held]
 */
function useNotes(live, room, held) {
  const fields = live.board?.fields;
  useMemo(() => {
    if (!held) return;
    holdSeat({ ...heldSeat(room.id), ...held, game: room.game, mode: room.mode, over: room.phase === "finished" });
    if (room.daily && fields) recordDaily(room, fields);
  }, [room.phase, fields?.status]);
}

/** @param {RoomProps & {onTv?: boolean}} props */
function RoomHead(props) {
  const { live, view, game, onTv } = props;
  const { room } = view;
  const kind = room.daily ? `Daily · ${dayText(room.daily)}` : room.challenge ? "Challenge" : modeText(room.mode);
  const timed = room.phase === "playing" && (room.mode === "race" || room.ends_at);
  const racers = room.mode === "race" && live.board ? ranked(view) : [];
  const own = racers.find(({ seat, placed }) => placed && seat === live.you?.seat);
  return html`<div class="room-head">
    <h1>${game.title}</h1>
    ${!live.you && html`<span class="badge live"><span class="live-dot" />${onTv ? "On TV" : "Watching"}</span>`}
    <span class="badge ${own ? "wide-only" : ""}">${kind}${room.round > 1 && ` · round ${room.round}`}</span>
    ${
      own &&
      html`<span class="badge live"><span class="unseen">Your place: </span>#${own.place} of ${racers.length}</span>`
    }
    ${!live.you && room.mode === "solo" && html`<bdi class="players">${seatName(room, room.host)}</bdi>`}
    <span class="last" data-testid="viewers"><${Viewers} count=${live.presence.viewers} /></span>
    ${timed && html`<${RaceClock} live=${live} room=${room} />`}
    <${HowToPlayButton} ...${props} />
  </div>`;
}

/** @param {RoomProps} props */
function Waiting(props) {
  const { live, view } = props;
  const { room } = view;
  const { seat, code, invite } = live.you ?? {};
  if (seat === room.host) {
    return html`<${JoinPanel} room=${room} code=${code} invite=${invite} withLink /><${StartForm} ...${props} />`;
  }
  return html`<section class="card waiting">
      <span class="spinner" />
      <h2>${seat ? html`You're in, <bdi>${seatName(room, seat)}</bdi>` : "Nearly time"}</h2>
      <p>Waiting for the host to start.</p>
    </section>
    <${Roll} room=${room} />`;
}

/** @param {RoomProps} props */
function Play(props) {
  const { live, view, module } = props;
  const { room } = view;
  if (room.phase === "waiting") return html`<${Waiting} ...${props} />`;
  if (room.phase === "countdown") return html`<${Countdown} live=${live} room=${room} />`;
  if (room.mode !== "race") return html`<${LiveStage} ...${props} />`;
  const over = room.phase === "finished";
  return html`
    ${over && html`<${Podium} view=${view} />`}
    ${live.board && html`<${LiveStage} ...${props} />`}
    ${
      (!live.board || isFinished(live.board)) &&
      html`<${Wall}
      view=${view}
      module=${module}
      linkOf=${over ? replayOf(room) : undefined}
    />`
    }`;
}

/** @param {RoomProps & {held?: Seat, onTv?: boolean, children?: Children}} props */
export function RoomPage(props) {
  const { live, view, game, held } = props;
  const { room } = view;
  const hosts = live.you?.seat === room.host;
  const racing = room.mode === "race" && ["playing", "finished"].includes(room.phase);
  const listsPlayers = room.mode !== "solo" && (hosts || (room.mode !== "race" && room.phase !== "waiting"));
  useTitle(game.title);
  useNotes(live, room, held);
  // Whoever scrolled down to a button must not miss the start.
  useLayoutEffect(() => {
    if (room.phase !== "finished") scrollTo(0, 0);
    withdrawQuestion();
  }, [room.round, room.phase]);
  return html`
    <${RoomHead} ...${props} />
    <div class="room">
      <div class="room-main"><${Play} ...${props} /></div>
      <div class="room-side">
        ${room.phase === "finished" && html`<${Afterwards} ...${props} />`}
        ${
          racing &&
          html`<${Standings} view=${view} seat=${live.you?.seat} most=${room.phase === "finished" ? Infinity : 10} />`
        }
        ${listsPlayers && html`<${Players} live=${live} room=${room} />`}
        <${Sharing} ...${props} />
        ${hosts && html`<${HostPanel} ...${props} />`}
        ${props.children}
      </div>
    </div>`;
}
