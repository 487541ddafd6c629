// A player's rooms: the server's list, with what this browser knows better.

import { ignoring, ownPlayer } from "./player.js";
import { heldSeats } from "./seats.js";
import { client, site } from "./server.js";

/** @param {string} [cursor] @returns {Promise<{rooms: Json[], cursor?: string}>} */
export async function loadOwnRooms(cursor) {
  const path = `/api/me/rooms${cursor ? `?cursor=${encodeURIComponent(cursor)}` : ""}`;
  return (ownPlayer() && (await client.request("GET", path).catch(ignoring("unknown_player")))) || { rooms: [] };
}

/** @param {Json} row */
export const isPast = (row) => row.phase === "finished" || !row.seat;

/** A row in the shape of a held seat. The list is a few seconds behind the notes. @param {Json} row @param {Json} [held] @returns {Json} */
function asSeat(row, held) {
  const over = isPast(row);
  if (held?.at > row.moved_at && (!over || held?.round > row.round))
    return { ...row, progress: undefined, place: undefined, ...held };
  const progress = row.progress || (row.status === "playing" ? "In play" : undefined);
  return { ...row, over, progress, at: row.moved_at };
}

/**
 * The latest first. Without the server's rows, it is every seat that this browser holds.
 * @param {Json[]} [rows] @returns {Json[]}
 */
export function withHeldSeats(rows) {
  const held = new Map(heldSeats().map((seat) => [seat.room, seat]));
  const listed = new Map(rows?.map((row) => [row.room, asSeat(row, held.get(row.room))]));
  // A seat from a link, or from before there was a player, is in no list. With accounts it may be anyone's.
  const unlisted = [...held.values()].filter(
    (seat) => seat.game && !listed.has(seat.room) && (seat.player ? !rows : !site.server.accounts),
  );
  /** @type {Json[]} */
  const all = [...listed.values(), ...unlisted];
  return all.sort((first, second) => (second.at ?? 0) - (first.at ?? 0));
}
