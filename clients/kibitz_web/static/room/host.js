// The host's controls.

import { counted } from "../app/format.js";
import { orToast } from "../app/notices.js";
import { html, useState } from "../app/preact.js";
import { go } from "../app/router.js";
import { dropSeat } from "../app/seats.js";
import { client } from "../app/server.js";
import { recall, remember } from "../app/storage.js";
import { playersOf } from "../race/joining.js";
import { DialogButton } from "../ui/dialog.js";
import { Choice, Form, NumberField, Switch } from "../ui/fields.js";

const COUNTDOWNS = { 0: "None", 3: "3 s", 5: "5 s", 10: "10 s" };

/**
 * A switch for something that the room holds. It moves at once, and moves back if refused.
 * @param {{live: Room, kind: string, value: boolean, label: string}} props
 */
function RoomSwitch({ live, kind, value, ...rest }) {
  const [asked, setAsked] = useState(/** @type {boolean | null} */ (null));
  const ask = async (/** @type {boolean} */ on) => {
    setAsked(on);
    await orToast(live.move({ kind, on }));
    setAsked(null);
  };
  return html`<${Switch} value=${asked ?? value} onChange=${ask} ...${rest} />`;
}

/** @param {RoomProps} props */
export function StartForm({ live, view: { room }, game }) {
  const race = room.mode === "race";
  const [timing, setTiming] = useState(() => /** @type {Json} */ ({ seconds: 3, ...(race && recall("race")) }));
  const missing = Math.max(1, race ? 1 : game.min_seats) - playersOf(room).length;
  const start = () => {
    if (race) remember("race", timing);
    return live.move({
      kind: "room.start",
      countdown_ms: race ? timing.seconds * 1000 : undefined,
      time_limit_ms: timing.minutes && Math.round(timing.minutes * 60_000),
    });
  };
  const needs = missing > 0 && html`<small>Waiting for ${counted(missing, "more player")}.</small>`;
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
      <${RoomSwitch}
        live=${live}
        kind="room.play"
        label="I am playing too"
        value=${room.seats[room.host].plays !== false}
      />
    <//>
  </section>`;
}

/** @param {RoomProps & {close(): void}} props */
function NextRoundForm({ live, view: { room }, game, module, close }) {
  const [options, setOptions] = useState(/** @type {Json | undefined} */ (undefined));
  const begin = () => live.move({ kind: "room.restart", options }).then(close);
  return html`<${Form} submit="Begin the round" onSubmit=${begin}>
    <${Switch}
      label="Keep the same options"
      value=${!options}
      onChange=${(/** @type {boolean} */ same) => setOptions(same ? undefined : {})}
    />
    ${options && html`<${module.Options} game=${game} mode=${room.mode} value=${options} onChange=${setOptions} />`}
  <//>`;
}

/** @param {RoomProps & {title: string, look?: string}} props */
export const NextRound = ({ title, look, ...room }) =>
  html`<${DialogButton}
    title=${title}
    look=${look}
    show=${(/** @type {() => void} */ close) => html`<${NextRoundForm} ...${room} close=${close} />`}
  />`;

/** @param {{title: string, text: string, submit: string, onSubmit(): Promise<unknown>}} props */
function Confirm({ title, text, submit, onSubmit }) {
  const show = (/** @type {() => void} */ close) =>
    html`<${Form} submit=${submit} onSubmit=${() => onSubmit().then(close)}><p>${text}</p><//>`;
  return html`<${DialogButton} title=${title} look="danger" show=${show} />`;
}

/** @param {RoomProps & {held: Seat}} props */
export function HostPanel(props) {
  const { live, view, held } = props;
  const { room } = view;
  const hosted = room.mode === "race" || room.mode === "versus";
  const remove = async () => {
    await client.delete(held);
    dropSeat(held);
    go("#/");
  };
  return html`<section class="card stack">
    <h2>${room.mode === "solo" ? "This room" : "Host"}</h2>
    ${
      room.mode !== "solo" &&
      html`<${RoomSwitch}
        live=${live}
        kind="room.lock"
        label="Lock the room"
        hint="Nobody new can join."
        value=${Boolean(room.locked)}
      />`
    }
    ${room.mode !== "race" && !room.daily && !room.challenge && html`<${NextRound} ...${props} title="New round" />`}
    ${
      hosted &&
      room.phase === "playing" &&
      html`<${Confirm}
        title="End the round"
        text="Play stops now, as if time were up."
        submit="End it now"
        onSubmit=${() => live.move({ kind: "room.end" })}
      />`
    }
    <${Confirm}
      title="Delete the room"
      text="Every name, result and replay in it goes for good."
      submit="Delete it"
      onSubmit=${remove}
    />
  </section>`;
}
