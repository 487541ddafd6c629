import { modeText } from "../app/format.js";
import { useLoad } from "../app/hooks.js";
import { html, useState } from "../app/preact.js";
import { prefer, usePreferences } from "../app/preferences.js";
import { go, href, redirect } from "../app/router.js";
import { chatsByDefault, keepOptions, startGame } from "../app/seats.js";
import { client, site } from "../app/server.js";
import { loadView } from "../app/views.js";
import { AudienceFields, audienceOf } from "../chat/settings.js";
import { BusyButton } from "../ui/busy-button.js";
import { Choice, Form, NameField, Switch } from "../ui/fields.js";
import { Heading, Notice } from "../ui/states.js";

/** @type {Record<string, string>} */
const MODE_HINTS = {
  solo: "Just you, and anyone you give the watch link.",
  coop: "Everyone you invite plays on one board.",
  versus: "Invite your opponents, then start the game.",
  race: "Everyone gets the same puzzle on their own board. They join by code.",
  crowd: "Everyone with the link votes on each move, by making it on the board.",
};

/** @param {PageProps} props */
export default function NewRoom({ id, params }) {
  const game = site.games.find(({ name }) => name === id);
  if (!game) return html`<${Notice} title="There is no such game" text="This server does not offer it." />`;
  const offered = game.crowd ? [...game.modes, "crowd"] : game.modes;
  const mode = offered.includes(params.mode) ? params.mode : offered[0];
  const titles = Object.fromEntries(site.games.map(({ name, title }) => [name, title]));
  const modes = Object.fromEntries(offered.map((/** @type {string} */ name) => [name, modeText(name)]));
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
        offered.length > 1 &&
        html`<${Choice}
          label="Mode"
          choices=${modes}
          value=${mode}
          hint=${MODE_HINTS[mode]}
          onChange=${(/** @type {string} */ name) => redirect(href(`new/${id}`, { mode: name }))}
        />`
      }
      <${RoomForm} key=${mode === "crowd"} game=${game} mode=${mode} />
    </div>
  </div>`;
}

/** @param {{game: Json, mode: string}} props */
function RoomForm({ game, mode }) {
  const [options, setOptions] = useState({});
  const preferences = usePreferences();
  const { value: module, error } = useLoad(() => loadView(game), []);
  const [vote_ms, setVoteMs] = useState(/** @type {number | undefined} */ (undefined));
  const crowd = useLoad(async () => mode === "crowd" && import("../crowd/poll-length.js"), []).value;
  const [chosen, setChosen] = useState({});
  const audience = { chat: chatsByDefault(mode), ...chosen };
  const challenge = async () => go(href(`challenge/${await client.createChallenge(game.name, options)}`));
  return html`<${Form}
    submit=${mode === "solo" ? "Play" : "Create room"}
    disabled=${!module && !error}
    onSubmit=${async () => keepOptions((await startGame(game.name, { mode, options, vote_ms, ...audienceOf(mode, audience) })).room, options)}
    beside=${mode === "solo" && html`<${BusyButton} onClick=${challenge}>Make a challenge link<//>`}
  >
    ${module && html`<${module.Options} game=${game} mode=${mode} value=${options} onChange=${setOptions} />`}
    ${crowd && html`<${crowd.PollLength} value=${vote_ms} onChange=${setVoteMs} />`}
    <hr />
    <${NameField} />
    <${Switch}
      label="List publicly"
      hint="Anyone can watch from the home page and on TV."
      value=${preferences.public}
      onChange=${(/** @type {boolean} */ on) => prefer({ public: on })}
    />
    <details class="audience-settings">
      <summary>Audience <small>Chat is ${audience.chat ? "on" : "off"}</small></summary>
      <div class="stack">
        <${AudienceFields} game=${game} mode=${mode} value=${audience} onChange=${(/** @type {Json} */ changes) => setChosen({ ...chosen, ...changes })} />
      </div>
    </details>
  <//>`;
}
