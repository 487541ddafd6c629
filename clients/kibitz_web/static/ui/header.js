import { ownPlayer } from "../app/player.js";
import { html } from "../app/preact.js";
import { prefer, usePreferences } from "../app/preferences.js";
import { DialogButton } from "./dialog.js";
import { Choice, NameField, Switch } from "./fields.js";
import { Icon } from "./icon.js";
import { loginLink } from "./states.js";

const LINKS = [
  ["daily", "Daily", "calendar"],
  ["tv", "TV", "screen"],
  ["leaderboards", "Leaderboards", "cup"],
];

export const Brand = () => html`<a class="brand" href="#/"><img src="favicon.svg" alt="" />Kibitz</a>`;

/** @param {{page: string}} props */
function Own({ page }) {
  const login = !ownPlayer() && loginLink();
  return html`<a href=${login || "#/me"} aria-current=${page === "me" && !login ? "page" : undefined}>
    <${Icon} name="person" /><span>${login ? "Log in" : "You"}</span>
  </a>`;
}

/** @param {{page: string}} props */
export const Header = ({ page }) => html`<header class="top">
  <${Brand} />
  <nav aria-label="Site">
    ${LINKS.map(
      ([path, label, icon]) => html`<a href="#/${path}" aria-current=${page === path ? "page" : undefined}>
        <${Icon} name=${icon} /><span>${label}</span>
      </a>`,
    )}
    <${Own} page=${page} />
  </nav>
  <${DialogButton} title="Settings" icon="sliders" show=${() => html`<${Settings} />`} />
</header>`;

function Settings() {
  const preferences = usePreferences();
  /** @param {keyof typeof preferences} name */
  const bound = (name) => ({
    value: preferences[name],
    onChange: (/** @type {unknown} */ value) => prefer({ [name]: value }),
  });
  return html`<div class="stack">
    <${NameField} />
    <${Choice} label="Theme" choices=${{ system: "System", light: "Light", dark: "Dark" }} ...${bound("theme")} />
    <${Switch}
      label="Colour-blind palette"
      hint="Orange and blue replace green and yellow."
      ...${bound("colourBlind")}
    />
    <${Switch} label="Reduce motion" ...${bound("calm")} />
    <${Switch} label="List my games publicly" hint="New games show on the home page and on TV." ...${bound("public")} />
  </div>`;
}
