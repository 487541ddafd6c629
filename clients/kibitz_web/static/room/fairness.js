// What the server holds a playing host to in a fair room, so that the page can say so beforehand.

/** @param {Json} room */
export const hostPlays = (room) => room.seats[room.host].plays !== false;

/** @param {Json} room */
export const bindsHost = (room) => room.fair && room.host && hostPlays(room) && !room.seats[room.host].waiting;

/** The end of a question about cutting this round short. It is empty where that costs nothing. @param {Json} room */
export function lossWarning(room) {
  if (!(bindsHost(room) && room.mode === "versus" && room.phase === "playing")) return "";
  const { role } = room.seats[room.host];
  const team = room.roles?.find((/** @type {Json} */ { name }) => name === role)?.team;
  return ` You are playing, so the round counts as ${team ? "your team's" : "your"} loss.`;
}
