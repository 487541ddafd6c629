// The end of a match's round: who won, why, and what it did to each rating.

import { useAnnouncement, useLoad } from "../app/hooks.js";
import { html, useRef } from "../app/preact.js";
import { client } from "../app/server.js";
import { RaceAnswer } from "../race/podium.js";
import { listed } from "../room/seating.js";
import { Change, PlayerLink } from "./rating.js";
import { whyUnrated } from "./rivals.js";

const VOID_ENDINGS = ["abandoned", "rules_changed"];
/** How often to ask again for results that did not load. */
const RETRY_MS = 2000;

/** @param {Json} row */
const walkedOut = ({ result, status }) => result === "left" && status === "lost";

/** A room shows the results only of rounds that give points. The others' are asked for. @param {Json} room @returns {Json[] | undefined} */
function usePlacings(room) {
  const loaded = useRef(/** @type {Json[] | undefined} */ (undefined));
  const load = async () => {
    if (room.results || loaded.current?.length) return;
    loaded.current = (await client.results(room.id)).filter(({ round }) => round === room.round);
  };
  useLoad(load, [], room.results || VOID_ENDINGS.includes(room.ended_by) ? 0 : RETRY_MS);
  return room.results ?? loaded.current;
}

/** @param {Json[]} rows @param {Json[]} winners @param {string} [own] */
function titleOf(rows, winners, own) {
  if (!rows.length) return "Round over";
  if (winners.length === rows.length) return "A draw";
  if (winners.some(({ seat }) => seat === own)) return "You win!";
  return `${listed(winners.map(({ name }) => name))} ${winners.length > 1 ? "win" : "wins"}`;
}

/** What the results do not say by themselves. @param {RoomView} view @param {Json[]} rows @param {string} [own] */
function reasonOf({ room, boards }, rows, own) {
  if (room.ended_by === "abandoned") return "Everyone was away, so the round was abandoned.";
  if (room.ended_by === "rules_changed") return "The round was ended because the game's rules were updated.";
  // Whoever was put out for staying away keeps their seat, and whoever left does not.
  const reasons = rows.filter(walkedOut).map(({ seat, name }) => {
    if (seat === own) return "You were away too long, which counts as last place.";
    return `${listed([name])} ${room.seats[seat] ? "was away too long" : "left"}.`;
  });
  if (reasons.length || room.mode !== "race" || !rows.length) return reasons.join(" ");
  if (Object.values(boards).some(({ fields }) => fields.status === "ended")) return "Time ran out.";
  if (rows.some(({ status }) => status === "won")) return "";
  return rows.every(({ place }) => place === 1)
    ? "Nobody beat the game."
    : "Nobody beat the game, so the furthest wins.";
}

/** @param {RoomProps} props */
export function Result({ live, view, game }) {
  const { room } = view;
  const own = live.you?.seat;
  const placings = usePlacings(room) ?? [];
  const rows = VOID_ENDINGS.includes(room.ended_by ?? "") ? [] : placings;
  const winners = rows.filter(({ place }) => place === 1);
  const title = titleOf(rows, winners, own);
  const reason = reasonOf(view, rows, own);
  const changes = room.rating_changes ?? {};
  const ownChange = changes[own ?? ""];
  // The generic view names the winners itself.
  const isTitled = room.mode === "race" || game.view || !live.board?.fields.winners;
  useAnnouncement(isTitled && rows.length > 0 && title);
  useAnnouncement(ownChange && `Your rating is now ${ownChange.rating}.`);

  const row = (/** @type {Json} */ { seat, name, place, result }) => {
    const { player, rating = changes[seat]?.rating } = room.seats[seat] ?? {};
    return html`<tr key=${seat} class=${seat === own ? "own" : ""}>
      <td><span class="place" data-place=${winners.length < rows.length && place}>${place}</span></td>
      <th scope="row"><${PlayerLink} player=${player} name=${name} />${result && html` <small>${result}</small>`}</th>
      <td class="number">${rating} ${changes[seat] && html`<${Change} change=${changes[seat].change} />`}</td>
    </tr>`;
  };
  return html`<section class="card match-result ${title === "You win!" ? "won" : ""}" aria-label="Result">
    <div>
      ${isTitled && html`<h2>${title}</h2>`}
      ${reason && html`<p>${reason}</p>`}
      <${RaceAnswer} view=${view} />
      ${!room.rated && html`<small>${whyUnrated(room)}</small>`}
    </div>
    ${
      rows.length > 0 &&
      html`<table class="results" aria-label="Ratings">
        <thead class="unseen"><tr><th>Place</th><th>Name</th><th>Rating</th></tr></thead>
        <tbody>${rows.map(row)}</tbody>
      </table>`
    }
    ${room.rated && !room.rating_changes && html`<small class="pending">Working out the new ratings…</small>`}
  </section>`;
}
