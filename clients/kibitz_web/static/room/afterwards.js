import { seatName } from "../app/format.js";
import { html } from "../app/preact.js";
import { href } from "../app/router.js";
import { heldSeat, ownName } from "../app/seats.js";
import { site } from "../app/server.js";
import { Form, NameField } from "../ui/fields.js";
import { Icon } from "../ui/icon.js";
import { DailyStatistics } from "./daily-statistics.js";

/** @param {Json} room @param {Json} fields */
function whyUnranked(room, { assisted }) {
  if (assisted) return "A win after seeing the answer is not ranked.";
  if (room.late) return "This win is not ranked, because the puzzle's day ended before you finished.";
  return room.category ? "" : "A game with a chosen secret or custom options is not ranked.";
}

/** Renaming a seat renames its rows on the leaderboards too. @param {{live: Room, room: Json}} props */
function SignResult({ live, room }) {
  const sign = () => live.move({ kind: "room.rename", seat: room.host, name: ownName() ?? "" });
  return html`<${Form} submit="Use this name" look="" onSubmit=${sign}>
    <${NameField} hint="Your result is listed as ${seatName(room, room.host)}." />
  <//>`;
}

/** @param {Json} room */
function leaderboardOf({ game, category, daily }) {
  return href(`leaderboards/${game}`, { category, day: daily === site.server.today ? "today" : daily });
}

/** What there is to do once a round is over. @param {RoomProps} props */
export function Afterwards({ live, view: { room } }) {
  const challenge = room.challenge && heldSeat(room.id)?.challenge;
  const competes = room.mode === "solo" && !room.challenge;
  const won = live.you && live.board?.fields.status === "won";
  const unranked = competes && won && whyUnranked(room, live.board?.fields ?? {});
  const unsigned = seatName(room, room.host) === `Player ${room.host}` && !site.server.accounts;
  return html`<section class="card stack">
    <h2>Round over</h2>
    ${
      room.daily &&
      live.you &&
      html`<${DailyStatistics} game=${room.game} today=${[room.daily, site.server.today].sort().pop()} />`
    }
    ${unranked && html`<p class="warning">${unranked}</p>`}
    ${unsigned && (challenge || (competes && won && !unranked)) && html`<${SignResult} live=${live} room=${room} />`}
    ${challenge && html`<a class="button primary" href=${href(`challenge/${challenge}`)}>See how others did</a>`}
    <a class="button" href=${href(`replay/${room.id}`, { round: room.round })}><${Icon} name="play" />Watch the replay</a>
    ${competes && html`<a class="button" href=${leaderboardOf(room)}><${Icon} name="cup" />Leaderboard</a>`}
  </section>`;
}
