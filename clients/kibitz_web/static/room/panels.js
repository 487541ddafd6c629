// The panels beside the board that anyone may see.

import { range, spaced } from "../app/format.js";
import { linkTo } from "../app/links.js";
import { html } from "../app/preact.js";
import { href } from "../app/router.js";
import { LinkField } from "../ui/copy.js";
import { Icon } from "../ui/icon.js";

const MOST_ROUNDS = 200;

/** @param {RoomProps} props */
export function Sharing({ live, view: { room } }) {
  const { invite, code } = live.you ?? {};
  // While a room waits, its invitation has the middle of the page.
  const invites = invite && room.mode !== "solo" && room.phase !== "waiting";
  return html`<section class="card stack">
    <h2>Share</h2>
    <${LinkField} label="Watch link" link=${linkTo(`room/${room.id}`, { watch: 1 })} />
    ${
      invites &&
      html`<${LinkField}
        label="Invite link"
        link=${linkTo(`room/${room.id}`, { invite })}
        hint=${code && `Or read out the code ${spaced(code)}.`}
      />`
    }
    <a href=${href(`embed/${room.id}`)} target="_blank">The board alone, for a stream</a>
    ${
      room.mode !== "solo" &&
      html`<a
        class="button"
        target="_blank"
        href=${href(`screen/${room.id}`, { code, invite })}
      ><${Icon} name="screen" />Open the big screen</a>`
    }
  </section>`;
}

/** The replays of the rounds before this one, latest first. @param {{room: Json}} props */
export const Rounds = ({ room }) => html`<section class="card stack">
  <h2>Earlier rounds</h2>
  <ul class="row round-list">
    ${range(Math.min(room.round - 1, MOST_ROUNDS)).map((back) => {
      const round = room.round - 1 - back;
      const link = href(`replay/${room.id}`, { round });
      return html`<li><a class="button small" aria-label="Replay of round ${round}" href=${link}>${round}</a></li>`;
    })}
  </ul>
</section>`;
