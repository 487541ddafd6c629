import { html } from "../app/preact.js";
import { go, href } from "../app/router.js";
import { ownSeat } from "../room/seating.js";
import { BusyButton } from "../ui/busy-button.js";

/** @param {RoomProps & {look?: string}} props */
export function NewStranger({ live, view: { room }, game, look }) {
  const queueAgain = async () => {
    // A rematch that is still asked for could start without this player.
    if (ownSeat(live, room)?.again && live.state === "open") await live.again(false).catch(() => {});
    go(href(`match/${game.name}`));
  };
  return game.match && html`<${BusyButton} look=${look} onClick=${queueAgain}>New stranger<//>`;
}
