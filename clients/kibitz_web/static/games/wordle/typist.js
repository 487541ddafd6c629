import { range } from "../../app/format.js";
import { toast } from "../../app/notices.js";
import { colsOf, folded, keyRowsOf, lettersOf, wordOf } from "./letters.js";

/** Holds this seat's draft, which shows before the server answers, and turns it into moves. */
export class Typist {
  /** @type {Board} */
  board;
  /** @type {Send | null} */
  move = null;
  /** As it was typed, so that an input method can go on composing it. */
  text;
  /** Rises with each refusal, to shake the row. */
  refusals = 0;
  #redraw;
  #sent;
  /** Words that were entered and are not yet scored. A quick typist is already on the next. @type {string[]} */
  #entered = [];
  /** The row that the first of them was sent for. */
  #row = 0;

  /** @param {Board} board @param {string} draft @param {() => void} redraw */
  constructor(board, draft, redraw) {
    this.board = board;
    this.text = this.#sent = draft;
    this.#redraw = redraw;
  }

  get guessing() {
    return this.#entered.length > 0;
  }

  /** What the current row shows. */
  get letters() {
    if (!this.guessing) return this.#fitted(this.text);
    return this.#row === this.board.fields.guesses ? this.#fitted(this.#entered[0]) : [];
  }

  /** @param {string} key A letter, `Backspace` or `Enter`. */
  press(key) {
    if (key === "Enter") this.enter();
    else if (key === "Backspace") this.edit(this.#fitted(this.text).slice(0, -1).join(""));
    else this.edit(this.text + key);
  }

  /** Keeps only the letters that fit the row, unless the text must stay `asTyped`. @param {string} text */
  edit(text, { asTyped = false } = {}) {
    if (!this.move) return;
    this.text = asTyped ? text : this.#fitted(text).join("");
    if (!this.guessing) this.#share();
    this.#redraw();
  }

  async enter() {
    if (!this.move) return;
    this.#entered.push(this.text);
    this.text = "";
    if (this.#entered.length > 1) return this.#redraw();
    while (this.guessing) {
      if (await this.#guess(this.#entered[0])) {
        this.#entered.shift();
        this.#sent = "";
      } else {
        // What was typed since was meant for a row that never came.
        [this.text] = this.#entered.splice(0);
        this.refusals += 1;
      }
      this.#redraw();
      // The redraw brings the scored board, which the next word must see.
      await Promise.resolve();
    }
    this.#share();
  }

  /** @param {string} text */
  #fitted(text) {
    return lettersOf(text, this.board).slice(0, colsOf(this.board));
  }

  #share() {
    const text = this.#fitted(this.text).join("");
    if (text !== this.#sent) this.move?.({ kind: "type", text });
    this.#sent = text;
  }

  /** @param {string} text */
  async #guess(text) {
    const { board } = this;
    const letters = lettersOf(text, board);
    const word = letters.join("");
    // In the scripts that have no keys here, a browser may count letters otherwise than the server does.
    const fewest = keyRowsOf(board).length ? colsOf(board) : 1;
    const tried = range(board.fields.guesses).map((row) => folded(wordOf(board, row), board));
    if (letters.length < fewest) return toast("Not enough letters");
    if (tried.includes(folded(word, board))) return toast("That word has been tried already.");
    this.#row = board.fields.guesses;
    this.#redraw();
    // Capitals can have more letters than their word, as STOSSE has, which only the server can judge.
    return this.move?.({ kind: "guess", word: letters.length > colsOf(board) ? text : word }, { seen: true });
  }
}
