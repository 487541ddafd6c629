// The operator's console.

import { useLoad } from "../app/hooks.js";
import { html, useState } from "../app/preact.js";
import { client } from "../app/server.js";
import { loadStyles } from "../app/styles.js";
import { heldToken, holdToken } from "../console/api.js";
import { Overview } from "../console/overview.js";
import { RoomDetails } from "../console/room.js";
import { Refused } from "../kibitz.js";
import { Form } from "../ui/fields.js";
import { Heading } from "../ui/states.js";

/** @type {Record<string, string>} */
const WHY_NOT = {
  not_allowed: "That is not this server's admin token.",
  not_found: "This server has no console. Start it with KIBITZ_ADMIN_TOKEN to get one.",
};

/** @param {{onToken(token: string): void}} props */
function SignIn({ onToken }) {
  const [typed, setTyped] = useState("");
  const check = async () => {
    const token = typed.trim();
    // A header can hold nothing else.
    if (!/^[ -~]+$/.test(token)) throw new Refused("wrong_token", WHY_NOT.not_allowed);
    await client.admin(token, "GET", "").catch((error) => {
      throw error.code in WHY_NOT ? new Refused("wrong_token", WHY_NOT[error.code]) : error;
    });
    onToken(token);
  };
  return html`<div class="card"><${Form} submit="Open the console" onSubmit=${check}>
    <label class="field">Admin token
      <input type="password" required value=${typed} onInput=${(/** @type {Json} */ event) => setTyped(event.target.value)} />
    </label>
  <//></div>`;
}

/** @param {PageProps} props */
export default function Admin({ id }) {
  const [token, setToken] = useState(heldToken);
  const keep = (/** @type {string} */ latest) => [holdToken(latest), setToken(latest)];
  useLoad(async () => loadStyles("console/console.css"), []);
  return html`<div class="narrow">
    <div class="row apart">
      <${Heading} title="Console" />
      ${token && html`<button class="button small" onClick=${() => keep("")}>Sign out</button>`}
    </div>
    ${!token ? html`<${SignIn} onToken=${keep} />` : id ? html`<${RoomDetails} id=${id} />` : html`<${Overview} />`}
  </div>`;
}
