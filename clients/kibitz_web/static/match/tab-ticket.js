// The ticket that this tab holds. It outlasts a reload, and no other tab sees it.

import { BASE } from "../app/server.js";

/**
 * `since` is when the wait began. `room` and `matchedAt` are set once it is matched, and `missed` if that was called off.
 * @typedef {{game: string, id: string, since: number, room?: string, matchedAt?: number, missed?: string}} Ticket
 */

const KEY = `kibitz:${BASE.pathname}:ticket`;

/** For a browser that blocks storage. @type {Ticket | null} */
let unsaved = null;

/** @returns {Ticket | null} */
export function tabTicket() {
  try {
    return unsaved ?? JSON.parse(sessionStorage.getItem(KEY) ?? "null");
  } catch {
    return null;
  }
}

/** @param {Ticket | null} ticket */
export function keepTicket(ticket) {
  try {
    sessionStorage.setItem(KEY, JSON.stringify(ticket));
    unsaved = null;
  } catch {
    unsaved = ticket;
  }
}
