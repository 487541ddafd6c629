// The Kibitz client for browsers, React Native and Node. One module, with no dependency.

/**
 * @typedef {Record<string, any>} Json
 * @typedef {{row: number, col: number} & Json} Cell
 * @typedef {{room: string, seat: string, token: string, invite?: string, code?: string}} Seat
 * @typedef {{quietMs: number, answerMs: number, openMs: number, retryMs: number, maxRetryMs: number}} Timing
 * @typedef {{WebSocket?: typeof WebSocket, fetch?: typeof fetch, timing?: Partial<Timing>,
 *   playerKey?: string}} Settings
 * @typedef {"solo" | "coop" | "versus" | "race" | "crowd"} Mode
 * @typedef {{options?: Json, mode?: Mode, name?: string, public?: boolean, tick_ms?: number, bot?: boolean,
 *   fair?: boolean, daily?: boolean, challenge?: string, resume?: boolean} & Audience} NewRoom
 * @typedef {{chat?: boolean, slow_ms?: number, delay_ms?: number, analysis?: boolean, vote_ms?: number}} Audience
 * @typedef {{mode?: Mode, options?: Json, seats?: number, bots_after_ms?: number}} NewTicket
 */

/**
 * What everyone sees of a room and its seats. The protocol's manual describes each key.
 * @typedef {{id: string, game: string, mode: Mode, round: number, host: string, seats: Record<string, SeatInfo>,
 *   public: boolean, tick_ms: number, phase: "waiting" | "countdown" | "playing" | "finished",
 *   starts_at?: number, ends_at?: number, locked?: boolean, fair?: boolean, hosted?: boolean, roles?: Role[],
 *   daily?: string, challenge?: boolean, category?: string, late?: boolean, ended_by?: string, results?: Placing[],
 *   last_moves?: {seat: string, row?: number, col?: number}[], unranked?: boolean, matched?: boolean,
 *   rated?: boolean, rating_changes?: Record<string, {rating: number, change: number}>, absent?: string[],
 *   last_poll?: Json} & Audience} RoomInfo
 * @typedef {{name: string, bot?: boolean, plays?: boolean, points?: number, role?: string, waiting?: boolean,
 *   away?: boolean, again?: boolean, player?: string, rating?: number, due_at?: number}} SeatInfo
 * @typedef {{name: string, team: string | null, fewest: number, most: number | null}} Role
 * @typedef {{place: number, seat: string, name: string, status: string, result: string, elapsed_ms: number,
 *   points: number, total: number}} Placing
 */

/**
 * @typedef {{seat: string, last_move: number, invite?: string, code?: string}} You
 * @typedef {{kind: "room.leave" | "room.end"} | {kind: "room.again" | "room.lock" | "room.play", on?: boolean}
 *   | {kind: "room.pick", role: string | null} | {kind: "room.add_bot", role?: string | null}
 *   | {kind: "room.restart", options?: Json} | {kind: "room.start", countdown_ms?: number, time_limit_ms?: number}
 *   | {kind: "room.remove" | "room.relink" | "room.hand_over", seat: string}
 *   | {kind: "room.rename", seat: string, name: string} | {kind: "room.update", public?: boolean} & Audience
 *   | {kind: "room.unsay" | "room.mute", line: string, on?: boolean}} RoomAction
 */

/**
 * An item of a menu. One with `input` has an action that the player has yet to complete.
 * @template [Action=Json]
 * @typedef {{label: string, seat?: string}
 *   & ({action: Action, input?: undefined} | {action: Partial<Action>, input: string | string[]})} MenuItem
 */

/**
 * The fields that mean the same in every game.
 * @template [Action=Json]
 * @typedef {{status?: "ready" | "playing" | "won" | "lost" | "ended", winners?: string[], elapsed_ms?: number,
 *   deadline?: number, actions?: MenuItem<Action>[], standings?: {seat: string, place: number, result: string}[],
 *   rank?: number[], rank_text?: string}} CommonFields
 */

/**
 * Any of a game's own fields may be absent, as all are before a round starts. Without `Fields`, none is checked.
 * @template [Action=Json]
 * @template [Fields=unknown]
 * @typedef {{fields: unknown extends Fields ? Json : Partial<Fields> & CommonFields<Action>,
 *   cells: Map<string, Cell>, log: Json[]}} Board
 */

