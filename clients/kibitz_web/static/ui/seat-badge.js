import { seatName } from "../app/format.js";
import { html } from "../app/preact.js";

/** Each is dark enough for white text, and light enough to show on either theme. */
const COLOURS = ["#1f66d0", "#b4500a", "#8a45c9", "#0b7a7a", "#c2337a", "#5c7310", "#5f6b8c", "#8c6239"];

/** A seat's colour, which is the same on every screen. @param {string} seat */
export const seatColour = (seat) => COLOURS[(Number(seat) - 1) % COLOURS.length];

/**
 * A seat's name in its colour. With `short` it shows the initial alone.
 * @param {{room: Json, seat: string, short?: boolean}} props
 */
export function SeatBadge({ room, seat, short }) {
  const name = seatName(room, seat);
  const style = { background: seatColour(seat) };
  if (!short) return html`<bdi class="seat-badge" style=${style}>${name}</bdi>`;
  // Players who gave no name would all be "P".
  const initial = name.match(/^Player (\d+)$/)?.[1] ?? [...name][0].toUpperCase();
  return html`<span class="seat-badge short" style=${style} role="img" aria-label=${name} title=${name}>
    ${initial}
  </span>`;
}
