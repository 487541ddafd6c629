import { html } from "../app/preact.js";
import { DialogButton } from "../ui/dialog.js";
import { Icon } from "../ui/icon.js";
import { SeatBadge } from "../ui/seat-badge.js";
import { ManageSeat } from "./manage-seat.js";
import { isConnected } from "./seating.js";

/** A bot that the server plays has no connection to lose. @param {{bot?: boolean, online: boolean}} props */
export const Presence = ({ bot, online }) =>
  bot
    ? html`<span class="presence bot"><${Icon} name="bolt" /></span>`
    : html`<span class="presence ${online ? "online" : ""}" role="img" aria-label=${online ? "Connected" : "Not connected"} />`;

/** @param {{live: Room, room: Json, children?: Children}} props */
export function Players({ live, room, children }) {
  const own = live.you?.seat;
  const seats = Object.entries(room.seats);
  const row = (/** @type {[string, Json]} */ [seat, { name, bot, plays, role, waiting, away }]) => {
    const notes = [
      seat === own && "you",
      seat === room.host && "host",
      bot && "bot",
      role?.replaceAll("_", " "),
      plays === false && "not playing",
      waiting && "plays next round",
    ];
    const manage = (/** @type {() => void} */ close) =>
      html`<${ManageSeat} live=${live} room=${room} seat=${seat} close=${close} />`;
    return html`<li key=${seat}>
      <${Presence} bot=${bot} online=${!away && isConnected(live, seat)} />
      <div>
        ${room.mode === "coop" ? html`<${SeatBadge} room=${room} seat=${seat} />` : html`<bdi>${name}</bdi>`}
        <small>${notes.filter(Boolean).join(", ")}</small>
      </div>
      ${away && html`<span class="badge live">Away</span>`}
      ${own === room.host && html`<${DialogButton} title="Manage ${name}" icon="more" show=${manage} />`}
    </li>`;
  };
  return html`<section class="card stack">
    <h2>Players <small>${seats.length}</small></h2>
    <ul class="player-list" tabindex=${seats.length > 8 ? 0 : undefined} aria-label="Players">${seats.map(row)}</ul>
    ${children}
  </section>`;
}
