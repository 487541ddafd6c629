import { apply } from "../kibitz.js";

const LEAD_IN_MS = 600;

/** A replay, as the view at any moment. It skips the wait before the first move. */
export class Timeline {
  static STEP_MS = 100;

  #start;
  /** @type {Json[]} */
  #steps;
  #skipped;
  #view;
  #applied = 0;
  #roundMs = 0;

  /** @param {Json} replay */
  constructor({ start, steps }) {
    this.#start = this.#view = apply(null, [{ ...start, type: "snapshot" }]);
    this.#steps = steps;
    this.end = apply(this.#start, steps);
    this.began = start.now ?? 0;
    this.#skipped = this.#firstPlay() - LEAD_IN_MS;
    const length = (steps.at(-1)?.at_ms ?? 0) - this.#skipped;
    this.length = Math.ceil(length / Timeline.STEP_MS) * Timeline.STEP_MS;
  }

  /** @param {number} at */
  viewAt(at) {
    this.#roundMs = at + this.#skipped;
    const next = this.#steps.findIndex((step) => step.at_ms > this.#roundMs);
    const due = next < 0 ? this.#steps.length : next;
    if (due < this.#applied) [this.#view, this.#applied] = [this.#start, 0];
    if (due > this.#applied) this.#view = apply(this.#view, this.#steps.slice(this.#applied, due));
    this.#applied = due;
    return this.#view;
  }

  /** Where in the replay a step lies. @param {number} atMs Its time from the round's beginning. */
  positionOf(atMs) {
    return Math.max(0, atMs - this.#skipped);
  }

  /** A board's clock, at the moment last asked for. @param {string} name @returns {Clock} */
  clockOf(name) {
    const started = this.#firstPlay();
    return {
      now: () => this.began + this.#roundMs,
      elapsed: () => this.#view.boards[name]?.fields.elapsed_ms ?? Math.max(0, this.#roundMs - started),
    };
  }

  /** When the clock started, from the round's beginning. @returns {number} */
  #firstPlay() {
    const running = (/** @type {Json} */ { room, boards }) =>
      this.end.room.mode === "race" ? room?.phase === "playing" : (boards?.main?.fields?.status ?? "ready") !== "ready";
    return running(this.#start) ? 0 : ((this.#steps.find(running) ?? this.#steps[0])?.at_ms ?? 0);
  }
}
