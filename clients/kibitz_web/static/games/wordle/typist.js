import { toast } from "../../app/notices.js";
import { place } from "../../kibitz.js";

export const LENGTH = 5;
export const ROWS = 6;

/** Turns keys into moves, and shows each letter before the server answers. */
export class Typist {
  /** @type {Board} */
  board;
  /** @type {Send | null} */
  move = null;
  /** Rises with each refusal, to shake the row. */
  refusals = 0;
  #redraw;
  /** The draft that the server has yet to confirm. @type {{row: number, letters: string[]} | null} */
  #ahead = null;
  /** Keys pressed while a guess is being scored. @type {string[] | null} */
  #held = null;

  /** @param {Board} board @param {() => void} redraw */
  constructor(board, redraw) {
    this.board = board;
    this.#redraw = redraw;
  }

  get guessing() {
    return this.#held !== null;
  }

  /** The current row. A masked letter is an empty string. @returns {string[]} */
  get letters() {
    const { fields, cells } = this.board;
    if (this.#ahead && this.#ahead.row === fields.guesses) return this.#ahead.letters;
    const row = Array.from({ length: LENGTH }, (_, col) => cells.get(place(fields.guesses, col)));
    return row.flatMap((cell) => (cell ? (cell.char ?? "") : []));
  }

  /** @param {string} key A letter, `Backspace` or `Enter`. */
  press(key) {
    const { letters } = this;
    if (!this.move) return;
    if (this.#held) this.#held.push(key);
    else if (key === "Enter") this.#guess(letters);
    else if (key === "Backspace") letters.length && this.#type(letters.slice(0, -1));
    else if (letters.length < LENGTH) this.#type([...letters, key.toLowerCase()]);
    this.#redraw();
  }

  /** @param {string[]} letters */
  async #type(letters) {
    const ahead = { row: this.board.fields.guesses, letters };
    this.#ahead = ahead;
    await this.move?.({ kind: "type", text: letters.join("") });
    if (this.#ahead === ahead) this.#ahead = null;
    this.#redraw();
  }

  /** @param {string[]} letters */
  async #guess(letters) {
    if (letters.length < LENGTH) {
      toast("Not enough letters");
      this.refusals += 1;
      return;
    }
    const held = /** @type {string[]} */ ([]);
    this.#held = held;
    const scored = await this.move?.({ kind: "guess", word: letters.join("") });
    this.#held = null;
    if (!scored) this.refusals += 1;
    this.#redraw();
    // The redraw brings the scored board, which the next keys must see.
    await Promise.resolve();
    // After a refusal they were meant for a row that never came.
    if (scored) for (const key of held) this.press(key);
  }
}