/**
 * @template [Action=Json]
 * @template [Fields=unknown]
 * @typedef {{seq: number, room: RoomInfo, boards: Record<string, Board<Action, Fields>>}} View
 */

const PROTOCOL = 1;
const LOG_LENGTH = 100;
const FINISHED = ["won", "lost", "ended"];
const EMPTY_VIEW = { seq: 0, room: {}, boards: {} };
const PASSING = ["network", "unavailable", "internal", "rate_limited"];
const POLL_MS = 30_000;
const CLOSED_HERE = 1000;
const FORBIDDEN = 4403;
const RATE_LIMITED = 4429;
const PAUSED = 4503;
const FINAL_CLOSES = new Map([
  [CLOSED_HERE, "The room was closed by this client."],
  [1009, "A message was too large."],
  [4400, "The server did not accept this client's hello."],
  [FORBIDDEN, "This seat's token is wrong, or the seat was removed."],
  [4404, "There is no such room."],
  [4409, "The seat was opened elsewhere."],
]);

/** @type {Timing} */
const TIMING = { quietMs: 10_000, answerMs: 5_000, openMs: 20_000, retryMs: 250, maxRetryMs: 5_000 };

/** The server said no, or over HTTP could not be reached (`network`). */
export class Refused extends Error {
  name = "Refused";

  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** The room's link has ended for good. `code` is the close code. */
export class Closed extends Error {
  name = "Closed";

  /** @param {number} code */
  constructor(code) {
    super(FINAL_CLOSES.get(code));
    this.code = code;
  }
}

/** The key of a place in `board.cells`. @param {number} row @param {number} col */
export const place = (row, col) => `${row},${col}`;

/** @param {{fields: Json} | undefined} board */
export const isFinished = (board) => FINISHED.includes(board?.fields.status);

/** @param {Json} old @param {Json} changes */
function replaceOrRemove(old, changes) {
  return Object.fromEntries(Object.entries({ ...old, ...changes }).filter(([, value]) => value !== null));
}

/** @param {Board | undefined} old @param {Json} diff @param {Set<unknown>} copies @returns {Board} */
function applyToBoard(old, diff, copies) {
  let { fields, cells, log } = old ?? { fields: {}, cells: new Map(), log: [] };
  if (diff.fields) fields = replaceOrRemove(fields, diff.fields);
  if (diff.log?.length) log = [...log, ...diff.log].slice(-LOG_LENGTH);
  if (diff.cells?.length && !copies.has(cells)) {
    cells = new Map(cells);
    copies.add(cells);
  }
  for (const cell of diff.cells ?? []) {
    if (Object.keys(cell).length > 2) cells.set(place(cell.row, cell.col), cell);
    else cells.delete(place(cell.row, cell.col));
  }
  return { fields, cells, log };
}

/**
 * The view after some snapshots, diffs or replay steps. The old view is untouched, and shares what did not change.
 * @template [Action=Json]
 * @template [Fields=unknown]
 * @param {View<Action, Fields> | null} view @param {Json[]} messages @returns {View<Action, Fields>}
 */
export function apply(view, messages) {
  let { seq, room, boards } = /** @type {{seq: number, room: Json, boards: Json}} */ (view ?? EMPTY_VIEW);
  const copies = new Set();
  for (const message of messages) {
    if (message.type === "snapshot") room = {};
    boards = message.type === "snapshot" ? {} : { ...boards };
    seq = message.seq ?? seq;
    if (message.room) {
      const { seats, ...rest } = message.room;
      room = replaceOrRemove(room, seats ? { ...rest, seats: replaceOrRemove(room.seats, seats) } : rest);
    }
    for (const [name, diff] of Object.entries(message.boards ?? {})) {
      if (diff === null) delete boards[name];
      else boards[name] = applyToBoard(boards[name], diff, copies);
    }
  }
  return { seq, room: /** @type {RoomInfo} */ (room), boards };
}

/** A server's HTTP interface, and the way into its rooms. */
export class Client {
  #settings;
  #playerKey;
  /** Otherwise an unknown ticket was replaced from another device. */
  #mayHaveLapsed = false;

  /** @param {string} url The server's base URL, with its prefix if it has one. @param {Settings} settings */
  constructor(url, settings = {}) {
    this.url = url.replace(/\/+$/, "");
    this.#settings = settings;
    this.#playerKey = settings.playerKey;
  }

  /** Goes with every request. Keep it to be the same player next time. */
  get playerKey() {
    return this.#playerKey;
  }

