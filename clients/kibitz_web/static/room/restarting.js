import { keepOptions } from "../app/seats.js";
import { ask } from "../ui/ask.js";

/**
 * Begins the next round, after a question if a game is under way. Gives the ack, or null if the answer was no.
 * @param {RoomProps} props @param {Json} [options]
 */
export async function restartRound({ live, view: { room, boards }, module, company }, options) {
  const { hasProgress = (/** @type {Board} */ board) => board.fields.status === "playing" } = module;
  const loss = company?.lossWarning(room) ?? "";
  if (loss || (room.phase === "playing" && Object.values(boards).some(hasProgress))) {
    const shared = Object.keys(room.seats).length > 1;
    const text = shared ? "This game ends unfinished, for everyone in the room." : "This game ends unfinished.";
    if (!(await ask({ title: "Start a new game?", text: text + loss, yes: "Start a new game" }))) return null;
  }
  const ack = await live.move({ kind: "room.restart", options });
  if (options) keepOptions(room.id, options);
  return ack;
}
