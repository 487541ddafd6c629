// The host's controls.

import { orToast } from "../app/notices.js";
import { html, useState } from "../app/preact.js";
import { go } from "../app/router.js";
import { dropSeat, heldSeat } from "../app/seats.js";
import { client } from "../app/server.js";
import { isFinished } from "../kibitz.js";
import { ask } from "../ui/ask.js";
import { BusyButton } from "../ui/busy-button.js";
import { DialogButton } from "../ui/dialog.js";
import { Form, Switch } from "../ui/fields.js";
import { restartRound } from "./restarting.js";

/**
 * A switch for something that the room holds. It moves at once, and moves back if refused.
 * @param {{live: Room, action(on: boolean): Json, value: boolean, label: string}} props
 */
export function RoomSwitch({ live, action, value, ...rest }) {
  const [asked, setAsked] = useState(/** @type {boolean | null} */ (null));
  const set = async (/** @type {boolean} */ on) => {
    setAsked(on);
    await orToast(live.move(action(on)));
    setAsked(null);
  };
  return html`<${Switch} value=${asked ?? value} onChange=${set} ...${rest} />`;
}

/** What the game has to say of the next round, if the options stay. @param {RoomProps} props */
export function nextRoundNote({ view, module }) {
  const [board] = Object.values(view.boards);
  return board && module.nextRound?.(board);
}

/** @param {RoomProps & {options?: Json, setOptions(options?: Json): void, close(): void}} props */
function NextRoundForm(props) {
  const { view, game, module, options, setOptions, close } = props;
  const begin = async (chosen = options) => {
    if (!(await restartRound(props, chosen))) return;
    setOptions(undefined);
    close();
  };
  const fields = (/** @type {Json} */ value) =>
    html`<${module.Options} game=${game} mode=${view.room.mode} value=${value} onChange=${setOptions} />`;
  const kept = heldSeat(view.room.id)?.options;
  // In a lobby it is Start that begins a round. A new host's form shows the defaults, which may not be the room's.
  if (view.room.phase === "waiting") {
    const use = async () => (options || !kept ? begin(options ?? {}) : close());
    return html`<${Form} submit="Use these options" onSubmit=${use}>${fields(options ?? kept ?? {})}<//>`;
  }
  return html`<${Form} submit="Begin the round" onSubmit=${() => begin()}>
    <${Switch}
      label="Keep the same options"
      hint=${!options && nextRoundNote(props)}
      value=${!options}
      onChange=${(/** @type {boolean} */ same) => setOptions(same ? undefined : (kept ?? {}))}
    />
    ${options && fields(options)}
  <//>`;
}

/** @param {RoomProps & {title: string, look?: string}} props */
export function NextRound({ title, look, ...room }) {
  // Held outside the dialog, which a stray tap can close.
  const [options, setOptions] = useState(/** @type {Json | undefined} */ (undefined));
  const show = (/** @type {() => void} */ close) =>
    html`<${NextRoundForm} ...${room} options=${options} setOptions=${setOptions} close=${close} />`;
  return html`<${DialogButton} title=${title} look=${look} show=${show} />`;
}

/** A button for what cannot be undone. @param {{title: string, text: string, yes: string, look?: string, onYes(): Promise<unknown>}} props */
export const DangerButton = ({ onYes, look = "danger", ...question }) =>
  html`<${BusyButton} look=${look} onClick=${async () => (await ask(question)) && onYes()}>${question.title}<//>`;

/** @param {Json} game */
const hasOptions = ({ options }) =>
  Object.keys((options.$defs?.[options.$ref?.split("/").pop()] ?? options).properties ?? {}).length > 0;

/** @param {RoomProps & {held: Seat}} props */
export function HostPanel(props) {
  const { live, view, game, held, company } = props;
  const { room } = view;
  // A race's host who is not playing has this button at the top of the page.
  const endsHere = room.mode === "versus" || (room.mode === "race" && live.board && !isFinished(live.board));
  // Once a round with guests is over, this button is by the board.
  const restartsHere =
    room.mode !== "race" && !room.daily && !room.challenge && !(company && room.phase === "finished");
  const next = room.phase === "waiting" ? hasOptions(game) && "Change the options" : "New round";
  const remove = async () => {
    await client.delete(held);
    dropSeat(held);
    go("#/");
  };
  return html`<section class="card stack">
    <h2>${room.mode === "solo" ? "This room" : "Host"}</h2>
    ${
      !["solo", "crowd"].includes(room.mode) &&
      html`<${RoomSwitch}
        live=${live}
        action=${(/** @type {boolean} */ on) => ({ kind: "room.lock", on })}
        label="Lock the room"
        hint="Nobody new can join."
        value=${Boolean(room.locked)}
      />`
    }
    <${RoomSwitch}
      live=${live}
      action=${(/** @type {boolean} */ on) => ({ kind: "room.update", public: on })}
      label="List this room"
      hint="Anyone can find it on the home page and on TV."
      value=${room.public}
    />
    <${BusyButton} onClick=${async () => (await import("../chat/settings.js")).openSettings(props)}>Audience settings<//>
    ${restartsHere && next && html`<${NextRound} ...${props} title=${next} />`}
    ${endsHere && room.phase === "playing" && html`<${company?.EndRound} live=${live} room=${room} />`}
    ${company && html`<${company.Leave} ...${props} />`}
    <${DangerButton}
      title="Delete the room"
      text="Every name, result and replay in it goes for good."
      yes="Delete it"
      onYes=${remove}
    />
  </section>`;
}
