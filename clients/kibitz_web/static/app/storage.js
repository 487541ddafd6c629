// Local storage, apart for each Kibitz on one origin. Where a browser blocks it, things last until the tab closes.

import { BASE } from "./server.js";

const unsaved = new Map();

/** @param {string} name */
export const keyOf = (name) => `kibitz:${BASE.pathname}:${name}`;

/** @param {string} name @returns {Json} */
export function recall(name) {
  try {
    return unsaved.get(name) ?? JSON.parse(localStorage.getItem(keyOf(name)) ?? "{}");
  } catch {
    return {};
  }
}

/** @param {string} name @param {Json} value */
export function remember(name, value) {
  try {
    localStorage.setItem(keyOf(name), JSON.stringify(value));
    unsaved.delete(name);
  } catch {
    unsaved.set(name, value);
  }
}

/** @param {string} kept */
export function forgetAllBut(kept) {
  for (const name of unsaved.keys()) if (name !== kept) unsaved.delete(name);
  try {
    for (const key of Object.keys(localStorage)) {
      if (key.startsWith(keyOf("")) && key !== keyOf(kept)) localStorage.removeItem(key);
    }
  } catch {
    // Storage is blocked, so it has nothing.
  }
}
