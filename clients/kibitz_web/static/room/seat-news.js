import { seatName } from "../app/format.js";
import { toast } from "../app/notices.js";
import { useLayoutEffect, useRef } from "../app/preact.js";
import { playersOf } from "./seating.js";

/** Tells a seat why its board or its controls have changed. @param {RoomProps} props */
export function SeatNews({ live, view: { room } }) {
  const last = useRef(room);
  useLayoutEffect(() => {
    const before = last.current;
    last.current = room;
    if (!live.you) return;
    const hosts = live.you.seat === room.host;
    const host = seatName(room, room.host);
    const wasAskedFor = playersOf(before).some(([, { again }]) => again);
    if (before.host !== room.host) toast(hosts ? "You are the host now." : `${host} is the host now.`);
    if (before.round !== room.round && !hosts && !wasAskedFor && room.mode !== "race")
      toast(`${host} started a new game.`);
  }, [room]);
  return null;
}
