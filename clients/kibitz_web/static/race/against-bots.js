// From the home page to a round against the server's bots, in one press.

import { go, href } from "../app/router.js";
import { createRoom, dropSeat } from "../app/seats.js";
import { client } from "../app/server.js";
import { loadParts } from "../room/connection.js";
import { missingPlayers } from "../room/seating.js";

/** @param {Room} live @param {Json} game */
async function fillAndStart(live, game) {
  const { room } = await live.until();
  const wanted = Math.max(1, missingPlayers(room, game));
  await Promise.all(Array.from({ length: wanted }, () => live.addBot()));
  await live.move({ kind: "room.start" });
}

/** @param {Json} game @param {string} mode */
export async function playBots(game, mode) {
  // The page's files come first, so that they do not load on the player's clock.
  await Promise.all([loadParts({ game: game.name, mode }), import("../pages/room.js")]);
  const seat = await createRoom(game.name, { mode });
  const live = client.play(seat);
  try {
    await fillAndStart(live, game);
  } catch (error) {
    dropSeat(seat);
    await client.delete(seat);
    throw error;
  } finally {
    live.close();
  }
  go(href(`room/${seat.room}`));
}