  set playerKey(key) {
    this.#playerKey = key;
  }

  /**
   * Becomes a new player or, with the code of a `link`, the one who made it.
   * @param {{name?: string, link?: string}} fields @returns {Promise<{player: string, key?: string}>}
   */
  async newPlayer(fields = {}) {
    const made = await this.request("POST", "/api/players", fields);
    this.playerKey = made.key;
    return made;
  }

  /**
   * Plays a stranger: gives the room once it takes moves. It makes a player if need be.
   * @template [Action=Json]
   * @template [Fields=unknown]
   * @param {string} game @param {NewTicket} fields @param {AbortSignal} [signal]
   * @returns {Promise<Room<Action, Fields>>}
   */
  async match(game, fields = {}, signal) {
    if (!this.playerKey) await this.newPlayer();
    const mode = fields.mode ?? (await this.games()).find(({ name }) => name === game)?.match ?? "versus";
    const { ticket } = await this.request("POST", "/api/tickets", { game, ...fields, mode });
    this.#mayHaveLapsed = false;
    for (;;) {
      let seat;
      try {
        seat = await this.seatFor(ticket, signal);
      } catch (error) {
        if (/** @type {Refused} */ (error)?.code !== "unknown_ticket" || !this.#mayHaveLapsed) throw error;
        return this.match(game, fields, signal);
      }
      if (signal?.aborted) {
        await within(3_000, this.request("DELETE", `/api/tickets/${ticket}?decline=true`)).catch(() => {});
        throw signal.reason;
      }
      const room = /** @type {Room<Action, Fields>} */ (this.play(seat));
      const started = room.until((view) => ["playing", "finished"].includes(view.room.phase));
      while (!(await within(POLL_MS, started, signal)) && !signal?.aborted);
      if (!signal?.aborted && room.view?.room.ended_by !== "no_show") return room;
      if (signal?.aborted && room.view) await within(3_000, room.leave()).catch(() => {});
      room.close();
    }
  }

  /**
   * Waits for a ticket's match, through outages, and takes the seat. An abort cancels the ticket, unless it is matched.
   * @param {string} ticket @param {AbortSignal} [signal]
   * @param {(gotThrough: boolean) => void} [onPoll] @returns {Promise<Seat>}
   */
  async seatFor(ticket, signal, onPoll) {
    const path = `/api/tickets/${encodeURIComponent(ticket)}`;
    for (;;) {
      if (signal?.aborted) {
        const answer = await within(3_000, this.request("DELETE", path)).catch((error) => error);
        if (answer?.code !== "already_matched") throw signal.reason;
      }
      try {
        const answer = await within(POLL_MS, this.request("GET", path), signal);
        this.#mayHaveLapsed = answer?.state !== "waiting";
        if (answer?.room) return await this.join(answer.room);
        if (!signal?.aborted) onPoll?.(Boolean(answer));
      } catch (error) {
        if (signal?.aborted) throw signal.reason;
        if (!PASSING.includes(/** @type {Refused} */ (error).code)) throw error;
        this.#mayHaveLapsed = true;
        onPoll?.(false);
        await within(500 + 1_000 * Math.random(), undefined, signal);
      }
    }
  }

  /** Makes a room, and takes its first seat. @param {string} game @param {NewRoom} fields @returns {Promise<Seat>} */
  create(game, fields = {}) {
    return this.request("POST", "/api/rooms", { game, ...fields });
  }

  /** @param {string} room @param {string} [invite] @param {Json} fields @returns {Promise<Seat>} */
  async join(room, invite, fields = {}) {
    return { room, ...(await this.request("POST", `${roomPath(room)}/seats`, { invite, ...fields })) };
  }

  /**
   * @template [Action=Json]
   * @template [Fields=unknown]
   * @param {Seat} seat @returns {Room<Action, Fields>}
   */
  play(seat) {
    return new Room(this.#socketUrl(seat.room), seat.token, this.#settings);
  }

  /**
   * @template [Action=Json]
   * @template [Fields=unknown]
   * @param {string} room @param {{analysis?: boolean}} wants @returns {Room<Action, Fields>}
   */
  watch(room, wants = {}) {
    return new Room(this.#socketUrl(room), undefined, this.#settings, () => ({ ...wants, player_key: this.playerKey }));
  }

  /** @returns {Promise<Json[]>} */
  async games() {
    return (await this.request("GET", "/api/games")).games;
  }

  /** One page of public rooms. @param {{game?: string, cursor?: string}} filter */
  lobby(filter = {}) {
    return this.request("GET", `/api/rooms${query(filter)}`);
  }

  /** @param {string} room @param {number | string} [round] */
  replay(room, round) {
    return this.request("GET", `${roomPath(room)}/replay${query({ round })}`);
  }

  /** @param {string} room @param {number | string} [round] @param {string} [board] */
  review(room, round, board) {
    return this.request("GET", `${roomPath(room)}/review${query({ round, board })}`);
  }

  /**
   * A room's code gives its invite, and a seat's code gives that seat.
   * @param {string} code @returns {Promise<{room: string, invite?: string, seat?: string, token?: string}>}
   */
  lookUpCode(code) {
    return this.request("POST", "/api/codes", { code });
  }

  /** @param {string} room @returns {Promise<Json[]>} */
  async results(room) {
    return (await this.request("GET", `${roomPath(room)}/results`)).results;
  }

  /** What the game makes of these options. It makes no room. @param {string} game @param {Json} options */
  preview(game, options) {
    return this.request("POST", `/api/games/${encodeURIComponent(game)}/preview`, { options });
  }

  /** @param {string} game @param {Json} [options] @returns {Promise<string>} */
  async createChallenge(game, options) {
    return (await this.request("POST", "/api/challenges", { game, options })).challenge;
  }

  /** @param {string} challenge */
  challenge(challenge) {
    return this.request("GET", `/api/challenges/${encodeURIComponent(challenge)}`);
  }

  /** @param {string} game @param {{category?: string, day?: string}} filter */
  leaderboard(game, filter = {}) {
    return this.request("GET", `/api/leaderboards/${encodeURIComponent(game)}${query(filter)}`);
  }

  /** Deletes a room, with its replays and results. @param {Seat} host */
  async delete(host) {
    const path = roomPath(host.room);
    try {
      // Not `Authorization`, which would replace the login that a browser sends to a proxy.
      await this.#send("DELETE", path, { "Kibitz-Token": host.token });
    } catch (error) {
      // Kibitz 0.1 knows only `Authorization`. From another site, a browser does not even send it the other header.
      const { code } = /** @type {Refused} */ (error);
      if (code !== "not_allowed" && code !== "network") throw error;
      await this.request("DELETE", path, undefined, host.token).catch((again) => {
        throw code === "network" ? again : error;
      });
    }
  }

  /**
   * An operator's request, to a path under `/api/admin`.
   * @param {string} token @param {string} method @param {string} path @param {Json} [body] @returns {Promise<any>}
   */
  admin(token, method, path, body) {
    return this.#send(method, `/api/admin${path}`, { "Kibitz-Token": token }, body);
  }

  /**
   * Any other request. Gives JSON decoded, and anything else as text.
   * @param {string} method @param {string} path @param {Json} [body] @param {string} [token] @returns {Promise<any>}
   */
  request(method, path, body, token) {
    return this.#send(method, path, token ? { Authorization: `Bearer ${token}` } : {}, body);
  }

  /** @param {string} method @param {string} path @param {Record<string, string>} headers @param {Json} [body] */
  async #send(method, path, headers, body) {
    const send = this.#settings.fetch ?? fetch;
    if (body) headers["Content-Type"] = "application/json";
    if (this.playerKey) headers["Kibitz-Player"] = this.playerKey;
    let response;
    let answer;
    try {
      response = await send(this.url + path, { method, headers, body: JSON.stringify(body) });
      answer = await (response.headers.get("Content-Type")?.includes("json") ? response.json() : response.text());
    } catch {
      throw new Refused("network", "The server cannot be reached. Check your connection and try again.");
    }
    if (response.ok) return answer;
    throw new Refused(
      answer.error?.code ?? "unavailable",
      answer.error?.message ?? `The server answered with status ${response.status}.`,
    );
  }

  /** @param {string} room */
  #socketUrl(room) {
    return `${this.url.replace(/^http/i, "ws")}/ws/${encodeURIComponent(room)}`;
  }
}

/**
 * The result of `work`, or nothing if the time runs out or the signal aborts first.
 * @param {number} ms @param {Promise<any>} [work] @param {AbortSignal} [signal] @returns {Promise<any>}
 */
function within(ms, work, signal) {
  return new Promise((resolve, reject) => {
    const stop = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", stop);
      resolve(undefined);
    };
    const timer = setTimeout(stop, ms);
    signal?.addEventListener("abort", stop);
    work?.then(resolve, reject).then(stop);
  });
}

/** @param {string} room */
const roomPath = (room) => `/api/rooms/${encodeURIComponent(room)}`;

/** @param {Json} values */
function query(values) {
  const pairs = Object.entries(values).filter(([, value]) => value);
  return pairs.map(([name, value], index) => `${index ? "&" : "?"}${name}=${encodeURIComponent(value)}`).join("");
}

/** A socket that reopens itself, and notices when it has gone dead. */
class Connection {
  #url;
  #owner;
  #Socket;
  #timing;
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #failures = 0;
  #heard = false;

