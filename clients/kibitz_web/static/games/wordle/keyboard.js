import { html } from "../../app/preact.js";
import { Icon } from "../../ui/icon.js";
import { MEANINGS } from "./tiles.js";

const LINES = [[..."qwertyuiop"], [..."asdfghjkl"], ["Enter", ..."zxcvbnm", "Backspace"]];

/**
 * A click leaves the focus where it was, so the real Enter key never presses the last key clicked.
 * @param {Event} event
 */
const keepFocus = (event) => event.preventDefault();

/**
 * Without `press` it only shows what is known of each letter.
 * @param {{marks: Json, press?: (key: string) => void}} props
 */
export function Keyboard({ marks, press }) {
  const show = (/** @type {string} */ key) => {
    const mark = marks[key];
    if (!press) return key.length === 1 && html`<span data-mark=${mark}>${key}</span>`;
    return html`<button
      class=${key.length > 1 ? "wide" : ""}
      data-mark=${mark}
      aria-label=${mark ? `${key}, ${MEANINGS[mark]}` : key}
      onMouseDown=${keepFocus}
      onClick=${() => press(key)}
    >${key === "Backspace" ? html`<${Icon} name="erase" />` : key}</button>`;
  };
  return html`<div class="wordle-keys" role="group" aria-label="Keyboard" aria-hidden=${!press}>
    ${LINES.map((line) => html`<div>${line.map(show)}</div>`)}
  </div>`;
}
