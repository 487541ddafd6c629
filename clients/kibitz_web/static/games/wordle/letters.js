// What the page knows of a round's letters. The server has the last word on how a guess is split and scored.

import { drawn, range } from "../../app/format.js";
import { place } from "../../kibitz.js";

export const ROWS = 6;

const clusters = new Intl.Segmenter();

/** @param {Board} board @returns {number} */
export const colsOf = (board) => board.fields.cols ?? 5;

/** @param {Board} board @param {number} row @returns {(Json | undefined)[]} */
export const rowOf = (board, row) => range(colsOf(board)).map((col) => board.cells.get(place(row, col)));

/** @param {Board} board @param {number} row */
export const wordOf = (board, row) =>
  rowOf(board, row)
    .map((cell) => cell?.char ?? "")
    .join("");

/** The rows of keys on the screen. With none, the device's own keyboard types. @param {Board} board @returns {string[]} */
export const keyRowsOf = ({ fields }) => fields.keyboard ?? (fields.cols ? [] : ["qwertyuiop", "asdfghjkl", "zxcvbnm"]);

/** The language, in a form that every browser takes. @param {Board} board @returns {string} */
const localeOf = ({ fields }) => fields.language?.match(/^[a-z]{2,3}/)?.[0] ?? "und";

/** The letters in what was typed, in lower case. @param {string} typed @param {Board} board */
export function lettersOf(typed, board) {
  const { cols, same_letters: same = {} } = board.fields;
  const text = typed
    .replace(/^\P{L}+|[^\p{L}\p{M}]/gu, "")
    .normalize("NFKC")
    .toLocaleLowerCase(localeOf(board))
    .replace(/./gu, (letter) => (same[letter]?.length > 1 ? same[letter] : letter));
  // A round that does not give its columns counts each character.
  return cols ? Array.from(clusters.segment(text), ({ segment }) => segment) : (text.match(/\p{L}/gu) ?? []);
}

/** The same text for two spellings that score alike. @param {string} word @param {Board} board */
export function folded(word, board) {
  const { keyboard, language, same_letters: same = {} } = board.fields;
  const bare = (/** @type {string} */ letter) =>
    language && keyboard && !keyboard.join("").includes(letter) ? letter.normalize("NFD")[0] : letter;
  return lettersOf(word, board)
    .map((letter) => same[bare(letter)] ?? bare(letter))
    .join("")
    .replaceAll("ς", "σ");
}

/** @param {string} text @param {Board} board */
export const inCapitals = (text, board) => drawn(text)?.toLocaleUpperCase(localeOf(board));
