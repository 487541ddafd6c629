// How people join a crowd. The room's own link is enough, since a voter needs no seat.

import { spaced } from "../app/format.js";
import { linkTo, reachesOnlyThisMachine } from "../app/links.js";
import { html } from "../app/preact.js";
import { href } from "../app/router.js";
import { howToLetPhonesIn, joinAddress, QrCode } from "../race/joining.js";
import { LinkField } from "../ui/copy.js";
import { Icon } from "../ui/icon.js";

/** @param {Json} room */
const linkOf = (room) => linkTo(`room/${room.id}`);

/** @param {RoomProps} props */
export function Sharing({ live, view: { room } }) {
  const code = live.you?.code;
  return html`<section class="card stack crowd-sharing">
    <h2>Bring the crowd</h2>
    ${live.you && html`<${QrCode} text=${linkOf(room)} of="voting link" />`}
    <${LinkField}
      label="Voting link"
      link=${linkOf(room)}
      hint="Anyone who opens it can vote.${code ? ` Or read out the code ${spaced(code)}.` : ""}"
    />
    ${live.you && reachesOnlyThisMachine() && html`<p class="warning"><b>Phones cannot join yet.</b> ${howToLetPhonesIn()}</p>`}
    ${live.you && html`<a href=${href(`embed/${room.id}`)} target="_blank">The board and votes, for a stream</a>`}
    <a class="button" target="_blank" href=${href(`screen/${room.id}`, { code })}><${Icon} name="screen" />Open the big screen</a>
  </section>`;
}

/** For the big screen. @param {{room: Json, code?: string}} props */
export const ScanToVote = ({ room, code }) => html`<div class="row scan-to-vote">
  <${QrCode} text=${linkOf(room)} of="voting link" />
  <div>
    <h2>Scan to vote</h2>
    ${
      code
        ? html`<p>Or go to <b>${joinAddress()}</b> and enter</p><p class="code" data-testid="code">${spaced(code)}</p>`
        : html`<p>Or go to <b>${linkOf(room).replace(/^https?:\/\//, "")}</b></p>`
    }
  </div>
</div>`;
