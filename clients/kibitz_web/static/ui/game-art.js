// The picture and the one line that stand for a game on the home page.

import { html } from "../app/preact.js";

/** @param {string} code A class letter, then what the tile shows. */
const tile = (code) => html`<i class="art-${code[0]}" data-text=${code.slice(1)} />`;

/** @param {string} look @param {string[]} rows */
const tiles = (look, rows) => html`<div class="art ${look}" aria-hidden="true">
  <div>
    ${rows.map((row) => html`<div>${row.split(" ").map(tile)}</div>`)}
  </div>
</div>`;

/** @type {Record<string, {blurb: string, art: Children}>} */
const KNOWN = {
  minesweeper: {
    blurb: "Clear the field by logic. Boards with no guessing are one switch away.",
    art: tiles("mines", ["o 11 h h h h", "o 11 22 f 33 h", "o o 11 22 f h", "o o o 11 22 h"]),
  },
  wordle: {
    blurb: "Five letters, six guesses, and friends who can watch you type.",
    art: tiles("words", ["iG iL iO iW cS", "cS pT cA iR pE", "cS cE cA cT cS"]),
  },
  roguelike: {
    blurb: "Ten workbooks, one term and a pencil. Finish before your willpower does.",
    art: tiles("books", ["a b c d e"]),
  },
};

/** @param {Json} game */
export const blurbOf = (game) => KNOWN[game.name]?.blurb ?? "";

/** @param {{game: Json}} props */
export const GameArt = ({ game }) =>
  KNOWN[game.name]?.art ?? tiles("words other", [`i${[...game.title.trim().toUpperCase()][0]}`]);
