import { modeText, spanText } from "../app/format.js";
import { html } from "../app/preact.js";
import { href } from "../app/router.js";
import { gameNamed } from "../app/server.js";
import { Icon } from "./icon.js";

/** @param {{id: string, game: string, mode: string, detail: string, children?: Children}} props */
export const RoomLink = ({ id, game, mode, detail, children }) => html`<li>
  <a class="card" href=${href(`room/${id}`)}>
    <div><b>${gameNamed(game).title}</b><small>${modeText(mode)} · <bdi>${detail}</bdi></small></div>
    ${children}
  </a>
</li>`;

/** @param {{count: number}} props */
export const Viewers = ({ count }) =>
  html`<span class="badge viewers"><${Icon} name="eye" />${count}<span class="unseen"> watching</span></span>`;

/** @param {{ms?: number}} props */
export const Behind = ({ ms }) => (ms ? html`<span class="badge">${spanText(ms)} behind</span>` : null);

/** Rows of the lobby. @param {{rooms: Json[]}} props */
export const LiveRooms = ({ rooms }) => html`<ul class="room-list" aria-label="Live games">
  ${rooms.map(
    ({ id, game, mode, names, viewers, delay_ms }) =>
      html`<${RoomLink} key=${id} id=${id} game=${game} mode=${mode} detail=${names.join(", ")}>
        <${Behind} ms=${delay_ms} /><${Viewers} count=${viewers} />
      <//>`,
  )}
</ul>`;
