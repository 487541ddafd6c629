import { counted } from "../../app/format.js";
import { html } from "../../app/preact.js";
import { colsOf, keyRowsOf, ROWS } from "./letters.js";

/** @type {Wording} */
export const refusals = {
  unknown_word: (message) =>
    /answer/.test(message) ? "This server's dictionary does not have the word of this link." : "Not in the word list.",
  unavailable: (message) => (/dictionary/i.test(message) ? "The dictionary did not answer. Try again." : undefined),
  bad_options: (message) => {
    if (/`code`/.test(message)) return "This word link is damaged. Ask for it again.";
    // What is said of a list is in plain words already, and may quote any text of the host's.
    return /^(The list|A list|Line|Item) /.test(message) ? message : undefined;
  },
};

/** @param {Board} board */
export function nextRound({ fields: { word_number, word_count } }) {
  if (!word_count) return undefined;
  const left = word_count - word_number;
  return left ? `${counted(left, "word")} of your list to go.` : "No word of your list is left. It will begin again.";
}

/** @param {{room: Json, board: Board | undefined}} props */
export function HowToPlay({ room, board }) {
  const example = (/** @type {string} */ mark, /** @type {string} */ letter, /** @type {string} */ text) =>
    html`<li><span class="wordle-tiles"><span data-mark=${mark}>${letter}</span></span>${text}</li>`;
  const length = board && "guesses" in board.fields ? ` of ${colsOf(board)} letters` : "";
  const keyless = board && !keyRowsOf(board).length;
  return html`<p>Find the word${length} in ${ROWS} guesses. Type a guess and press Enter, and its tiles give hints:</p>
    <ul class="wordle-examples">
      ${example("correct", "a", "is in the word, in this place.")}
      ${example("partial", "b", "is in the word, in another place.")}
      ${example("incorrect", "c", "is not in the word, or not that many times.")}
    </ul>
    ${board?.fields.hard && html`<p>This is hard mode: each guess must use every hint so far.</p>`}
    ${room.mode === "race" && html`<p>Everyone has the same word. The fewest guesses win, and then the quickest.</p>`}
    ${room.mode === "coop" && html`<p>You share the ${ROWS} rows. Each of you types a word, and sees the others' words.</p>`}
    ${!keyless && html`<p>If a letter has no key, choose <b>Other letters</b> to type with your device's own keyboard.</p>`}`;
}
