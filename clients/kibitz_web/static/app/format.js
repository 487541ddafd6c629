/** `1:05`, or `1:01:05`. @param {number} ms */
export function clockText(ms) {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const pad = (/** @type {number} */ part) => String(part).padStart(2, "0");
  return `${hours ? `${hours}:${pad(minutes)}` : minutes}:${pad(seconds % 60)}`;
}

/** A finishing time: `12.34 s`, or `1:05.20`. @param {number} ms */
export function timeText(ms) {
  const rounded = Math.round(ms / 10) * 10;
  const seconds = (rounded / 1000).toFixed(2);
  return rounded < 60_000 ? `${seconds} s` : clockText(rounded) + seconds.slice(-3);
}

/** @param {number} ms */
export const spanText = (ms) => (ms % 60_000 ? `${ms / 1000} s` : `${ms / 60_000} min`);

/** @param {number} count @param {string} one */
export const counted = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;

/** `time_limit` as `Time limit`. @param {string} name */
export const humanised = (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

/** @param {number} length */
export const range = (length, from = 0) => Array.from({ length }, (_, index) => from + index);

/** @param {string} day `YYYY-MM-DD` */
export const dayText = (day) => new Date(day).toLocaleDateString("en-GB", { dateStyle: "long", timeZone: "UTC" });

/** @param {Json} room @param {string} seat @returns {string} */
export const seatName = (room, seat) => room.seats[seat]?.name ?? `Player ${seat}`;

/** @type {Record<string, string>} */
const MODES = { solo: "Solo", coop: "Co-op", versus: "Versus", race: "Race" };

/** @param {string} mode */
export const modeText = (mode) => MODES[mode] ?? humanised(mode);

/** A code in two halves, to read aloud. @param {string} code */
export function spaced(code) {
  const half = Math.ceil(code.length / 2);
  return /[\s-]/.test(code) ? code : `${code.slice(0, half)} ${code.slice(half)}`;
}

/** @param {number} time */
export function agoText(time) {
  const minutes = Math.floor((Date.now() - time) / 60_000);
  if (minutes < 60) return minutes < 1 ? "just now" : `${minutes} min ago`;
  return minutes < 1440 ? `${Math.floor(minutes / 60)} h ago` : `${counted(Math.floor(minutes / 1440), "day")} ago`;
}

/** Styles draw these in capitals, by the rules of the element's `lang`. They would make SS of ß. @param {string} [text] */
export const drawn = (text) => text?.replaceAll("ß", "ẞ");
