import { agoText } from "../app/format.js";
import { html, useState } from "../app/preact.js";
import { heldSeats } from "../app/seats.js";
import { site } from "../app/server.js";
import { Icon } from "./icon.js";
import { RoomLink } from "./room-list.js";

const SHOWN_AT_FIRST = 3;

/** @param {Json} seat */
const stateOf = ({ over, progress, at }) => (over ? "Finished" : (progress ?? (at ? "Not started" : "Carry on")));

/**
 * The rooms in which this browser has a seat: those that are unfinished, or else the rest.
 * @param {{title: string, over: boolean}} props
 */
export function OwnGames({ title, over }) {
  const [all, setAll] = useState(false);
  const seats = (site.server.accounts ? [] : heldSeats())
    .filter((seat) => seat.game && Boolean(seat.over) === over)
    .sort((first, second) => Number(!first.progress) - Number(!second.progress));
  if (!seats.length) return null;
  const shown = all ? seats : seats.slice(0, SHOWN_AT_FIRST);
  const link = (/** @type {Json} */ seat) => {
    const kind = seat.daily ? "daily" : seat.challenge ? "challenge" : seat.mode;
    return html`<${RoomLink} key=${seat.room} id=${seat.room} game=${seat.game} mode=${kind} detail=${stateOf(seat)}>
      ${seat.at ? html`<time>${agoText(seat.at)}</time>` : html`<${Icon} name="play" />`}
    <//>`;
  };
  return html`<section class="stack">
    <div class="row apart">
      <h2>${title}</h2>
      ${
        shown.length < seats.length &&
        html`<button class="button small" onClick=${() => setAll(true)}>Show all ${seats.length}</button>`
      }
    </div>
    <ul class="room-list" aria-label=${title}>${shown.map(link)}</ul>
  </section>`;
}
