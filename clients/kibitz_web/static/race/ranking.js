import { href } from "../app/router.js";

/**
 * To be `placed`, and so to get a medal, a racer must have won or be ahead of someone.
 * @typedef {{seat: string, name: string, place: number, placed: boolean, status: string, result?: string,
 *   total: number}} Racer
 */

/** @param {Json} room */
export const replayOf = (room) => (/** @type {string} */ seat) =>
  href(`replay/${room.id}`, { round: room.round, seat });

/**
 * Number by number, and a list before any longer one that it begins.
 * @param {number[]} first @param {number[]} second
 */
function compare(first, second) {
  const differs = first.findIndex((number, index) => index < second.length && number !== second[index]);
  return differs < 0 ? first.length - second.length : first[differs] - second[differs];
}

/** @template T @param {T[]} rows @param {(row: T) => number[]} rankOf @returns {(T & {place: number})[]} */
function inPlaces(rows, rankOf) {
  const sorted = [...rows].sort((first, second) => compare(rankOf(first), rankOf(second)));
  let place = 1;
  return sorted.map((row, index) => {
    if (index && compare(rankOf(sorted[index - 1]), rankOf(row))) place = index + 1;
    return { ...row, place };
  });
}

/** @param {RoomView} view */
function asBoardsStand({ room, boards }) {
  const racers = Object.entries(room.seats).flatMap(([seat, { name, points = 0 }]) => {
    const fields = boards[seat]?.fields;
    return fields ? { seat, name, total: points, status: fields.status, result: fields.rank_text } : [];
  });
  return inPlaces(racers, ({ seat }) => boards[seat].fields.rank ?? [Number.MAX_SAFE_INTEGER]);
}

/** What a versus game that ranks its seats says of them. @param {RoomView} view */
function asGameSays({ room, boards }) {
  /** @type {Json[]} */
  const standings = Array.isArray(boards.main?.fields.standings) ? boards.main.fields.standings : [];
  // A game that does not rank its seats may have a field of its own by this name.
  return standings.flatMap((row) => {
    const seat = room.seats[row?.seat];
    if (seat?.points === undefined) return [];
    return {
      seat: row.seat,
      place: row.place,
      result: row.result,
      name: seat.name,
      total: seat.points,
      status: "playing",
    };
  });
}

/** For a page that shows the standings itself. A game's own view may count on them. @param {Board | undefined} board @param {Json} game */
export function withoutStandings(board, game) {
  if (!board || game.view) return board;
  const { standings, ...fields } = board.fields;
  return { ...board, fields };
}

/** A race's racers or a versus round's ranked seats, best first. Equal ranks share a place. @param {RoomView} view @returns {Racer[]} */
export function ranked(view) {
  /** @type {Omit<Racer, "placed">[]} */
  const racers = view.room.results ?? (view.room.mode === "race" ? asBoardsStand(view) : asGameSays(view));
  const last = racers.at(-1)?.place;
  // Among equals the higher total is listed first, so that idle phones do not push a racer off a short list.
  const listed = [...racers].sort((first, second) => first.place - second.place || second.total - first.total);
  return listed.map((racer) => ({ ...racer, placed: racer.place !== last || racer.status === "won" }));
}

/** @template {{total: number}} T @param {T[]} racers */
export const byTotal = (racers) =>
  inPlaces(racers, ({ total }) => [-total]).map((racer) => ({ ...racer, placed: racer.total > 0 }));
