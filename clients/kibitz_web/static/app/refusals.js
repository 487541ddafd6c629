// Turns the server's refusals, which are written for programmers, into a player's words.

import { Refused } from "../kibitz.js";

const UNUSABLE = "The server could not use that. Check what you entered, and try again.";
export const PAUSED = "The server has paused this game, because it was taking too long. No move is lost.";
/** What marks a message as one for programmers: a quoted field, an action's kind or a setting's name. */
const JARGON = /`|\broom\.\w|\w_\w/;

/** @param {[RegExp, string][]} cases @returns {(message: string) => string | undefined} */
const byMessage = (cases) => (message) => cases.find(([pattern]) => pattern.test(message))?.[1];

/** @type {Wording} */
const COMMON = {
  // The round has moved on, and the page shows it.
  stale_round: "",
  stale_move: "Someone else moved first, so your move was not played. Take another look.",
  rate_limited: "That was too much at once. Wait a moment, and try again.",
  unknown_code: "No room has that code. Check it with the host.",
  unknown_player: "This browser was signed out, so you are starting afresh.",
  unknown_game: "This server does not offer that game.",
  internal: "The game went wrong, and nothing was changed. Try again.",
  unavailable: byMessage([
    [/paused/, PAUSED],
    [/store|status/i, "The server is busy. Try again in a moment."],
  ]),
  room_full: byMessage([
    [/max_bots/, "This room cannot have any more bots."],
    [JARGON, "Every seat is taken."],
  ]),
  bad_message: byMessage([
    [/`name`/, "Type a name that others can read."],
    [/`int`/, "Type a whole number that is not so long."],
  ]),
  bad_options: byMessage([[/`challenge`/, "This challenge can no longer be played."]]),
  too_large: byMessage([
    [/`name`/, "That name is too long."],
    [/max_cells/, "That board is too large for this many players."],
    [/max_round_entries/, "This round has had all the moves that it can hold. The host can begin a new one."],
  ]),
  not_allowed: byMessage([
    [/`invite`/, "This invite does not open the room. Ask the host for the link again."],
    [/log in/, "This site did not let you do that. You may need to log in."],
  ]),
  illegal_move: byMessage([
    [/room\.restart/, "This round has already started."],
    [/role is taken/, "Someone else has just taken that role."],
    [/`role`/, "This game no longer has that role."],
    [/`seat`/, "That player has left the room."],
  ]),
};

/** @type {Wording} */
let ofGame = {};

/** Puts the wording of the game that is on the page before the common one. @param {Wording} [wording] */
export function setGameWording(wording = {}) {
  ofGame = wording;
}

/** @param {string} message */
function withoutJargon(message) {
  const sentences = message.split(". ").filter((sentence) => !JARGON.test(sentence) && !sentence.startsWith("Bad "));
  return sentences.length ? sentences.join(". ").replace(/[\p{L}\d]$/u, "$&.") : UNUSABLE;
}

/** What to tell a player about a failure. It is empty if there is nothing to tell. @param {Error} error */
export function inPlainWords(error) {
  if (!(error instanceof Refused)) return error.message;
  const { code, message } = error;
  const from = (/** @type {Wording} */ { [code]: words }) => (typeof words === "function" ? words(message) : words);
  return from(ofGame) ?? from(COMMON) ?? withoutJargon(message);
}
