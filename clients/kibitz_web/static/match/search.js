// Looks for a rival: holds one ticket, renews it through outages and sleep, and takes the seat that it leads to.

import { ensurePlayer, sendName } from "../app/player.js";
import { holdOwnSeat } from "../app/seats.js";
import { client } from "../app/server.js";
import { Client } from "../kibitz.js";
import { keepTicket } from "./tab-ticket.js";

/** @typedef {import("./tab-ticket.js").Ticket} Ticket */

const PASSING = ["network", "unavailable"];
const RETRY_MS = 1000;
/** A poll that fails is followed by another well within this time. */
const RECOVERY_MS = 2500;
/** A poll takes at most 20 s, and a ticket lapses 30 s after one. So a ticket that goes sooner was replaced. */
const LAPSE_MS = 25_000;

/** Tickets are made one at a time, so that a slow request cannot replace the ticket of a later one. */
let making = /** @type {Promise<unknown>} */ (Promise.resolve());

/** A client whose every request has these. @param {RequestInit} extras */
const clientWith = (extras) =>
  new Client(client.url, {
    playerKey: client.playerKey,
    fetch: (url, request) => fetch(url, { ...request, ...extras }),
  });

/** False if the ticket has been matched. The request outlives the page. @param {string} id */
const cancel = (id, query = "") =>
  clientWith({ keepalive: true })
    .request("DELETE", `/api/tickets/${id}${query}`)
    .then(
      () => true,
      (error) => error.code !== "already_matched",
    );

/** A new ticket is for someone who is looking at the page. */
async function untilVisible() {
  while (document.hidden)
    await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
}

export class Search {
  /**
   * `replaced`: the player has a newer ticket, in another tab or on another device. `too_late`: a cancel came after the match.
   * @type {"stopped" | "waiting" | "reconnecting" | "matched" | "replaced" | "too_late" | "failed"}
   */
  state = "stopped";
  since = Date.now();
  withBots = false;
  room = "";
  /** @type {Error | undefined} */
  error;

  #game;
  #onChange;
  #ticket = "";
  #run = new AbortController();
  #heardAt = 0;
  /** Until then the ticket may be dead already. The server says so at once, and it is then replaced. */
  #trustedFrom = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #recovery;

  /** @param {Json} game @param {() => void} onChange */
  constructor(game, onChange) {
    this.#game = game;
    this.#onChange = onChange;
  }

  get isOn() {
    return this.state === "waiting" || this.state === "reconnecting";
  }

  begin() {
    [this.since, this.withBots] = [Date.now(), false];
    this.#start("");
  }

  /** Goes back to a ticket whose match was called off, which is at the front of the queue. @param {Ticket} ticket */
  resume({ id, since }) {
    this.since = since;
    this.#start(id);
  }

  /** The last page's cancel may be on its way still, so its ticket is of use only if it was matched. @param {Ticket} ticket */
  afterReload({ id, since }) {
    this.since = since;
    this.#replace(id);
  }

  playBots() {
    if (this.withBots) return;
    this.withBots = true;
    this.#replace(this.#ticket);
  }

  /** Plays the match for which a cancel came too late. */
  accept() {
    this.#start(this.#ticket);
  }

  /** Stops looking, and cancels the ticket. False if that came too late. */
  async stop() {
    const wasOn = this.isOn && !this.#run.signal.aborted;
    this.#run.abort();
    return !(wasOn && this.#ticket) || cancel(this.#ticket);
  }

  /** For someone who goes to another page. A rival who has just been found need not wait for them. */
  quit() {
    if (this.#ticket && (this.state === "too_late" || (this.isOn && !this.#run.signal.aborted)))
      cancel(this.#ticket, "?decline=true");
    this.#run.abort();
  }

  /** @param {Search["state"]} state */
  become(state) {
    this.state = state;
    if (!this.isOn && state !== "matched") keepTicket(null);
    this.#onChange();
  }

  /** @param {string} id */
  async #replace(id) {
    const signal = this.#newRun(id);
    const isGone = !id || (await cancel(id));
    if (!signal.aborted) this.#start(isGone ? "" : id);
  }

  /** @param {string} id */
  #newRun(id) {
    this.#run.abort();
    [this.#run, this.#ticket] = [new AbortController(), id];
    this.become("waiting");
    return this.#run.signal;
  }

  /** @param {string} id A ticket to poll, or none to make one. */
  async #start(id) {
    const signal = this.#newRun(id);
    [this.#heardAt, this.#trustedFrom] = [Date.now(), id ? Date.now() + RECOVERY_MS : 0];
    while (!signal.aborted) {
      try {
        await (this.#ticket ? this.#takeSeat(signal) : this.#makeTicket(signal));
      } catch (caught) {
        if (signal.aborted) return;
        const error = /** @type {Error & {code: string}} */ (caught);
        const isLost = this.#ticket && ["unknown_ticket", "unknown_player"].includes(error.code);
        const hasLapsed = Date.now() - this.#heardAt > LAPSE_MS;
        if (PASSING.includes(error.code)) {
          this.become("reconnecting");
          await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
        } else if (!isLost) this.#end("failed", error);
        else if (error.code === "unknown_ticket" && !hasLapsed && Date.now() > this.#trustedFrom) this.#end("replaced");
        else {
          this.#ticket = "";
          await untilVisible();
          if (hasLapsed) this.since = Date.now();
          this.#trustedFrom = 0;
        }
      }
    }
  }

  /** @param {AbortSignal} signal */
  async #makeTicket(signal) {
    const { name: game, match: mode } = this.#game;
    const made = making.then(async () => {
      await ensurePlayer();
      // A ticket takes the name that the server has, and one that was just typed may not have been sent.
      await sendName().catch(() => {});
      signal.throwIfAborted();
      return client.request("POST", "/api/tickets", { game, mode, bots_after_ms: this.withBots ? 0 : undefined });
    });
    making = made.catch(() => {});
    const { ticket } = await made;
    if (signal.aborted) return void cancel(ticket);
    [this.#ticket, this.#heardAt] = [ticket, Date.now()];
    this.become("waiting");
  }

  /** @param {AbortSignal} signal */
  async #takeSeat(signal) {
    const ticket = { game: this.#game.name, id: this.#ticket, since: this.since };
    keepTicket(ticket);
    // An abort ends all its requests, its cancel too, as the page sends its own.
    const seat = await clientWith({ signal }).seatFor(ticket.id, signal, (gotThrough) => this.#onPoll(gotThrough));
    signal.throwIfAborted();
    this.room = holdOwnSeat(seat).room;
    keepTicket({ ...ticket, room: seat.room, matchedAt: Date.now() });
    this.#end("matched");
  }

  /** @param {boolean} gotThrough */
  #onPoll(gotThrough) {
    if (gotThrough) {
      this.#heardAt = Date.now();
      return;
    }
    this.#trustedFrom = Date.now() + RECOVERY_MS;
    this.become("reconnecting");
    // A poll that gets through says nothing for a long time, so the end of an outage shows only as no failure.
    clearTimeout(this.#recovery);
    this.#recovery = setTimeout(() => this.state === "reconnecting" && this.become("waiting"), RECOVERY_MS);
  }

  /** @param {Search["state"]} state @param {Error} [error] */
  #end(state, error) {
    this.#run.abort();
    this.error = error;
    this.become(state);
  }
}