  /**
   * @param {string} url @param {Settings} settings
   * @param {{hello(): Json, receive(message: Json, first: boolean): void,
   *   lost(code?: number): void, ended(code: number): void}} owner
   */
  constructor(url, settings, owner) {
    this.#url = url;
    this.#owner = owner;
    this.#Socket = settings.WebSocket ?? WebSocket;
    this.#timing = { ...TIMING, ...settings.timing };
    this.#open();
  }

  /** @param {Json} message */
  send(message) {
    this.#socket?.send(JSON.stringify(message));
  }

  wake() {
    if (!this.#socket) this.#open();
    else if (this.#heard) this.#ping();
  }

  close() {
    clearTimeout(this.#timer);
    const socket = this.#socket;
    this.#socket = null;
    this.#heard = false;
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
  }

  #open() {
    const socket = new this.#Socket(this.#url);
    this.#socket = socket;
    socket.onopen = () => this.send(this.#owner.hello());
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    socket.onclose = ({ code }) =>
      code !== CLOSED_HERE && FINAL_CLOSES.has(code) ? this.#owner.ended(code) : this.#retry(code);
    // Node reports a refused connection with this event alone. Elsewhere the close, which has the code, comes first.
    socket.onerror = () => this.#socket === socket && this.#after(100, () => this.#retry());
    this.#after(this.#timing.openMs, () => this.#retry());
  }

  /** @param {Json} message */
  #receive(message) {
    const first = !this.#heard && message.type === "snapshot";
    if (first) this.#heard = true;
    // A server that greets and then closes, as when its store is full, is still failing.
    else this.#failures = 0;
    this.#after(this.#timing.quietMs, () => this.#ping());
    this.#owner.receive(message, first);
  }

  #ping() {
    this.send({ type: "ping" });
    this.#after(this.#timing.answerMs, () => this.#retry());
  }

  /** @param {number} [code] */
  #retry(code) {
    this.close();
    const { retryMs, maxRetryMs } = this.#timing;
    const slowly = code === RATE_LIMITED || code === PAUSED;
    const longest = slowly ? maxRetryMs : Math.min(maxRetryMs, retryMs * 2 ** this.#failures);
    this.#failures += 1;
    this.#after((longest * (1 + Math.random())) / 2, () => this.#open());
    this.#owner.lost(code);
  }

  /** @param {number} delay @param {() => void} then */
  #after(delay, then) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(then, delay);
  }
}

/**
 * @typedef {{id: number, round?: number, seen?: number, action: Json,
 *   resolve(ack: Json): void, reject(error: Error): void}} Move
 */

const WAKE_EVENTS = ["visibilitychange", "online", "pageshow"];

/**
 * A room that stays in step with the server, from a seat or as a spectator.
 * @template [Action=Json] The game's actions.
 * @template [Fields=unknown] The game's own fields, in its view and its private view.
 */
export class Room {
  /** Null until the first snapshot, then a new object after each change. @type {View<Action, Fields> | null} */
  view = null;
  /** Null for a spectator. It has `invite` and `code` for as long as this seat is the host's. @type {You | null} */
  you = null;
  /** @type {{viewers: number, online?: string[]}} */
  presence = { viewers: 0 };
  /** A crowd's last `poll` message. @type {Json | null} */
  poll = null;
  /** The last `analysis` message. @type {Json | null} */
  analysis = null;
  /** The chat, oldest first. @type {Json[]} */
  lines = [];
  /** @type {"connecting" | "open" | "reconnecting" | "closed"} */
  state = "connecting";
  /** Whether the state is `reconnecting` because the server has paused the room. */
  paused = false;
  /** Why the state is `closed`. @type {Closed | null} */
  closed = null;

