// The panels beside the board that anyone may see.

import { linkTo } from "../app/links.js";
import { html } from "../app/preact.js";
import { href } from "../app/router.js";
import { heldSeat } from "../app/seats.js";
import { client, site } from "../app/server.js";
import { spaced } from "../race/joining.js";
import { LinkField } from "../ui/copy.js";
import { Icon } from "../ui/icon.js";
import { DailyStatistics } from "./daily-statistics.js";
import { NextRound } from "./host.js";

/** @param {RoomProps} props */
export function Sharing({ live, view: { room } }) {
  const { invite, code } = live.you ?? {};
  // While a room waits, its invitation has the middle of the page.
  const invites = invite && room.mode !== "solo" && room.phase !== "waiting";
  return html`<section class="card stack">
    <h2>Share</h2>
    <${LinkField} label="Watch link" link=${linkTo(`room/${room.id}`)} />
    ${
      invites &&
      html`<${LinkField}
        label="Invite link"
        link=${linkTo(`room/${room.id}`, { invite })}
        hint=${code && `Or read out the code ${spaced(code)}.`}
      />`
    }
    ${
      room.mode === "race" &&
      html`<a
        class="button"
        target="_blank"
        href=${href(`screen/${room.id}`, { code, invite })}
      ><${Icon} name="screen" />Open the big screen</a>`
    }
  </section>`;
}

/** @param {{room: Json}} props */
function Downloads({ room }) {
  const results = `${client.url}/api/rooms/${room.id}/results`;
  return html`<div class="row even">
    <a
      class="button"
      href="${results}?format=csv"
      download="results.csv"
      aria-label="Download results as CSV"
    ><${Icon} name="download" />CSV</a>
    <a
      class="button"
      href=${results}
      download="results.json"
      aria-label="Download results as JSON"
    ><${Icon} name="download" />JSON</a>
  </div>`;
}

/** What there is to do once a round is over. @param {RoomProps} props */
export function Afterwards(props) {
  const { live, view } = props;
  const { room } = view;
  const challenge = room.challenge && heldSeat(room.id)?.challenge;
  const leaders = href(`leaderboards/${room.game}`, room.daily && { category: "daily", day: room.daily });
  return html`<section class="card stack">
    <h2>Round over</h2>
    ${
      room.daily &&
      live.you &&
      html`<${DailyStatistics} game=${room.game} today=${[room.daily, site.server.today].sort().pop()} />`
    }
    ${
      room.mode === "race" &&
      live.you?.seat === room.host &&
      html`<${NextRound} ...${props} title="Next round" look="primary" />`
    }
    ${challenge && html`<a class="button primary" href=${href(`challenge/${challenge}`)}>See how others did</a>`}
    <a
      class="button"
      href=${href(`replay/${room.id}`, { round: room.round })}
    ><${Icon} name="play" />Watch the replay</a>
    ${
      room.mode === "solo" &&
      !room.challenge &&
      html`<a class="button" href=${leaders}><${Icon} name="cup" />Leaderboard</a>`
    }
    ${room.mode === "race" && html`<${Downloads} room=${room} />`}
  </section>`;
}
