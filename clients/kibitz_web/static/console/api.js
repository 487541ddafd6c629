// The operator's requests. The token lasts as long as the tab.

import { orToast } from "../app/notices.js";
import { html } from "../app/preact.js";
import { BASE, client } from "../app/server.js";
import { ask } from "../ui/ask.js";
import { BusyButton } from "../ui/busy-button.js";

const KEPT_AS = `kibitz-admin:${BASE.pathname}`;

export const heldToken = () => sessionStorage.getItem(KEPT_AS) ?? "";

/** @param {string} token */
export const holdToken = (token) => sessionStorage.setItem(KEPT_AS, token);

/** @param {string} method @param {string} path @param {Json} [body] */
export const askAsOperator = (method, path, body) => client.admin(heldToken(), method, path, body);

/**
 * A button that asks first, if it is given a warning.
 * @param {{label: string, about?: string, warning?: string, method?: string, path: string, onDone(): void}} props
 */
export function Act({ label, about, warning, method = "DELETE", path, onDone }) {
  const name = about ? `${label} ${about}` : label;
  const act = async () => {
    if (warning && !(await ask({ title: `${name}?`, text: warning, yes: label }))) return;
    if ((await orToast(askAsOperator(method, path))) !== null) onDone();
  };
  return html`<${BusyButton} look="small" aria-label=${name} onClick=${act}>${label}<//>`;
}

/** @param {{player: string, name: string, onDone(): void}} props */
export const BanButton = ({ player, name, onDone }) => html`<${Act}
  label="Ban"
  about=${name}
  warning="They can no longer speak, vote or begin games as this player. You can lift it later."
  method="POST"
  path="/bans/${player}"
  onDone=${onDone}
/>`;

/** @param {{title: string, empty: string, rows: Json[], show(row: Json): Children}} props */
export const List = ({ title, empty, rows, show }) => html`<section class="card stack">
  <h2>${title}</h2>
  ${
    rows.length
      ? html`<ul class="console-list" aria-label=${title}>${rows.map((row) => html`<li>${show(row)}</li>`)}</ul>`
      : html`<p class="empty">${empty}</p>`
  }
</section>`;
