// Short messages: toasts for everyone, and announcements for screen readers.

import { Closed } from "../kibitz.js";
import { inPlainWords } from "./refusals.js";

const TOAST_MS = 3500;

/** @param {string} className @param {number} most How many messages it keeps. */
function liveRegion(className, most) {
  const region = document.body.appendChild(Object.assign(document.createElement("div"), { className }));
  region.setAttribute("aria-live", "polite");
  return (/** @type {string} */ text) => {
    for (const old of region.querySelectorAll("p")) if (old.textContent === text) old.remove();
    const line = region.appendChild(Object.assign(document.createElement("p"), { textContent: text }));
    if (region.children.length > most) region.firstChild?.remove();
    setTimeout(() => line.remove(), TOAST_MS + text.length * 25);
  };
}

export const toast = liveRegion("toasts", 2);
export const announce = liveRegion("announcements unseen", 5);

/** Gives null for a failure, and says why. @template T @param {Promise<T>} work @returns {Promise<T | null>} */
export function orToast(work) {
  return work.catch((error) => {
    // A closed room has a whole page to explain it.
    const words = error instanceof Closed ? "" : inPlainWords(error);
    if (words) toast(words);
    return null;
  });
}
