import { counted } from "../app/format.js";
import { html } from "../app/preact.js";
import { BusyButton } from "../ui/busy-button.js";
import { NextRound } from "./host.js";
import { isConnected, listed, missingPlayers, ownSeat, playersOf } from "./seating.js";

/** Who has asked, and who or what the round waits for. @param {RoomProps} props */
function progressOf({ live, view: { room }, game }) {
  const own = live.you?.seat;
  const players = playersOf(room).sort(([first], [second]) => Number(second === own) - Number(first === own));
  const asked = players.filter(([, { again }]) => again);
  const awaited = players.filter(([seat, { again, bot }]) => !again && !bot && isConnected(live, seat));
  // A race does without an idle board, but a versus round would wait on their turn.
  const absent = players.filter(([seat, { bot }]) => room.mode === "versus" && !bot && !isConnected(live, seat));
  const names = (/** @type {[string, Json][]} */ seats, /** @type {string} */ you) =>
    listed(seats.map(([seat, { name }]) => (seat === own ? you : name)));
  const missing = missingPlayers(room, game);
  const verb = asked.length === 1 && asked[0][0] !== own ? "wants" : "want";
  const sentences = [
    asked.length > 0 && `${names(asked, "You")} ${verb} to play again.`,
    asked.length > 0 && awaited.length > 0 && `Waiting for ${names(awaited, "you")}.`,
    absent.length > 0 && `${names(absent, "You")} ${absent.length > 1 ? "are" : "is"} not connected.`,
    missing > 0 && `It takes ${counted(missing, "more player")}.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

/** After a round, for a seat that plays. The next starts once everyone who is here has asked. @param {RoomProps} props */
export function Rematch(props) {
  const { live, view } = props;
  const { room } = view;
  const seat = live.you?.seat;
  const asked = Boolean(ownSeat(live, room)?.again);
  return html`<section class="card rematch" aria-label="Next round">
    <p role="status">${progressOf(props)}</p>
    <div class="row">
      <${BusyButton}
        look=${asked ? "" : "primary"}
        data-does=${asked ? "withdraw" : "ask"}
        onClick=${() => live.move({ kind: "room.again", on: !asked })}
      >
        ${asked ? "Take it back" : "Play again"}
      <//>
      ${seat === room.host && room.mode !== "race" && html`<${NextRound} ...${props} title="New round" />`}
    </div>
  </section>`;
}
