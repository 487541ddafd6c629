// What this browser keeps about chat: whether it is hidden, who is hidden, and whom it has muted as a host.

import { useRedrawBy } from "../app/hooks.js";
import { ownPlayer } from "../app/player.js";
import { recall, remember } from "../app/storage.js";

/**
 * `line` is the one by which a mute was made, which can also undo it.
 * @typedef {{id: string, name: string, room?: string, line?: string}} Person
 * @typedef {{isHidden: boolean, hidden: Person[], muted: Person[]}} Hiding
 */

const MOST_KEPT = 300;

/** @type {Set<() => void>} */
const listeners = new Set();

/** @returns {Hiding} */
const hiding = () => ({ isHidden: false, hidden: [], muted: [], ...recall("chat") });

/** @param {Partial<Hiding>} changes */
function change(changes) {
  remember("chat", { ...hiding(), ...changes });
  for (const listener of listeners) listener();
}

export function useHiding() {
  useRedrawBy(listeners);
  return hiding();
}

/** A player is the same in every room, and a seat only in its own. @param {Json} room @param {Json} line @returns {string} */
export const speakerOf = (room, line) => line.player ?? `${room.id}/${line.seat}`;

/** @param {Room} live @param {Json} line */
export const isOwn = (live, { seat, player }) =>
  Boolean((seat && seat === live.you?.seat) || (player && player === ownPlayer()));

/** @param {boolean} isHidden */
export const hideChat = (isHidden) => change({ isHidden });

/** @param {Person[]} people @param {Person} person @param {boolean} on */
function listing(people, person, on) {
  const others = people.filter(({ id, room }) => id !== person.id || room !== person.room);
  return on ? [...others, person].slice(-MOST_KEPT) : others;
}

/** @param {Person} person @param {boolean} on */
export const hidePerson = (person, on) => change({ hidden: listing(hiding().hidden, person, on) });

/** The server does not say who is muted, so the host's browser keeps a note. @param {Room} live @param {Person} person @param {boolean} on */
export async function mute(live, person, on) {
  await live.move({ kind: "room.mute", line: String(person.line), on });
  change({ muted: listing(hiding().muted, person, on) });
}
