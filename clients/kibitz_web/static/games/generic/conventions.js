// The fields that have a meaning of their own. One of these names with another kind of value is listed like any field.

/** @param {unknown} value */
const isText = (value) => typeof value === "string" && value !== "";

/** @param {unknown} value @param {(item: any) => unknown} test */
const isListOf = (value, test) => Array.isArray(value) && value.every(test);

/** @param {Json} fields @returns {{prompt?: string, help?: string, choices?: string[], standings?: Json[]}} */
export const conventionsOf = ({ prompt, help, choices, standings }) => ({
  ...(isText(prompt) && { prompt }),
  ...(isText(help) && { help }),
  ...(isListOf(choices, isText) && { choices }),
  ...(isListOf(standings, (row) => isText(row?.seat) && row.place > 0) && { standings }),
});

/** @param {unknown} value @returns {value is Json} */
export const isDict = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** Whether this is a dict whose keys are seats. @param {unknown} value @param {Json} room */
export function isBySeat(value, room) {
  // Each board of a race calls its own seat "1".
  const keys = isDict(value) && room.mode !== "race" ? Object.keys(value) : [];
  const seated = keys.filter((key) => Object.hasOwn(room.seats, key));
  // A page that was opened after a seat left has never heard of it.
  const mayHaveLeft = (/** @type {string} */ key) =>
    ["too_few", "conceded"].includes(room.ended_by) && /^[1-9]\d*$/.test(key);
  return seated.length > 0 && keys.every((key) => seated.includes(key) || mayHaveLeft(key));
}

/** Whether `left_ms` has a clock for the seat that is to move, which then runs down to the deadline. @param {Json} fields */
export const hasRunningClock = ({ left_ms, turn, deadline }) =>
  Boolean(deadline) && isDict(left_ms) && typeof left_ms[turn] === "number";
