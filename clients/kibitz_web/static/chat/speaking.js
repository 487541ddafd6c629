// Sends lines and reactions. Neither has an ack: a line was taken if it comes back, and refused if an error comes first.

import { inPlainWords } from "../app/refusals.js";
import { Refused } from "../kibitz.js";
import { introductionOf, isOfStranger } from "../room/introduction.js";
import { isOwn } from "./hiding.js";

export const LONGEST_LINE = 200;
/** Longer than a mounting site may take to check a line. */
const PATIENCE_MS = 8000;
const REACTION_PATIENCE_MS = 1500;

/** @param {Json} error */
function wordsFor({ code, message }) {
  const wait = message.match(/speak again in (\d+) s/)?.[1];
  if (wait) return `Slow mode is on. You can speak again in ${wait} s.`;
  if (code === "muted") return "The host has muted you in this room.";
  if (code === "too_large") return `That is too long. A line can have ${LONGEST_LINE} characters.`;
  if (code === "bad_message") return "Type something that others can read.";
  if (/player_key/.test(message)) return "You cannot chat here. You may need to log in first.";
  return inPlainWords(new Refused(code, message));
}

/**
 * The first message that passes `test`, or nothing after `ms`.
 * @param {Room} live @param {number} ms @param {(message: Json) => unknown} test @returns {Promise<Json | undefined>}
 */
function next(live, ms, test) {
  return new Promise((resolve) => {
    const finish = (/** @type {Json | undefined} */ message) => {
      stop();
      clearTimeout(timer);
      resolve(message);
    };
    const stop = live.subscribe((message) => test(message) && finish(message));
    const timer = setTimeout(finish, ms);
  });
}

/** Sends as a player, and once more if the link turns out to have had none. @param {Room} live @param {() => Promise<Json | undefined>} send */
async function asPlayer(live, send) {
  const attempt = () => introductionOf(live).make().then(send);
  const first = await attempt();
  const answer = first && isOfStranger(first) ? await attempt() : first;
  if (answer?.type === "error") throw new Error(wordsFor(answer));
  return answer;
}

/** Resolves once the line is in the chat. It fails in a player's words. @param {Room} live @param {string} text */
export async function say(live, text) {
  if ([...text].length > LONGEST_LINE) throw new Error(wordsFor({ code: "too_large", message: "" }));
  const answer = await asPlayer(live, () => {
    const known = new Set(live.lines.map(({ id }) => id));
    const isEcho = (/** @type {Json} */ line) => isOwn(live, line) && !known.has(line.id);
    live.say(text);
    return next(live, PATIENCE_MS, (message) =>
      message.type === "chat" ? message.lines.some(isEcho) : message.refuses === "say",
    );
  });
  if (!answer) throw new Error("That line did not get through. Send it again.");
}

/** Someone who taps too fast is not told so. @param {Room} live @param {string} emoji */
export function react(live, emoji) {
  return asPlayer(live, () => {
    live.react(emoji);
    return next(
      live,
      REACTION_PATIENCE_MS,
      (message) => message.refuses === "react" && (message.code === "muted" || isOfStranger(message)),
    );
  });
}
