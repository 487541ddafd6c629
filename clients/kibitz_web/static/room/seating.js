// Questions about who is in a room.

/** @param {Json} room @returns {[string, Json][]} */
export const playersOf = (room) => Object.entries(room.seats).filter(([, seat]) => seat.plays !== false);

/** This browser's entry in `room.seats`. A spectator has none. @param {Room} live @param {Json} room @returns {Json | undefined} */
export const ownSeat = (live, room) => room.seats[live.you?.seat ?? ""];

/** How many more players a round needs. @param {Json} room @param {Json} game */
export const missingPlayers = (room, game) =>
  Math.max(1, room.mode === "versus" ? game.min_seats : 1) - playersOf(room).length;

/** @param {Json} room @param {Json} game */
export const hasFreeSeat = (room, game) =>
  room.mode === "race" || (room.mode !== "solo" && playersOf(room).length < (game.max_seats ?? Infinity));

/** @param {Json} room */
export const isUnderWay = (room) => room.phase === "countdown" || room.phase === "playing";

/** Whether a seat of the room plays in the round that is under way. @param {Json} room @param {string} seat */
export const isInRound = (room, seat) =>
  isUnderWay(room) && room.seats[seat].plays !== false && !room.seats[seat].waiting;

/** @param {Room} live @param {string} seat */
export const isConnected = (live, seat) => seat === live.you?.seat || Boolean(live.presence.online?.includes(seat));

/** @param {Json} room @param {Json} role */
export const holdersOf = (room, role) => playersOf(room).filter(([, seat]) => seat.role === role.name);

/** @param {Json} room @param {Json} role */
export const isFull = (room, role) => holdersOf(room, role).length >= (role.most ?? Infinity);

/** `Ann, Bo and Cy`, or `Ann, Bo and 5 more`. Each name keeps its own direction of writing. @param {string[]} names */
export function listed(names, most = 3) {
  const parts = names.map((name) => `\u2068${name}\u2069`);
  if (parts.length > most) parts.splice(most - 1, Infinity, `${names.length - most + 1} more`);
  return new Intl.ListFormat("en-GB").format(parts);
}
