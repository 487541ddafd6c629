// What an invite shows someone who has no seat yet: a form for their name, or why they cannot join.

import { seatName } from "../app/format.js";
import { useLoad } from "../app/hooks.js";
import { html, useState } from "../app/preact.js";
import { inPlainWords } from "../app/refusals.js";
import { joinRoom } from "../app/seats.js";
import { client, gameNamed } from "../app/server.js";
import { Form, NameField } from "../ui/fields.js";
import { Heading, Notice } from "../ui/states.js";
import { hasFreeSeat } from "./seating.js";

/** How often someone who waits at a locked or full room looks again. */
const SHUT_MS = 3000;

const LostSeat = () =>
  html`<small>Lost a seat that you had here? Ask the host for its code, and <a href="#/join">type that</a>.</small>`;

/** @param {{room: Json, invite: string, onJoin(seat?: Seat): void}} props */
export function Invitation({ room: first, invite, onJoin }) {
  const game = gameNamed(first.game);
  const shut = first.mode !== "solo" && (first.locked || !hasFreeSeat(first, game));
  const look = async () => (shut ? (await client.request("GET", `/api/rooms/${first.id}`)).room : first);
  const room = useLoad(look, [], shut ? SHUT_MS : 0).value ?? first;
  const [full, setFull] = useState(room.mode === "solo" ? "It is a game for one." : "");
  const join = () =>
    joinRoom(room.id, invite).then(onJoin, (error) =>
      error.code === "room_full" ? setFull(inPlainWords(error)) : Promise.reject(error),
    );
  const watch = html`<button type="button" class="button" onClick=${() => onJoin()}>Just watch</button>`;
  const refusal = (/** @type {string} */ title, /** @type {string} */ text) =>
    html`<${Notice} title=${title} text=${text} footnote=${room.mode !== "solo" && html`<${LostSeat} />`}>${watch}<//>`;
  if (room.locked) return refusal("This room is locked", "Ask the host to unlock it. This page will notice.");
  if (full || !hasFreeSeat(room, game))
    return refusal("This room is full", full || "If someone leaves, this page will notice.");
  return html`<div class="narrow">
    <${Heading} title="Join ${game.title}">
      <bdi>${seatName(room, room.host)}</bdi> has invited you to ${room.mode === "race" ? "race" : "play"}.
    <//>
    <div class="card"><${Form} submit="Join" onSubmit=${join} beside=${watch}><${NameField} /><//></div>
    <${LostSeat} />
  </div>`;
}
