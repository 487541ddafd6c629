const TICK_MS = 1000;

/** What every peer does in a room. It runs no rules: any move becomes a diff like Kibitz's for one revealed cell. */
export class Board {
  #broadcast;
  #merges;
  #unsent = [];
  #seq = 0;
  #ticking = false;

  /** With `mergeMs`, the moves of each such period go out as one diff. */
  constructor(broadcast, mergeMs = 0) {
    this.#broadcast = broadcast;
    this.#merges = mergeMs > 0;
    if (this.#merges) setInterval(() => this.#sendDiff(), mergeMs);
  }

  /** Returns the ack for the player. */
  play({ id, action }) {
    this.#seq += 1;
    this.#unsent.push({ row: action.row, col: action.col, state: "revealed", adjacent: 6 });
    if (!this.#merges) this.#sendDiff();
    if (!this.#ticking) this.#startClock();
    return { type: "ack", id, seq: this.#seq };
  }

  #sendDiff() {
    if (this.#unsent.length === 0) return;
    const main = { fields: { revealed: this.#seq }, cells: this.#unsent };
    this.#unsent = [];
    this.#broadcast({ type: "diff", seq: this.#seq, boards: { main } });
  }

  #startClock() {
    this.#ticking = true;
    const began = Date.now();
    setInterval(() => {
      const now = Date.now();
      this.#broadcast({ type: "tick", now, elapsed_ms: now - began });
    }, TICK_MS);
  }
}
