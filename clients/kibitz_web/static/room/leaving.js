import { html } from "../app/preact.js";
import { ask } from "../ui/ask.js";
import { BusyButton } from "../ui/busy-button.js";
import { leavers } from "./connection.js";
import { isInRound } from "./seating.js";

/** What leaving now would cost, or nothing. @param {Json} room @param {string} seat @param {Json} heir */
function costOfLeaving(room, seat, heir) {
  const sentences = [
    isInRound(room, seat) && (room.mode === "coop" ? "The others play on without you." : "You give up this round."),
    room.seats[seat].points > 0 && "If you join again, your points start from 0.",
    seat === room.host && `${heir.name} becomes the host.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

/** @param {RoomProps} props */
export function Leave({ live, view: { room } }) {
  if (!live.you) return null;
  const { seat } = live.you;
  const hosts = seat === room.host;
  // Seats are numbered as they come, so this is the person who has been here longest.
  const heir = Object.entries(room.seats).find(([other, { bot }]) => other !== seat && !bot)?.[1];
  if (!heir) return hosts && html`<small>You are the only person here. To leave for good, delete the room.</small>`;
  if (hosts && room.hosted) return html`<small>To leave, first make someone else the host, under Players.</small>`;
  const leave = async () => {
    const text = costOfLeaving(room, seat, heir);
    if (text && !(await ask({ title: "Leave the room?", text, yes: "Leave" }))) return;
    leavers.add(live);
    await live.leave().catch((error) => {
      leavers.delete(live);
      throw error;
    });
  };
  return html`<${BusyButton} look="danger" onClick=${leave}>Leave the room<//>`;
}
