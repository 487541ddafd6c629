// How people get into a room, and who has.

import { counted, spaced } from "../app/format.js";
import { useLoad } from "../app/hooks.js";
import { linkTo, publicBase, reachesOnlyThisMachine } from "../app/links.js";
import { html } from "../app/preact.js";
import { client, site } from "../app/server.js";
import { playersOf } from "../room/seating.js";
import { LinkField } from "../ui/copy.js";

/** What to type on a phone. The home page asks for the code. */
export const joinAddress = () => publicBase().replace(/^https:\/\/|^http:\/\/|\/$/g, "");

/** @param {{text: string, of: string}} props */
export function QrCode({ text, of }) {
  const svg = useLoad(() => client.request("POST", "/api/qr", { text }), [text]).value;
  return html`<div class="qr">${
    svg &&
    html`<img
    alt="QR code of the ${of}"
    src="data:image/svg+xml,${encodeURIComponent(svg)}"
  />`
  }</div>`;
}

export const howToLetPhonesIn = () =>
  site.server.loopback_only
    ? html`This server listens only on this computer. Start it again with${" "}
        <code>kibitz serve --host 0.0.0.0</code>, then reload. The room will still be here.`
    : html`This address works only on this computer. Open Kibitz at the computer's address on the network and host from
        there, or put that address in <code>KIBITZ_PUBLIC_URL</code>.`;

/** @param {{room: Json, code: string, invite: string, withLink?: boolean}} props */
export function JoinPanel({ room, code, invite, withLink }) {
  const link = linkTo(`room/${room.id}`, { invite });
  return html`<section class="card stack">
    <div class="join-panel">
      <div>
        <p>Go to <b>${joinAddress()}</b> and enter</p>
        <p class="code" data-testid="code">${spaced(code)}</p>
        ${room.locked && html`<p class="problem">The room is locked.</p>`}
      </div>
      <${QrCode} text=${link} of="invite link" />
    </div>
    ${withLink && html`<${LinkField} label="Invite link" link=${link} />`}
    ${reachesOnlyThisMachine() && html`<p class="warning"><b>Phones cannot join yet.</b> ${howToLetPhonesIn()}</p>`}
  </section>`;
}

/** @param {{room: Json}} props */
export function Roll({ room }) {
  const players = playersOf(room);
  return html`<section class="stack roll" style=${{ "--scale": Math.min(1.3, 4.2 / Math.sqrt(players.length + 1)) }}>
    <h2 aria-live="polite">${counted(players.length, "player")}</h2>
    <ul>${players.map(([seat, { name }]) => html`<li key=${seat}><bdi>${name}</bdi></li>`)}</ul>
  </section>`;
}
