// Who is in a match, with their ratings, and who is missing.

import { html } from "../app/preact.js";
import { Presence } from "../room/players.js";
import { isConnected } from "../room/seating.js";
import { Remaining } from "../ui/figures.js";
import { PlayerLink } from "./rating.js";

/** Why a round does not count towards ratings. @param {Json} room */
export function whyUnrated({ round, seats, ended_by }) {
  if (Object.values(seats).some(({ bot }) => bot)) return "A round with a bot is not rated.";
  if (round > 1) return "A rematch is not rated.";
  if (ended_by && ended_by !== "too_few") return "This round did not count, so no rating has changed.";
  return "This round is not rated. Two players get three rated rounds a day, with the usual options.";
}

/** @param {{live: Room, room: Json}} props */
export function Rivals({ live, room }) {
  // Word of who is connected comes a moment after they have arrived.
  const hasStarted = room.phase === "playing" || room.phase === "finished";
  const row = (
    /** @type {[string, Json]} */ [seat, { name, player, rating, bot, role, plays, waiting, away, due_at }],
  ) => {
    const notes = [
      seat === live.you?.seat && "you",
      bot && "bot",
      role?.replaceAll("_", " "),
      !hasStarted && due_at && "not here yet",
      plays === false && "sitting out",
      waiting && "out of this round",
      away && "away",
    ];
    // Following a link in this tab would be going away from the round.
    return html`<li key=${seat}>
      <${Presence} bot=${bot} online=${!away && !due_at && (!hasStarted || isConnected(live, seat))} />
      <div>
        <${PlayerLink} player=${player} name=${name} newTab=${room.phase !== "finished"} />
        <small>${notes.filter(Boolean).join(", ")}</small>
      </div>
      ${player && html`<span class="rating"><span class="unseen">Rating </span>${rating}</span>`}
    </li>`;
  };
  return html`<section class="card stack rivals">
    <div class="row apart">
      <h2>Players</h2>
      <span class="badge ${room.rated ? "live" : ""}">${room.rated ? "Rated" : "Not rated"}</span>
    </div>
    <ul class="player-list" aria-label="Players">${Object.entries(room.seats).map(row)}</ul>
    ${!room.rated && room.phase !== "finished" && html`<small>${whyUnrated(room)}</small>`}
  </section>`;
}

/** It lies over the site's header, so that the board does not move under a finger. @param {{live: Room, room: Json}} props */
export function AwayClock({ live, room }) {
  const due = Object.entries(room.seats).filter(([seat, { due_at }]) => due_at && seat !== live.you?.seat);
  const [first] = due.map(([, seat]) => seat).sort((one, other) => one.due_at - other.due_at);
  if (!first || room.phase !== "playing" || live.state !== "open") return null;
  return html`<div class="link-state">
    <p class="reconnecting away-clock">
      <bdi>${first.name}</bdi><span>is away, and loses in <${Remaining} clock=${live} until=${first.due_at} /></span>
    </p>
  </div>`;
}
