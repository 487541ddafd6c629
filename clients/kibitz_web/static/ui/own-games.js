import { agoText } from "../app/format.js";
import { useLoad } from "../app/hooks.js";
import { isPast, loadOwnRooms, withHeldSeats } from "../app/own-rooms.js";
import { html, useState } from "../app/preact.js";
import { Icon } from "./icon.js";
import { RoomLink } from "./room-list.js";

const SHOWN_AT_FIRST = 3;

/** @param {Json} seat */
export const kindOf = ({ daily, challenge, matched, mode }) =>
  daily ? "daily" : challenge ? "challenge" : matched ? "match" : mode;

/** Games that are under way come before those that have not started. @param {Json[]} seats */
export const unfinished = (seats) =>
  seats.filter((seat) => !seat.over).sort((first, second) => Number(!first.progress) - Number(!second.progress));

/** @param {{seats: Json[]}} props */
export const UnfinishedList = ({ seats }) => html`<ul class="room-list" aria-label="Carry on">
  ${seats.map(
    (seat) => html`<${RoomLink}
      key=${seat.room}
      id=${seat.room}
      game=${seat.game}
      mode=${kindOf(seat)}
      detail=${seat.progress ?? (seat.at ? "Not started" : "Carry on")}
    >
      ${seat.at ? html`<time>${agoText(seat.at)}</time>` : html`<${Icon} name="play" />`}
    <//>`,
  )}
</ul>`;

/** The first few of the player's unfinished games. */
export function CarryOn() {
  const [all, setAll] = useState(false);
  const { value } = useLoad(loadOwnRooms, []);
  const seats = unfinished(withHeldSeats(value?.rooms));
  if (!seats.length) return null;
  const shown = all ? seats : seats.slice(0, SHOWN_AT_FIRST);
  const more = value?.cursor && !value.rooms.some(isPast);
  return html`<section class="stack">
    <div class="row apart">
      <h2>Carry on</h2>
      ${
        more
          ? html`<a class="button small" href="#/me">Show all</a>`
          : shown.length < seats.length &&
            html`<button class="button small" onClick=${() => setAll(true)}>Show all ${seats.length}</button>`
      }
    </div>
    <${UnfinishedList} seats=${shown} />
  </section>`;
}
