// This browser's record of daily puzzles, and the streaks that follow from it.

import { recall, remember } from "./storage.js";

/** @typedef {Record<string, {room: string, status: string, elapsed_ms?: number, guesses?: number}>} Days */

const DAY_MS = 86_400_000;

/** @param {string} game @returns {Days} */
export const dailyRecord = (game) => recall(`daily:${game}`);

/** Only a day's first room counts, and a win with a peek is no win. @param {Json} room @param {Json} fields */
export function recordDaily({ id, game, daily }, { status, assisted, elapsed_ms, guesses }) {
  const days = dailyRecord(game);
  if (days[daily] && days[daily].room !== id) return;
  const counted = status === "won" && assisted ? "ended" : status;
  remember(`daily:${game}`, { ...days, [daily]: { room: id, status: counted, elapsed_ms, guesses } });
}

/** @param {string} day */
const dayBefore = (day) => new Date(Date.parse(day) - DAY_MS).toISOString().slice(0, 10);

/** @param {Days} days @param {string} today */
export function statistics(days, today) {
  const over = (/** @type {string} */ day) => ["won", "lost", "ended"].includes(days[day]?.status);
  const wins = Object.keys(days).filter((day) => days[day].status === "won");
  /** @type {Record<string, number>} */
  const streakUpTo = {};
  for (const day of wins.sort()) streakUpTo[day] = (streakUpTo[dayBefore(day)] ?? 0) + 1;
  return {
    played: Object.keys(days).filter(over).length,
    won: wins.length,
    // A streak lives on while today's puzzle can still be won.
    streak: streakUpTo[over(today) ? today : dayBefore(today)] ?? 0,
    longest: Math.max(0, ...Object.values(streakUpTo)),
    fastest: wins.length ? Math.min(...wins.map((day) => days[day].elapsed_ms ?? 0)) : null,
    guesses: wins.flatMap((day) => days[day].guesses ?? []),
  };
}
