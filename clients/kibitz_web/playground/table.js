// The playground's room and its seats. It uses the same requests as any client, and keeps them for this tab.

import { range } from "../app/format.js";
import { href } from "../app/router.js";
import { client } from "../app/server.js";

/**
 * @typedef {{game: string, mode: import("../kibitz.js").Mode, people: number, bots: number, starts: boolean, options: Json}} Setup
 * @typedef {{setup: Setup, room: string, invite?: string, tokens: Record<string, string>}} Table
 */

const KEY = "kibitz:playground";
const NAMES = "Ada Ben Cleo Dev Eli Fay Gus Hana Ivo Jo Kit Lena".split(" ");

/** @param {number} index */
const nameAt = (index) => NAMES[index % NAMES.length];

/** @returns {Table | null} */
export const keptTable = () => JSON.parse(sessionStorage.getItem(KEY) ?? "null");

/** @param {Table} table */
export function keepTable(table) {
  sessionStorage.setItem(KEY, JSON.stringify(table));
  // The address says which room this page has open, as on any other.
  history.replaceState(null, "", href(`room/${table.room}`));
}

/** The fewest players that show what a mode is about. @param {Json} game @param {Setup["mode"]} mode @returns {Setup} */
export function usualSetup(game, mode = game.modes[0]) {
  const people = Math.min(Math.max(game.min_seats, 2), game.max_seats ?? Infinity);
  return { game: game.name, mode, people, bots: 0, starts: true, options: {} };
}

/** @param {Table} table @returns {Promise<Table>} */
export async function withOneMore(table) {
  const name = nameAt(Object.keys(table.tokens).length);
  const { seat, token } = await client.join(table.room, table.invite, { name });
  return { ...table, tokens: { ...table.tokens, [seat]: token } };
}

/** @param {Setup} setup @returns {Promise<Table>} */
export async function newTable(setup) {
  const { game, mode, options } = setup;
  const host = await client.create(game, { mode, options, name: nameAt(0), fair: true });
  /** @type {Table} */
  let table = { setup, room: host.room, invite: host.invite, tokens: { [host.seat]: host.token } };
  if (mode === "solo") return table;
  // The host's frame opens only afterwards, since a seat has one connection.
  const live = client.play(host);
  try {
    const { room } = await live.until();
    for (const _ of range(room.hosted ? setup.people : setup.people - 1)) table = await withOneMore(table);
    for (const _ of range(setup.bots)) await live.move({ kind: "room.add_bot" });
    if (setup.starts && room.phase === "waiting") await live.move({ kind: "room.start", countdown_ms: 0 });
    return table;
  } finally {
    live.close();
  }
}
