import { spanText } from "../app/format.js";
import { useLoad } from "../app/hooks.js";
import { html, useRef } from "../app/preact.js";
import { client } from "../app/server.js";
import { Afterwards } from "../room/afterwards.js";

const ASK_EVERY_MS = 3000;

/** The end of a delayed round, for a seat. Its replay, results and statistics come only once spectators have seen it. @param {RoomProps} props */
export function AfterDelay(props) {
  const { id, round, delay_ms = 0 } = props.view.room;
  const seenRound = useRef(0);
  const ask = async () => {
    if (seenRound.current < round) {
      const { room } = await client.request("GET", `/api/rooms/${id}`);
      seenRound.current = room.phase === "finished" ? room.round : room.round - 1;
    }
    return seenRound.current >= round;
  };
  if (useLoad(ask, [round], ASK_EVERY_MS).value) return html`<${Afterwards} ...${props} />`;
  return html`<section class="card stack">
    <h2>Round over</h2>
    <p>Spectators are ${spanText(delay_ms)} behind. This round's replay and results come once they have seen its end.</p>
  </section>`;
}
