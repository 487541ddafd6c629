// The seats that this browser holds.

import { ensurePlayer, ownName, ownPlayer } from "./player.js";
import { preferences } from "./preferences.js";
import { go, href } from "./router.js";
import { client, site } from "./server.js";
import { recall, remember } from "./storage.js";

const MOST_KEPT = 300;

/** Newest first. @returns {(Seat & Json)[]} */
export const heldSeats = () => recall("seats").held ?? [];

/** @param {string} room */
export const heldSeat = (room) => heldSeats().find((seat) => seat.room === room);

/** @param {string} room */
const heldElsewhere = (room) => heldSeats().filter((seat) => seat.room !== room);

/** @param {Seat & Json} seat */
export function holdSeat(seat) {
  const held = [seat, ...heldElsewhere(seat.room)];
  // A game under way is the last to be forgotten.
  if (held.length > MOST_KEPT) held.splice(held.map((each) => !each.progress).lastIndexOf(true) || -1, 1);
  remember("seats", { held });
  return seat;
}

/**
 * The server shows nobody a room's options, so the form for its next round starts from this copy.
 * @param {string} room @param {Json} options
 */
export function keepOptions(room, options) {
  const seat = heldSeat(room);
  if (seat) holdSeat({ ...seat, options });
}

/** Keeps a newer token that another tab may have stored. @param {Seat} seat */
export function dropSeat({ room, token }) {
  if (heldSeat(room)?.token === token) remember("seats", { held: heldElsewhere(room) });
}

/** For a seat that the server knows as the player's. @param {Seat & Json} seat */
export const holdOwnSeat = (seat) => holdSeat({ ...seat, player: ownPlayer() });

/** Without an invite, it gives back the seat that the player has. @param {string} room @param {string} [invite] */
export async function joinRoom(room, invite) {
  if (invite) await ensurePlayer();
  return holdOwnSeat(await client.join(room, invite, { name: ownName() }));
}

/** A race may be a class, so only its host turns chat on. @param {string} mode */
export const chatsByDefault = (mode, isPublic = preferences().public) =>
  site.server.chat && mode !== "race" && (isPublic || mode === "coop" || mode === "crowd");

/** @param {string} game @param {Json} fields */
export async function createRoom(game, fields = {}) {
  await ensurePlayer();
  const chat = chatsByDefault(fields.mode, fields.public) || undefined;
  return holdOwnSeat(
    await client.create(game, { name: ownName(), public: preferences().public, fair: true, chat, ...fields }),
  );
}

/** @param {string} game @param {Json} fields */
export async function startGame(game, fields = {}) {
  const seat = await createRoom(game, fields);
  go(href(`room/${seat.room}`));
  return seat;
}
