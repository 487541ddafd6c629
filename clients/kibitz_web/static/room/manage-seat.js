// What the host can do to one seat.

import { spaced } from "../app/format.js";
import { linkTo } from "../app/links.js";
import { html, useState } from "../app/preact.js";
import { joinAddress, QrCode } from "../race/joining.js";
import { LinkField } from "../ui/copy.js";
import { Field, Form } from "../ui/fields.js";
import { bindsHost, lossWarning } from "./fairness.js";
import { DangerButton } from "./host.js";
import { isConnected, isInRound, isUnderWay } from "./seating.js";

/** @typedef {{live: Room, room: Json, seat: string}} SeatProps */

/** @param {{room: Json, seat: string, token: string, code: string}} props */
function WayBack({ room, seat, token, code }) {
  const link = linkTo(`room/${room.id}`, { seat, token });
  return html`<div class="join-panel way-back">
      <div>
        <p>Go to <b>${joinAddress()}</b> and enter</p>
        <p class="code" data-testid="seat-code">${spaced(code)}</p>
        <small>It works for 15 minutes.</small>
      </div>
      <${QrCode} text=${link} of="seat link" />
    </div>
    <${LinkField} label="Seat link" link=${link} hint="Whoever uses one of these takes the seat, with its points." />`;
}

/** @param {SeatProps} props */
function Relink({ live, room, seat }) {
  const [way, setWay] = useState(/** @type {Json | null} */ (null));
  const relink = async () => {
    const ack = await live.move({ kind: "room.relink", seat });
    if (!ack.private) throw new Error("The connection dropped before the link came. Make another.");
    setWay(ack.private);
  };
  if (way) return html`<${WayBack} room=${room} ...${way} />`;
  if (bindsHost(room) && isUnderWay(room) && (room.mode === "race" || live.view?.boards.private)) {
    return html`<small>
      You can make a link back to this seat after the round. You are playing, and it would show you what they see.
    </small>`;
  }
  if (bindsHost(room) && isUnderWay(room) && room.mode === "versus" && isConnected(live, seat))
    return html`<small>If they lose their seat, you can make a link back to it here. Now they are connected.</small>`;
  return html`<${Form} submit="Make a link back to this seat" look="" onSubmit=${relink}>
    <small>For a player who lost their seat. The old device is signed out.</small>
  <//>`;
}

/** @param {SeatProps} props */
function HandOver({ live, room, seat }) {
  if (bindsHost(room) && isUnderWay(room) && !isInRound(room, seat))
    return html`<small>They are not in this round, so you can make them the host once it is over.</small>`;
  const stops = room.hosted ? " The host of this game does not play, so they stop playing." : "";
  return html`<${DangerButton}
    title="Make them the host"
    look=""
    text="${room.seats[seat].name} gets the host's controls and the invite, and you lose them.${stops}"
    yes="Hand over"
    onYes=${() => live.move({ kind: "room.hand_over", seat })}
  />`;
}

/** @param {SeatProps} props */
function Remove({ live, room, seat }) {
  const { name, bot } = room.seats[seat];
  const loss = isInRound(room, seat) ? lossWarning(room) : "";
  // The server looks again when it is asked, and they may be back by then.
  const ifBack = loss && " They are not connected. If they are back before you answer, you lose the round.";
  const effect = bot
    ? `${name} stops playing. Its finished rounds stay in the results.`
    : `${name} loses their seat and their game. Their finished rounds stay in the results.`;
  return html`<${DangerButton}
    title="Remove from the room"
    text=${effect + (bot || isConnected(live, seat) ? loss : ifBack)}
    yes=${bot ? "Remove it" : "Remove them"}
    onYes=${() => live.move({ kind: "room.remove", seat })}
  />`;
}

/** @param {SeatProps & {close(): void}} props */
export function ManageSeat({ close, ...props }) {
  const { live, room, seat } = props;
  const [name, setName] = useState(room.seats[seat].name);
  const guest = seat !== room.host;
  return html`
    <${Form} submit="Rename" onSubmit=${() => live.move({ kind: "room.rename", seat, name }).then(close)}>
      <${Field} label="Name" required maxlength="32" value=${name} onChange=${setName} />
    <//>
    ${guest && html`<hr />`}
    ${guest && !room.seats[seat].bot && html`<${Relink} ...${props} /><hr /><${HandOver} ...${props} />`}
    ${guest && html`<${Remove} ...${props} />`}`;
}
