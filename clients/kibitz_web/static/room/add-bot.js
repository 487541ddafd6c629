import { humanised } from "../app/format.js";
import { html } from "../app/preact.js";
import { BusyButton } from "../ui/busy-button.js";
import { DialogButton } from "../ui/dialog.js";
import { hasFreeSeat, isFull } from "./seating.js";

/** Only the server knows whether a game has a menu for a bot to pick from, so it may refuse. @param {RoomProps} props */
export function AddBot({ live, view: { room }, game }) {
  if (!hasFreeSeat(room, game)) return null;
  const add = (/** @type {string | undefined} */ role) => live.move({ kind: "room.add_bot", role });
  const { roles } = room;
  if (!roles) return html`<${BusyButton} onClick=${() => add(undefined)}>Add a bot<//>`;
  const show = (/** @type {() => void} */ close) => {
    // A refusal is a toast, which an open dialog would cover.
    const choice = (/** @type {string} */ label, /** @type {string | undefined} */ role) =>
      html`<${BusyButton} key=${role} onClick=${() => add(role).finally(close)}>${label}<//>`;
    const free = roles.filter((role) => !isFull(room, role));
    return [...free.map(({ name }) => choice(humanised(name), name)), choice("Any role", undefined)];
  };
  return html`<${DialogButton} title="Add a bot" show=${show} />`;
}
