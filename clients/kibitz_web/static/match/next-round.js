// What a player can do once their part in a round is over: a rematch, or a new stranger.

import { html } from "../app/preact.js";
import { isConnected, listed, ownSeat } from "../room/seating.js";
import { BusyButton } from "../ui/busy-button.js";
import { NewStranger } from "./new-stranger.js";

/** @param {[string, Json][]} seats */
const names = (seats) => listed(seats.map(([, { name }]) => name));

/** Whether enough players are here for a rematch, and who has asked for one. @param {RoomProps} props */
function prospectOf({ live, view: { room }, game }) {
  const others = Object.entries(room.seats).filter(([seat]) => seat !== live.you?.seat);
  // Who is connected is not known for a moment after the room opens.
  const here = others.filter(([seat, { bot }]) => bot || !live.presence.online || isConnected(live, seat));
  const gone = others.filter((other) => !here.includes(other));
  if (here.length + 1 < Math.max(2, room.mode === "versus" ? game.min_seats : 0)) {
    const who = gone.length ? names(gone) : "Your rival";
    return { possible: false, text: `${who} ${gone.length > 1 ? "have" : "has"} gone, so there is no rematch.` };
  }
  const asked = here.filter(([, { again }]) => again);
  const awaited = here.filter(([, { again, bot }]) => !again && !bot);
  const sentences = [
    asked.length > 0 && `${names(asked)} ${asked.length > 1 ? "want" : "wants"} a rematch.`,
    ownSeat(live, room)?.again && awaited.length > 0 && `You asked for a rematch. Waiting for ${names(awaited)}.`,
  ];
  return { possible: true, text: sentences.filter(Boolean).join(" ") };
}

/** @param {RoomProps} props */
export function NextRound(props) {
  const { live, view } = props;
  const asked = Boolean(ownSeat(live, view.room)?.again);
  const { possible, text } = prospectOf(props);
  return html`<section class="card rematch" aria-label="Next round">
    <p role="status">${text}</p>
    <div class="row">
      ${
        possible &&
        html`<${BusyButton}
          look=${asked ? "" : "primary"}
          data-does=${asked ? "withdraw" : "ask"}
          onClick=${() => live.again(!asked)}
        >${asked ? "Take it back" : "Rematch"}<//>`
      }
      <${NewStranger} ...${props} look=${possible ? "" : "primary"} />
    </div>
  </section>`;
}

/** For someone who has nothing more to play while the round goes on. @param {RoomProps & {text: string}} props */
export const Meanwhile = ({ text, ...props }) => html`<section class="card rematch" aria-label="Next round">
  <p role="status">${text}</p>
  <div class="row"><${NewStranger} ...${props} /></div>
</section>`;
