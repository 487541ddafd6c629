import { ownPlayer } from "../app/player.js";
import { useMemo } from "../app/preact.js";
import { heldSeat, holdSeat } from "../app/seats.js";

/**
 * Keeps this browser's notes on a room up to date, before anything that shows them is drawn.
 * @param {RoomProps & {held?: Seat & Json}} props
 */
export function useNotes({ live, view: { room }, module, held }) {
  const { board } = live;
  const begun = board?.fields.status === "playing" && (module.hasProgress?.(board) ?? true);
  // These rounds run even for a seat that has yet to move, or has finished.
  const isOn = room.phase === "playing" && ["race", "versus"].includes(room.mode);
  const progress = begun || isOn ? (begun && module.progress?.(board)) || "In play" : undefined;
  useMemo(() => {
    const kept = heldSeat(room.id);
    // A host who tries a player's seat link must not lose the room by it.
    if (!held || (kept?.seat === room.host && live.you?.seat !== room.host)) return;
    if (held.player && held.player !== ownPlayer()) return;
    const { game, mode, daily, round } = room;
    const notes = { game, mode, daily, round, progress, over: room.phase === "finished", at: Date.now() };
    const seat = { ...held, ...kept, token: held.token, seat: live.you?.seat ?? held.seat };
    holdSeat({ ...seat, ...notes, elapsed_ms: board?.fields.elapsed_ms });
  }, [room.phase, board?.fields.status, progress]);
}