  #connection;
  /** @type {Set<(message: Json) => void>} */
  #listeners = new Set();
  /** @type {Set<Move>} */
  #unanswered = new Set();
  #lastMove = 0;
  #isLeaving = false;
  #wasTurnedAway = false;
  #clockOffset = 0;
  #elapsed = { ms: 0, at: 0 };

  /** @param {string} url @param {string | undefined} token @param {Settings} settings @param {() => Json} [inHello] */
  constructor(url, token, settings, inHello) {
    // The id only tells tabs apart, and `crypto.randomUUID` is missing over plain HTTP.
    const id = Math.random().toString(36).slice(2);
    let attempt = 0;
    this.#connection = new Connection(url, settings, {
      hello: () => ({
        type: "hello",
        protocol: PROTOCOL,
        ...inHello?.(),
        ...(token && { token, client: { id, attempt: ++attempt, resume: this.you !== null } }),
      }),
      receive: (message, first) => this.#receive(message, first),
      lost: (code) => this.#become("reconnecting", code === PAUSED),
      ended: (code) => {
        this.#wasTurnedAway = code === FORBIDDEN;
        this.#end(this.#wasTurnedAway && this.#isLeaving ? CLOSED_HERE : code);
      },
    });
    for (const event of WAKE_EVENTS) globalThis.addEventListener?.(event, this.wake);
  }

  /** This seat's board in a race, and otherwise the main one. @returns {Board<Action, Fields> | undefined} */
  get board() {
    return this.view?.boards[this.you?.seat ?? "main"] ?? this.view?.boards.main;
  }

  /** This seat's private view, in a game that has one. @returns {Board<Action, Fields> | undefined} */
  get hand() {
    return this.view?.boards.private;
  }

  /** The server's time. Wall time carries it forward, since other clocks stop while a phone sleeps. */
  now = () => Date.now() + this.#clockOffset;

  /** What the game's clock shows now, between ticks too. @returns {number} */
  elapsed = () => this.board?.fields.elapsed_ms ?? this.#roundElapsed();

  /** Checks the link at once. Browsers call this by themselves; in React Native, call it when the app wakes. */
  wake = () => {
    if (!this.closed) this.#connection.wake();
  };

  /**
   * Calls `listener` after each message, and with `{type: "state"}` when the link is lost or ends.
   * @param {(message: Json) => void} listener @returns {() => void} Unsubscribes.
   */
  subscribe = (listener) => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };

  /**
   * Waits until the room has a view that passes `test`.
   * @param {(view: View<Action, Fields>) => unknown} test @returns {Promise<View<Action, Fields>>}
   */
  until(test = () => true) {
    return new Promise((resolve, reject) => {
      const check = () => {
        if (this.view && test(this.view)) resolve(this.view);
        else if (this.closed) reject(this.closed);
        else return;
        stop();
      };
      const stop = this.subscribe(check);
      check();
    });
  }

  /**
   * Plays a move once, through any number of reconnects. With `seen`, the `seq` of the view that it was chosen from,
   * it is refused as `stale_move` if another seat has moved since.
   * @param {Action | RoomAction} action @param {{seen?: number}} [options] @returns {Promise<Json>} The ack.
   */
  move(action, { seen } = {}) {
    if (this.closed) return Promise.reject(this.closed);
    return new Promise((resolve, reject) => {
      const move = {
        id: 0,
        round: this.view?.room.round,
        seen,
        action: JSON.parse(JSON.stringify(action)),
        resolve,
        reject,
      };
      this.#unanswered.add(move);
      if (this.state === "open") this.#send(move);
    });
  }

  /** Takes a role before the start, or with null gives it back. @param {string | null} role */
  async pick(role) {
    await this.move({ kind: "room.pick", role });
  }

  /** Asks for another round. It starts once every connected person who plays has. */
  async again(on = true) {
    await this.move({ kind: "room.again", on });
  }

  /** Gives up this seat for good. The room is then closed, as by `close()`. */
  async leave() {
    this.#isLeaving = true;
    try {
      await this.move({ kind: "room.leave" });
      this.close();
    } catch (error) {
      // If a lost link took the ack, the server says that the seat is gone by refusing its token.
      if (!this.#wasTurnedAway) throw error;
    } finally {
      this.#isLeaving = false;
    }
  }

  /** Makes another person the host. @param {string} seat */
  async handOver(seat) {
    await this.move({ kind: "room.hand_over", seat });
  }

  /**
   * Adds a seat that the server plays.
   * @param {string | null} [role] @returns {Promise<string | null>} The seat, or null if a lost link took the answer.
   */
  async addBot(role) {
    const ack = await this.move({ kind: "room.add_bot", role });
    return ack.private?.seat ?? null;
  }

  /** Votes in the open poll. @param {Action} action */
  vote(action) {
    return this.#offer({ type: "vote", poll: this.poll?.poll, action });
  }

  /** @param {string} text */
  say(text) {
    return this.#offer({ type: "say", text });
  }

  /** @param {string} emoji */
  react(emoji) {
    return this.#offer({ type: "react", emoji });
  }

  /** False while the link is down. A refusal comes as an `error` with no id. @param {Json} message */
  #offer(message) {
    if (this.state === "open") this.#connection.send(message);
    return this.state === "open";
  }

  /** Says hello again, as after getting a player. */
  reopen() {
    if (this.closed) return;
    this.#connection.close();
    this.state = "connecting";
    this.#connection.wake();
  }

  close() {
    if (!this.closed) this.#end(CLOSED_HERE);
  }

  /** @param {Move} move */
  #send(move) {
    move.id ||= ++this.#lastMove;
    move.round ??= this.view?.room.round;
    this.#connection.send({ type: "move", id: move.id, round: move.round, seen: move.seen, action: move.action });
  }

  /** @param {Json} message @param {boolean} first */
  #receive(message, first) {
    const { type } = message;
    this.#elapsed = { ms: message.elapsed_ms ?? this.#roundElapsed(), at: Date.now() };
    if (message.now) this.#clockOffset = message.now - Date.now();
    if (type === "snapshot" || type === "diff") this.view = apply(this.view, [message]);
    if (type === "snapshot") {
      this.you = message.you ?? null;
      this.#lastMove = Math.max(this.#lastMove, this.you?.last_move ?? 0);
    }
    if (type === "poll") this.poll = message;
    if (type === "snapshot" || type === "analysis") this.analysis = type === "analysis" ? message : null;
    if (type === "chat") {
      const gone = [...message.removed, ...message.lines.map((/** @type {Json} */ line) => line.id)];
      const kept = message.whole ? [] : this.lines.filter((line) => !gone.includes(line.id));
      this.lines = [...kept, ...message.lines].sort((one, other) => one.at - other.at).slice(-2 * LOG_LENGTH);
    }
    if (type === "presence") this.presence = { viewers: message.viewers, online: message.online };
    if (type === "ack" || type === "error") this.#settle(message);
    if (first) this.#resume(message.seq);
    this.#tell(message);
  }

  /** @param {number} seq */
  #resume(seq) {
    this.state = "open";
    this.paused = false;
    const lastMove = this.you?.last_move ?? 0;
    for (const move of [...this.#unanswered]) {
      if (move.id && move.id <= lastMove) this.#settle({ type: "ack", id: move.id, seq, duplicate: true });
      else this.#send(move);
    }
  }

  /** @param {Json} answer */
  #settle(answer) {
    for (const move of this.#unanswered) {
      if (move.id !== answer.id) continue;
      this.#unanswered.delete(move);
      return answer.type === "ack" ? move.resolve(answer) : move.reject(new Refused(answer.code, answer.message));
    }
  }

  #roundElapsed() {
    const room = this.view?.room;
    if (room?.mode === "race" && room.phase === "playing" && room.starts_at) {
      return Math.max(0, this.now() - room.starts_at);
    }
    const running = this.view?.boards.main?.fields.status === "playing";
    return this.#elapsed.ms + (running ? Date.now() - this.#elapsed.at : 0);
  }

  /** @param {number} code */
  #end(code) {
    this.#connection.close();
    for (const event of WAKE_EVENTS) globalThis.removeEventListener?.(event, this.wake);
    this.closed = new Closed(code);
    for (const move of this.#unanswered) move.reject(this.closed);
    this.#unanswered.clear();
    this.#become("closed");
  }

  /** @param {Room["state"]} state */
  #become(state, paused = false) {
    this.state = state;
    this.paused = paused;
    this.#tell({ type: "state", state });
  }

  /** @param {Json} message */
  #tell(message) {
    for (const listener of [...this.#listeners]) listener(message);
  }
}
