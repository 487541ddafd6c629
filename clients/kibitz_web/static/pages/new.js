import { modeText } from "../app/format.js";
import { useLoad } from "../app/hooks.js";
import { html, useState } from "../app/preact.js";
import { prefer, usePreferences } from "../app/preferences.js";
import { go, href, redirect } from "../app/router.js";
import { keepOptions, startGame } from "../app/seats.js";
import { client, site } from "../app/server.js";
import { loadView } from "../app/views.js";
import { BusyButton } from "../ui/busy-button.js";
import { Choice, Form, NameField, Switch } from "../ui/fields.js";
import { Heading, Notice } from "../ui/states.js";

/** @type {Record<string, string>} */
const MODE_HINTS = {
  solo: "Just you, and anyone you give the watch link.",
  coop: "Everyone you invite plays on one board.",
  versus: "Invite your opponents, then start the game.",
  race: "Everyone gets the same puzzle on their own board. They join by code.",
};

/** @param {PageProps} props */
export default function NewRoom({ id, params }) {
  const game = site.games.find(({ name }) => name === id);
  if (!game) return html`<${Notice} title="There is no such game" text="This server does not offer it." />`;
  const mode = game.modes.includes(params.mode) ? params.mode : game.modes[0];
  const titles = Object.fromEntries(site.games.map(({ name, title }) => [name, title]));
  const modes = Object.fromEntries(game.modes.map((/** @type {string} */ name) => [name, modeText(name)]));
  return html`<div class="narrow">
    <${Heading} title=${mode === "race" ? "Host a race" : "New game"} />
    <div class="card stack">
      <${Choice}
        label="Game"
        choices=${titles}
        value=${id}
        onChange=${(/** @type {string} */ name) => redirect(href(`new/${name}`, { mode }))}
      />
      ${
        game.modes.length > 1 &&
        html`<${Choice}
          label="Mode"
          choices=${modes}
          value=${mode}
          hint=${MODE_HINTS[mode]}
          onChange=${(/** @type {string} */ name) => redirect(href(`new/${id}`, { mode: name }))}
        />`
      }
      <${RoomForm} game=${game} mode=${mode} />
    </div>
  </div>`;
}

/** @param {{game: Json, mode: string}} props */
function RoomForm({ game, mode }) {
  const [options, setOptions] = useState({});
  const preferences = usePreferences();
  const { value: module, error } = useLoad(() => loadView(game), []);
  const challenge = async () => go(href(`challenge/${await client.createChallenge(game.name, options)}`));
  return html`<${Form}
    submit=${mode === "solo" ? "Play" : "Create room"}
    disabled=${!module && !error}
    onSubmit=${async () => keepOptions((await startGame(game.name, { mode, options })).room, options)}
    beside=${mode === "solo" && html`<${BusyButton} onClick=${challenge}>Make a challenge link<//>`}
  >
    ${module && html`<${module.Options} game=${game} mode=${mode} value=${options} onChange=${setOptions} />`}
    <hr />
    <${NameField} />
    <${Switch}
      label="List publicly"
      hint="Anyone can watch from the home page and on TV."
      value=${preferences.public}
      onChange=${(/** @type {boolean} */ on) => prefer({ public: on })}
    />
  <//>`;
}
