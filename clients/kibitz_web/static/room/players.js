import { spaced } from "../app/format.js";
import { linkTo } from "../app/links.js";
import { html, useState } from "../app/preact.js";
import { joinAddress, QrCode } from "../race/joining.js";
import { LinkField } from "../ui/copy.js";
import { DialogButton } from "../ui/dialog.js";
import { Field, Form } from "../ui/fields.js";
import { SeatBadge } from "../ui/seat-badge.js";
import { DangerButton } from "./host.js";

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

/** @param {{live: Room, room: Json, seat: string, close(): void}} props */
function ManageSeat({ live, room, seat, close }) {
  const [name, setName] = useState(room.seats[seat].name);
  const [way, setWay] = useState(/** @type {Json | null} */ (null));
  const relink = async () => {
    const ack = await live.move({ kind: "room.relink", seat });
    if (!ack.private) throw new Error("The connection dropped before the link came. Make another.");
    setWay(ack.private);
  };
  return html`
    <${Form} submit="Rename" onSubmit=${() => live.move({ kind: "room.rename", seat, name }).then(close)}>
      <${Field} label="Name" required maxlength="32" value=${name} onChange=${setName} />
    <//>
    ${
      seat !== room.host &&
      html`<hr />
        ${
          way
            ? html`<${WayBack} room=${room} ...${way} />`
            : html`<${Form}
              submit="Make a link back to this seat"
              look=""
              onSubmit=${relink}
            ><small>For a player who lost their seat. The old device is signed out.</small><//>`
        }
        <hr />
        <${DangerButton}
          title="Remove from the room"
          text="${room.seats[seat].name} loses their seat and their game. Their finished rounds stay in the results."
          yes="Remove them"
          onYes=${() => live.move({ kind: "room.remove", seat })}
        />`
    }`;
}

/** @param {{live: Room, room: Json}} props */
export function Players({ live, room }) {
  const own = live.you?.seat;
  const seats = Object.entries(room.seats);
  const row = (/** @type {[string, Json]} */ [seat, { name, bot, plays }]) => {
    const online = seat === own || live.presence.online?.includes(seat);
    const notes = [seat === own && "you", seat === room.host && "host", bot && "bot", plays === false && "not playing"];
    const manage = (/** @type {() => void} */ close) =>
      html`<${ManageSeat} live=${live} room=${room} seat=${seat} close=${close} />`;
    return html`<li key=${seat}>
      <span class="presence ${online ? "online" : ""}" role="img" aria-label=${online ? "Connected" : "Away"} />
      ${room.mode === "coop" ? html`<${SeatBadge} room=${room} seat=${seat} />` : html`<bdi>${name}</bdi>`}
      <small>${notes.filter(Boolean).join(", ")}</small>
      ${own === room.host && html`<${DialogButton} title="Manage ${name}" icon="more" show=${manage} />`}
    </li>`;
  };
  return html`<section class="card stack">
    <h2>Players <small>${seats.length}</small></h2>
    <ul class="player-list" tabindex=${seats.length > 8 ? 0 : undefined} aria-label="Players">${seats.map(row)}</ul>
  </section>`;
}
