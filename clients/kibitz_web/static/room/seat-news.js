import { seatName } from "../app/format.js";
import { toast } from "../app/notices.js";
import { useLayoutEffect, useRef } from "../app/preact.js";
import { lossWarning } from "./fairness.js";
import { playersOf } from "./seating.js";

/** In a larger room, people come and go too often to tell of each. */
const MOST_SEATS_TO_FOLLOW = 12;

/** Who has gone from a round, or come back to it. @param {Json} before @param {Json} room @param {string} own */
function comingsAndGoings(before, room, own) {
  const players = playersOf(before);
  if (before.phase !== "playing" || players.length > MOST_SEATS_TO_FOLLOW) return [];
  return players.flatMap(([seat, { name, away }]) => {
    const now = room.seats[seat];
    if (seat === own) return [];
    // A match says this itself, with what follows from it.
    if (room.matched && (room.phase === "finished" || now?.due_at)) return [];
    if (!now) return `${name} is no longer in the room.`;
    // Going away can end the round, which then needs the explanation most.
    if (now.away && !away) return `${name} is away.`;
    return away && !now.away && room.phase === "playing" ? `${name} is back.` : [];
  });
}

/** Tells a seat why its board, its controls or its company have changed. @param {RoomProps} props */
export function SeatNews({ live, view: { room } }) {
  const last = useRef(room);
  useLayoutEffect(() => {
    const before = last.current;
    last.current = room;
    if (!live.you) return;
    const hosts = live.you.seat === room.host;
    const host = seatName(room, room.host);
    const wasAskedFor = playersOf(before).some(([, { again }]) => again);
    for (const news of comingsAndGoings(before, room, live.you.seat)) toast(news);
    if (before.host !== room.host) toast(hosts ? "You are the host now." : `${host} is the host now.`);
    if (before.round === room.round || hosts || wasAskedFor || room.matched || room.mode === "race") return;
    // A restart goes straight on to the lobby, so the page never shows how the round came out.
    if (lossWarning(before)) toast(`${host} cut the round short, and so lost it.`);
    else toast(room.phase === "waiting" ? `${host} is setting up a new round.` : `${host} started a new game.`);
  }, [room]);
  return null;
}
