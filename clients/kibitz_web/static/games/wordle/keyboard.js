import { drawn } from "../../app/format.js";
import { html } from "../../app/preact.js";
import { Icon } from "../../ui/icon.js";
import { keyRowsOf } from "./letters.js";
import { MEANINGS } from "./tiles.js";

/** How many letters' width Enter and Backspace take together. */
const WIDE_KEYS = 3;

/** A click on a key leaves the focus alone, and so leaves the device's keyboard open. @param {Event} event */
export const keepFocus = (event) => event.preventDefault();

/**
 * Without `press` it only shows what is known of each letter.
 * @param {{board: Board, press?: (key: string, event: MouseEvent) => void}} props
 */
export function Keyboard({ board, press }) {
  const { keys: marks, same_letters: same = {}, language } = board.fields;
  const rows = keyRowsOf(board).map((row) => [...row]);
  const across = Math.max(0, ...rows.map((row, index) => row.length + (index === rows.length - 1 ? WIDE_KEYS : 0)));
  const keyless = Object.keys(marks).filter((letter) => !rows.flat().includes(letter));

  const shown = (/** @type {string} */ letter) =>
    html`<span lang=${language} data-mark=${marks[same[letter] ?? letter]}>${drawn(letter)}</span>`;
  const pressable = (/** @type {string} */ key) => {
    const mark = marks[same[key] ?? key];
    return html`<button
      class=${key.length > 1 ? "wide" : ""}
      lang=${key.length > 1 ? undefined : language}
      data-mark=${mark}
      aria-label=${mark ? `${key}, ${MEANINGS[mark]}` : key}
      onMouseDown=${keepFocus}
      onClick=${(/** @type {MouseEvent} */ event) => press?.(key, event)}
    >${key === "Backspace" ? html`<${Icon} name="erase" />` : drawn(key)}</button>`;
  };
  if (press) rows.push(["Enter", ...(rows.pop() ?? []), "Backspace"]);
  return html`<div
    class="wordle-keys"
    style=${{ "--across": across || 10 }}
    role="group"
    aria-label="Keyboard"
    aria-hidden=${!press}
  >
    ${rows.map((row) => html`<div>${row.map(press ? pressable : shown)}</div>`)}
    ${keyless.length > 0 && html`<div class="keyless">${keyless.sort().map(shown)}</div>`}
  </div>`;
}
