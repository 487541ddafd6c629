import { counted } from "../app/format.js";
import { html, useState } from "../app/preact.js";
import { recall, remember } from "../app/storage.js";
import { AddBot } from "../room/add-bot.js";
import { RoomSwitch } from "../room/host.js";
import { missingPlayers, ownSeat, playersOf } from "../room/seating.js";
import { Choice, Form, NumberField } from "../ui/fields.js";

const COUNTDOWNS = { 0: "None", 3: "3 s", 5: "5 s", 10: "10 s" };

/** For the host, and for a former host who sits out. @param {{live: Room, room: Json}} props */
export const PlayingSwitch = ({ live, room }) => html`<${RoomSwitch}
  live=${live}
  action=${(/** @type {boolean} */ on) => ({ kind: "room.play", on })}
  label="I am playing too"
  value=${ownSeat(live, room)?.plays !== false}
/>`;

/** @param {RoomProps} props */
export function StartForm(props) {
  const { live, view, game } = props;
  const { room } = view;
  const race = room.mode === "race";
  const [timing, setTiming] = useState(() => /** @type {Json} */ ({ seconds: 3, ...(race && recall("race")) }));
  const missing = missingPlayers(room, game);
  const start = () => {
    if (race) remember("race", timing);
    return live.move({
      kind: "room.start",
      countdown_ms: race ? timing.seconds * 1000 : undefined,
      time_limit_ms: timing.minutes && Math.round(timing.minutes * 60_000),
    });
  };
  const needs = html`<${AddBot} ...${props} /><small>
    ${missing > 0 ? `Waiting for ${counted(missing, "more player")}.` : `${counted(playersOf(room).length, "player")} so far`}
  </small>`;
  return html`<section class="card">
    <${Form} submit="Start" look="primary large" onSubmit=${start} disabled=${missing > 0} beside=${needs}>
      <div class="filters">
        ${
          race &&
          html`<${Choice}
            label="Countdown"
            choices=${COUNTDOWNS}
            value=${timing.seconds}
            onChange=${(/** @type {string} */ seconds) => setTiming({ ...timing, seconds })}
          />`
        }
        <${NumberField}
          label="Time limit in minutes"
          placeholder="None"
          min="0.05"
          max="1440"
          step="any"
          value=${timing.minutes}
          onChange=${(/** @type {number} */ minutes) => setTiming({ ...timing, minutes })}
        />
      </div>
      ${!room.hosted && html`<${PlayingSwitch} live=${live} room=${room} />`}
    <//>
  </section>`;
}
