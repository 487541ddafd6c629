// Turns the moves that a game's view makes into votes, and remembers this person's own.

import { useRedraw } from "../app/hooks.js";
import { orToast, toast } from "../app/notices.js";
import { useLayoutEffect } from "../app/preact.js";
import { inPlainWords } from "../app/refusals.js";
import { Refused } from "../kibitz.js";
import { introductionOf } from "../room/introduction.js";
import { Actions } from "./actions.js";

/** A vote has no ack. A view is told that it was taken if no refusal has come in this time. */
const QUIET_MS = 400;
/** A refusal that comes later than that still takes the vote back. */
const LATEST_REFUSAL_MS = 5000;
const MENUS_KEPT = 4;
const TOO_LATE = "That poll had just ended. Look at the board, and vote again.";

/** @type {Record<string, string>} */
const REFUSALS = {
  stale_poll: TOO_LATE,
  muted: "The host has muted you, so you cannot vote in this room.",
  too_large: "That is too long to vote for.",
  bad_message: "That is not a move in this game.",
};

/** @param {Json} error */
function wordsFor({ code, message }) {
  if (/common words/.test(message)) return "The crowd plays only common words. Try another.";
  if (/text of its own/.test(message)) return "You cannot vote for words of your own in this game.";
  if (/player_key/.test(message)) return "You cannot vote here. You may need to log in first.";
  return REFUSALS[code] ?? inPlainWords(new Refused(code, message));
}

/** @typedef {{poll: number, action: Json, before?: Vote, sentAt?: number, refuse?(): void}} Vote */

export class Voter {
  /** Whether the host's moves are played at once, with no poll. */
  movesDirectly = false;
  #live;
  #game;
  #introduction;
  /** @type {Vote | undefined} */
  #latest;
  /** A vote that was sent on a link that has since dropped. @type {Vote | undefined} */
  #unsure;
  /** By poll, since a winner is named after the board has moved on. @type {Map<number, Json[]>} */
  #menus = new Map();
  /** @type {Set<() => void>} */
  #listeners = new Set();

  /** @param {Room} live @param {Json} game */
  constructor(live, game) {
    this.#live = live;
    this.#game = game;
    this.actions = new Actions(game);
    this.#introduction = introductionOf(live);
    live.subscribe((message) => this.#hear(message));
    this.#keepMenu();
  }

  /** The poll that takes votes. The board hears of a winner a moment before the next poll comes. @returns {Json | null} */
  get poll() {
    const { poll, view } = this.#live;
    const isDecided = poll && (view?.room.last_poll?.poll ?? -1) >= poll.poll;
    return poll && view?.room.phase === "playing" && !poll.next_round_at && !isDecided ? poll : null;
  }

  /** This person's vote in the open poll. @returns {Json | undefined} */
  get own() {
    return this.poll && this.#latest?.poll === this.poll.poll ? this.#latest?.action : undefined;
  }

  /** @param {Json} action @param {number} [poll] */
  nameOf = (action, poll = this.poll?.poll) => this.actions.nameOf(action, this.#menus.get(Number(poll)) ?? []);

  /** @param {() => void} listener */
  subscribe(listener) {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** @param {boolean} on */
  moveDirectly = (on) => {
    this.movesDirectly = on;
    this.#tell();
  };

  /** What a game's view is given as `move`. @type {Send} */
  move = async (action) => {
    const isDraft = this.#game.draft_kinds?.includes(action.kind);
    // A game's own view may need its drafts on the board. Wordle's does not, and each would void the poll.
    if (this.movesDirectly && !(isDraft && !this.#game.view)) return orToast(this.#live.move(action));
    return isDraft ? {} : orToast(this.#vote(action));
  };

  /** @param {Json} action */
  async #vote(action) {
    const live = this.#live;
    if (!this.poll) await live.until(({ room }) => this.poll || room.phase !== "playing");
    if (!this.poll) throw new Error(TOO_LATE);
    /** @type {Vote} */
    const vote = { poll: this.poll.poll, action, before: this.#latest?.sentAt ? this.#latest : this.#latest?.before };
    if (vote.before?.poll !== vote.poll) vote.before = undefined;
    this.#latest = vote;
    this.#tell();
    try {
      await this.#introduction.make();
      await live.until(() => live.state === "open" && live.poll);
      if (this.#latest !== vote) return {};
      if (this.poll?.poll !== vote.poll) throw new Error(TOO_LATE);
    } catch (error) {
      this.#takeBack(vote);
      throw error;
    }
    vote.sentAt = Date.now();
    live.vote(action);
    return new Promise((resolve) => {
      vote.refuse = () => resolve(null);
      setTimeout(resolve, QUIET_MS, {});
    });
  }

  /** @param {Json} message */
  #hear(message) {
    if (message.type === "poll") this.#keepMenu();
    const vote = this.#latest;
    if (this.#live.state !== "open") this.#unsure = vote?.sentAt ? vote : undefined;
    else if (message.type === "poll") this.#resend();
    const isRecent = vote?.refuse && Date.now() - (vote.sentAt ?? 0) < LATEST_REFUSAL_MS;
    if (message.refuses !== "vote" || !vote || !isRecent) return;
    toast(wordsFor(message));
    vote.refuse?.();
    this.#takeBack(vote);
  }

  /** With no ack, nothing says whether the vote arrived. If it did, it still counts once. */
  #resend() {
    if (this.own && this.#unsure === this.#latest) this.#live.vote(this.own);
    this.#unsure = undefined;
  }

  /** @param {Vote} vote */
  #takeBack(vote) {
    if (this.#latest === vote) this.#latest = vote.before;
    this.#tell();
  }

  #keepMenu() {
    if (!this.poll) return;
    this.#menus.set(this.poll.poll, this.#live.board?.fields.actions ?? []);
    if (this.#menus.size > MENUS_KEPT) this.#menus.delete(Math.min(...this.#menus.keys()));
  }

  #tell() {
    for (const listener of this.#listeners) listener();
  }
}

/** @type {WeakMap<Room, Voter>} */
const voters = new WeakMap();

/** One for each link, shared by the parts of its page. @param {RoomProps} props @returns {Voter} */
export function voterOf({ live, game }) {
  const voter = voters.get(live) ?? new Voter(live, game);
  voters.set(live, voter);
  return voter;
}

/** Redraws as this person votes. @param {RoomProps} props */
export function useVoter(props) {
  const [voter, redraw] = [voterOf(props), useRedraw()];
  useLayoutEffect(() => voter.subscribe(redraw), [voter]);
  return voter;
}
