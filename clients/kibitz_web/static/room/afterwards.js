import { loadMeWithStreaks } from "../app/dailies.js";
import { seatName } from "../app/format.js";
import { useLoad } from "../app/hooks.js";
import { loadOwnRooms } from "../app/own-rooms.js";
import { ownName } from "../app/player.js";
import { html } from "../app/preact.js";
import { href } from "../app/router.js";
import { heldSeat } from "../app/seats.js";
import { client, site } from "../app/server.js";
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

/** @param {{room: Json}} props */
function OwnStatistics({ room }) {
  const load = async () => {
    // The server records a round a moment after its end, and gives the results only once it has.
    await client.results(room.id);
    return loadMeWithStreaks();
  };
  const { value: me } = useLoad(load, []);
  return me && html`<${DailyStatistics} record=${me.dailies[room.game]} />`;
}

/** A room does not show which challenge it is, as its id is enough to play it. @param {string} id */
async function challengeOf(id) {
  return heldSeat(id)?.challenge ?? (await loadOwnRooms()).rooms.find((row) => row.room === id)?.challenge;
}

/** What there is to do once a round is over. @param {RoomProps} props */
export function Afterwards({ live, view: { room } }) {
  const { value: challenge } = useLoad(async () => room.challenge && challengeOf(room.id), []);
  const competes = room.mode === "solo" && !room.challenge;
  const won = live.you && live.board?.fields.status === "won";
  const unranked = competes && won && !room.unranked && whyUnranked(room, live.board?.fields ?? {});
  const unsigned = seatName(room, room.host) === `Player ${room.host}` && !site.server.accounts && !room.unranked;
  return html`<section class="card stack">
    <h2>Round over</h2>
    ${room.daily && live.you && html`<${OwnStatistics} room=${room} />`}
    ${unranked && html`<p class="warning">${unranked}</p>`}
    ${unsigned && (challenge || (competes && won && !unranked)) && html`<${SignResult} live=${live} room=${room} />`}
    ${challenge && html`<a class="button primary" href=${href(`challenge/${challenge}`)}>See how others did</a>`}
    <a class="button" href=${href(`replay/${room.id}`, { round: room.round })}><${Icon} name="play" />Watch the replay</a>
    ${competes && html`<a class="button" href=${leaderboardOf(room)}><${Icon} name="cup" />Leaderboard</a>`}
    ${room.matched && html`<a class="button" href=${href(`ladder/${room.game}`)}><${Icon} name="cup" />Ladder</a>`}
  </section>`;
}
