// Carries a player to another device by a short code. The code is read and typed, and is never in an address.

import { clockText, spaced } from "../app/format.js";
import { useLoad, useTicker } from "../app/hooks.js";
import { toast } from "../app/notices.js";
import { ensurePlayer, forgetPlayer, ownPlayer } from "../app/player.js";
import { html, useState } from "../app/preact.js";
import { prefer } from "../app/preferences.js";
import { inPlainWords } from "../app/refusals.js";
import { client } from "../app/server.js";
import { remember } from "../app/storage.js";
import { ask } from "../ui/ask.js";
import { BusyButton } from "../ui/busy-button.js";
import { DialogButton } from "../ui/dialog.js";
import { Field, Form } from "../ui/fields.js";
import { Icon } from "../ui/icon.js";

const GOOD_FOR_MS = 300_000;
const CHECK_MS = 2000;
const WRONG_CODE = "That code is wrong, has been used, or is over five minutes old. Get a new one on the other device.";

async function makeCode() {
  await ensurePlayer();
  // By this device's clock, which may be far from the server's.
  const until = Date.now() + GOOD_FOR_MS;
  return { code: (await client.request("POST", "/api/me/links")).code, until };
}

function Code() {
  const { value, error, retry } = useLoad(makeCode, []);
  useTicker(500);
  const [used, setUsed] = useState(false);
  const check = async () => {
    if (value && !used && Date.now() < value.until) setUsed(!(await client.request("GET", "/api/me")).link_unused);
  };
  useLoad(check, [value, used], CHECK_MS);
  const again = html`<div class="row"><button class="button primary" onClick=${retry}>Get a new code</button></div>`;
  if (error) return html`<p class="problem" role="alert">${inPlainWords(error)}</p>${again}`;
  if (!value) return html`<p role="status">Getting a code…</p>`;
  if (used) return html`<p role="status">That code has been used. Your games are on the other device too.</p>`;
  const left = value.until - Date.now();
  if (left <= 0) return html`<p role="status">That code has run out.</p>${again}`;
  return html`<p>On the other device, open this site, go to <b>You</b> <${Icon} name="person" />, and type this code.</p>
    <p class="device-code" translate="no">${spaced(value.code)}</p>
    <p>It works once, within five minutes: <span role="timer">${clockText(left + 999)}</span> left.</p>
    <p class="warning">Whoever types it plays as you, so keep it to yourself.</p>`;
}

/** @param {string} link */
async function becomePlayerOf(link) {
  const made = await client.request("POST", "/api/players", { link }).catch((error) => {
    throw ["unknown_code", "bad_message", "too_large"].includes(error.code) ? new Error(WRONG_CODE) : error;
  });
  if (ownPlayer() && ownPlayer() !== made.player) forgetPlayer();
  // With no name here, the page takes the player's from the server.
  prefer({ name: "" });
  remember("player", made);
}

/** @param {{me: Json | null, first: {rooms: Json[]}, onChange(): void}} props */
export function Devices({ me, first, onChange }) {
  const [code, setCode] = useState("");
  const hasPlayed = me && first.rooms.length + Object.keys({ ...me.ratings, ...me.dailies }).length > 0;
  const redeem = async () => {
    const replacing = {
      title: "Replace the player in this browser?",
      text: "The games, streaks and ratings that are here now are not merged. Unless another device has them, there is no way back to them.",
      yes: "Replace",
    };
    if (hasPlayed && !(await ask(replacing))) return;
    await becomePlayerOf(code);
    toast("Your games are now on this device too.");
    onChange();
  };
  const signOut = async () => {
    const text = "Only this browser will still be you. Another needs a new code to come back.";
    if (!(await ask({ title: "Sign out other devices?", text, yes: "Sign them out" }))) return;
    await client.request("DELETE", "/api/me/keys");
    toast("Your other devices are signed out.");
  };
  return html`<section class="card stack">
    <h2>Devices</h2>
    <div class="row">
      <${DialogButton} title="Use another device" show=${() => html`<${Code} />`} />
      ${me && html`<${BusyButton} onClick=${signOut}>Sign out other devices<//>`}
    </div>
    <hr />
    <div class="code-form">
      <${Form} submit="Carry on here" look="" onSubmit=${redeem}>
        <${Field}
          label="Code from your other device"
          required
          maxlength="32"
          autocapitalize="characters"
          spellcheck=${false}
          value=${code}
          onChange=${setCode}
        />
      <//>
    </div>
  </section>`;
}
