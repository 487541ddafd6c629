import { place } from "../../kibitz.js";
import { SPRITE, spriteOf } from "./sprites.js";

/** @typedef {{row: number, col: number}} Spot */

/** Turns a player's presses into moves, and shows each one before the server answers. */
export class Sweeper {
  /** @type {Board} */
  board;
  /** @type {Send | null} */
  move = null;
  #redraw;
  /** The places under the pointer. @type {string[]} */
  #pressed = [];
  /** How places should look until their moves are answered. @type {Map<string, {sprite: number}>} */
  #expected = new Map();

  /** @param {Board} board @param {() => void} redraw */
  constructor(board, redraw) {
    this.board = board;
    this.#redraw = redraw;
  }

  /** @param {number} row @param {number} col @returns {number} */
  spriteAt = (row, col) => {
    const sprite = this.#settled({ row, col });
    return sprite === SPRITE.hidden && this.#pressed.includes(place(row, col)) ? SPRITE.empty : sprite;
  };

  /** Holds a cell down, or the cells around a number. @param {Spot | null} spot */
  press(spot) {
    const spots = !spot ? [] : this.isOpen(spot) ? this.#around(spot) : [spot];
    this.#pressed = spots.map(({ row, col }) => place(row, col));
    this.#redraw();
  }

  /** Reveals a hidden cell, or chords a number. @param {Spot} spot */
  async open(spot) {
    if (this.#settled(spot) === SPRITE.hidden) await this.#send({ kind: "reveal", ...spot }, [spot], SPRITE.empty);
    else await this.chord(spot);
  }

  /** @param {Spot} spot */
  async chord(spot) {
    const near = (/** @type {number} */ sprite) => this.#around(spot).filter((each) => this.#settled(each) === sprite);
    const hidden = near(SPRITE.hidden);
    const count = this.#settled(spot);
    if (count && count === near(SPRITE.flag).length && hidden.length)
      await this.#send({ kind: "chord", ...spot }, hidden, SPRITE.empty);
  }

  /** Sets or clears a flag. @param {Spot} spot */
  async flag(spot) {
    if (this.isOpen(spot)) return;
    const on = this.#settled(spot) === SPRITE.hidden;
    await this.#send({ kind: "flag", ...spot, on }, [spot], on ? SPRITE.flag : SPRITE.hidden);
  }

  /** What a tap does with the flag switch on. @param {Spot} spot */
  flagOrChord(spot) {
    return this.isOpen(spot) ? this.chord(spot) : this.flag(spot);
  }

  /** @param {Json} action @param {Spot[]} spots @param {number} sprite */
  async #send(action, spots, sprite) {
    if (!this.move) return;
    const hope = { sprite };
    const places = spots.map(({ row, col }) => place(row, col));
    for (const key of places) this.#expected.set(key, hope);
    this.#redraw();
    await this.move(action);
    for (const key of places) if (this.#expected.get(key) === hope) this.#expected.delete(key);
    this.#redraw();
  }

  /** @param {Spot} spot */
  #settled({ row, col }) {
    const key = place(row, col);
    const cell = this.board.cells.get(key);
    const expected = cell?.state === "revealed" ? undefined : this.#expected.get(key);
    return expected?.sprite ?? spriteOf(cell, this.board.fields.exploded);
  }

  /** @param {Spot} spot */
  isOpen(spot) {
    return this.#settled(spot) < SPRITE.hidden;
  }

  /** @param {Spot} spot @returns {Spot[]} */
  #around({ row, col }) {
    const { rows, cols } = this.board.fields;
    return [-1, 0, 1]
      .flatMap((down) => [-1, 0, 1].map((right) => ({ row: row + down, col: col + right })))
      .filter((near) => near.row >= 0 && near.row < rows && near.col >= 0 && near.col < cols);
  }
}
