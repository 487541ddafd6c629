// Chooses the game, who is at it, and its options.

import { modeText } from "../app/format.js";
import { useLoad } from "../app/hooks.js";
import { html, useState } from "../app/preact.js";
import { gameNamed, site } from "../app/server.js";
import { loadView } from "../app/views.js";
import { binder, Choice, Form, NumberField, Switch } from "../ui/fields.js";
import { usualSetup } from "./table.js";

/** @typedef {import("./table.js").Setup} Setup */

/** Each is a whole page in a frame. */
const MOST_PEOPLE = 16;

/** @param {{first: Setup, onSubmit(setup: Setup): Promise<unknown>}} props */
export function SetupForm({ first, onSubmit }) {
  const [setup, setSetup] = useState(/** @type {Json} */ (first));
  const game = gameNamed(setup.game);
  const { value: module } = useLoad(() => loadView(game), [game.name]);
  const bind = binder(setup, setSetup);
  const titles = Object.fromEntries(site.games.map(({ name, title }) => [name, title]));
  const modes = Object.fromEntries(game.modes.map((/** @type {string} */ name) => [name, modeText(name)]));
  const pickGame = (/** @type {string} */ name) => setSetup(usualSetup(gameNamed(name)));
  return html`<${Form} submit="Set up" onSubmit=${() => onSubmit(/** @type {Setup} */ (setup))}>
    <${Choice} label="Game" choices=${titles} value=${game.name} onChange=${pickGame} />
    <${Choice} label="Mode" choices=${modes} ...${bind("mode")} />
    ${
      setup.mode !== "solo" &&
      html`<div class="columns" key=${game.name}>
        <${NumberField} label="Players" hint="You play them all." min="1" max=${MOST_PEOPLE} required ...${bind("people")} />
        <${NumberField} label="Bots" min="0" required ...${bind("bots")} />
      </div>`
    }
    ${
      ["versus", "race"].includes(setup.mode) &&
      html`<${Switch} label="Start at once" hint="Turn this off to try the lobby, and pick roles." ...${bind("starts")} />`
    }
    ${module && html`<${module.Options} key=${game.name} game=${game} mode=${setup.mode} ...${bind("options")} />`}
  <//>`;
}
