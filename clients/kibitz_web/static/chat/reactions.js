// Reactions are drawn outside Preact, and their cost does not grow with their counts.

import { html, useLayoutEffect, useRef } from "../app/preact.js";
import { prefersCalm } from "../app/preferences.js";

const MOST_AT_ONCE = 24;
const SHOWN_MS = 2000;
const compact = new Intl.NumberFormat("en", { notation: "compact" });

/** @param {HTMLElement} layer @param {string} emoji @param {number} count */
function show(layer, emoji, count) {
  const still = prefersCalm();
  // Without motion each emoji has one place, and its count adds up while it shows.
  const old = /** @type {HTMLElement[]} */ ([...layer.children]).find(
    ({ dataset }) => still && dataset.emoji === emoji,
  );
  if (!old && layer.children.length >= MOST_AT_ONCE) return;
  const mark = old ?? layer.appendChild(document.createElement("span"));
  const total = count + Number(mark.dataset.count ?? 0);
  Object.assign(mark.dataset, { emoji, count: total });
  mark.replaceChildren(emoji);
  if (total > 1) mark.appendChild(document.createElement("b")).append(compact.format(total));
  mark.style.setProperty("--across", String(Math.random()));
  setTimeout(() => mark.dataset.count === String(total) && mark.remove(), SHOWN_MS);
}

/** @param {{live: Room}} props */
export function Floating({ live }) {
  const layer = useRef(/** @type {HTMLElement | null} */ (null));
  const hear = (/** @type {Json} */ { type, counts }) => {
    if (type !== "reactions" || document.hidden || !layer.current) return;
    // If there is room for only some, the most used get it.
    for (const [emoji, count] of Object.entries(counts).sort((one, other) => other[1] - one[1])) {
      show(layer.current, emoji, count);
    }
  };
  useLayoutEffect(() => live.subscribe(hear), [live]);
  return html`<div ref=${layer} class="chat-floating" aria-hidden="true" />`;
}
