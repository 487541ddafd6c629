import { dayText, modeText, seatName } from "../app/format.js";
import { useLoad, useTitle } from "../app/hooks.js";
import { html, useLayoutEffect } from "../app/preact.js";
import { site } from "../app/server.js";
import { withdrawQuestion } from "../ui/ask.js";
import { Behind, Viewers } from "../ui/room-list.js";
import { Afterwards } from "./afterwards.js";
import { EndedBy } from "./ended-by.js";
import { HostPanel } from "./host.js";
import { HowToPlayButton } from "./how-to-play.js";
import { useNotes } from "./notes.js";
import { Rounds, Sharing } from "./panels.js";
import { LiveStage, useAnalysis } from "./stage.js";

/** @param {RoomProps & {onTv?: boolean, chatButton?: Children}} props */
function RoomHead(props) {
  const { live, view, game, company, onTv } = props;
  const { room } = view;
  const kind = room.daily ? `Daily · ${dayText(room.daily)}` : room.challenge ? "Challenge" : modeText(room.mode);
  const timed = room.phase === "playing" && (room.mode === "race" || room.ends_at);
  return html`<div class="room-head">
    <h1>${game.title}</h1>
    ${!live.you && (onTv || room.mode !== "crowd") && html`<span class="badge live"><span class="live-dot" />${onTv ? "On TV" : "Watching"}</span>`}
    ${!live.you && html`<${Behind} ms=${room.delay_ms} />`}
    <span class="badge wide-only">${kind}${room.round > 1 && ` · round ${room.round}`}</span>
    ${room.unranked && html`<span class="badge">Unranked</span>`}
    ${live.you && room.public && html`<span class="badge live ${timed ? "wide-only" : ""}">Public</span>`}
    ${company && html`<${company.OwnPlace} ...${props} /><${company.OwnRole} ...${props} />`}
    ${!live.you && room.mode === "solo" && html`<bdi class="players">${seatName(room, room.host)}</bdi>`}
    <span class="last" data-testid="viewers" data-count=${live.presence.viewers}><${Viewers} count=${live.presence.viewers} /></span>
    ${company && timed && html`<${company.RaceClock} live=${live} room=${room} />`}
    <${HowToPlayButton} ...${props} />
    ${props.chatButton}
  </div>`;
}

/** @param {RoomProps & {held?: Seat, onTv?: boolean, showsChat?: boolean, children?: Children}} props */
export function RoomPage(props) {
  const { live, view, game, company, onTv, showsChat = !onTv } = props;
  const { room } = view;
  const hosts = live.you?.seat === room.host;
  // Someone who waited in another tab sees only its title.
  useTitle(room.matched && live.you && room.phase !== "finished" ? `Match on: ${game.title}` : game.title);
  const analysis = useAnalysis(props);
  useNotes(props);
  const chats = room.chat && site.server.chat && showsChat;
  const isAhead = live.you && room.delay_ms;
  const needsParts = Boolean(chats || isAhead);
  const parts = useLoad(async () => (needsParts ? import("../chat/parts.js") : null), [needsParts]).value;
  useLayoutEffect(() => {
    // Whoever scrolled down to a button must not miss the start, nor a race's host the next step.
    if (room.phase !== "finished" || room.mode === "race" || room.matched) scrollTo(0, 0);
  }, [room.round, room.phase]);
  useLayoutEffect(withdrawQuestion, [room.round, room.phase, room.host]);
  return html`
    <${RoomHead} chatButton=${chats && parts && !onTv && html`<${parts.ChatButton} ...${props} />`} ...${props} />
    ${company && html`<${company.SeatNews} ...${props} />`}
    ${!room.matched && html`<${EndedBy} room=${room} />`}
    <div class="room ${live.you ? "seated" : ""}">
      <div class="room-main"><${company?.Play ?? LiveStage} ...${props} /></div>
      <div class="room-side">
        ${analysis && html`<${analysis.Panel} ...${props} />`}
        ${room.unranked && (room.daily || room.challenge) && html`<p class="warning">This attempt is not ranked. Only a player's first one counts.</p>`}
        ${room.phase === "finished" && !room.absent && html`<${(isAhead && parts?.AfterDelay) || Afterwards} ...${props} />`}
        ${company && html`<${company.Panels} ...${props} />`}
        ${chats && parts && html`<${onTv ? parts.ReadOnlyChat : parts.Chat} ...${props} />`}
        ${!room.absent && html`<${company?.Sharing ?? Sharing} ...${props} />`}
        ${room.round > 1 && html`<${Rounds} room=${room} />`}
        ${hosts && html`<${HostPanel} ...${props} />`}
        ${company && !hosts && html`<${company.Leave} ...${props} />`}
        ${props.children}
      </div>
    </div>`;
}
