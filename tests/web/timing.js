// What depends on time in the client and the pages, on a clock that the test moves.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Client } from "../../clients/kibitz_web/static/kibitz.js";
import { fakeSockets } from "./fake-sockets.js";

const SNAPSHOT = {
  type: "snapshot",
  seq: 1,
  now: 5_000_000,
  elapsed_ms: 2000,
  you: { seat: "1", last_move: 0 },
  room: { round: 1, mode: "solo", seats: { 1: { name: "Ann" } } },
  boards: { main: { fields: { status: "playing" } } },
};

function seated({ mock: { timers } }) {
  timers.enable({ apis: ["setTimeout", "Date"] });
  const { WebSocket, sockets, sent } = fakeSockets();
  const room = new Client("https://example.invalid/games/", { WebSocket }).play({ room: "r", token: "t" });
  sockets[0].onopen();
  sockets[0].deliver(SNAPSHOT);
  sent.length = 0;
  return { room, sockets, sent, timers };
}

test("the socket keeps the prefix and the scheme of the base URL", (context) => {
  assert.equal(seated(context).sockets[0].url, "wss://example.invalid/games/ws/r");
});

test("a quiet link is pinged, and stays if it answers", (context) => {
  const { room, sockets, sent, timers } = seated(context);
  timers.tick(10_000);
  assert.deepEqual(sent, [{ type: "ping" }]);
  sockets[0].deliver({ type: "pong", now: 5_010_000 });
  timers.tick(9000);
  assert.deepEqual([room.state, sockets.length], ["open", 1]);
});

test("a link that died during sleep is replaced, and the move is resent", (context) => {
  const { room, sockets, sent, timers } = seated(context);
  room.move({ kind: "a" });
  room.wake();
  timers.tick(5000);
  assert.deepEqual([room.state, sockets[0].closed], ["reconnecting", true]);
  room.wake();
  sockets[1].onopen();
  sockets[1].deliver(SNAPSHOT);
  assert.deepEqual(
    sent.map(({ type, id }) => id ?? type),
    [1, "ping", "hello", 1],
  );
});

test("a socket that never opens is given up", (context) => {
  const { sockets, timers } = seated(context);
  sockets[0].onclose({ code: 1006 });
  for (const ms of [250, 20_000, 500]) timers.tick(ms);
  assert.deepEqual(
    sockets.map(({ closed }) => closed),
    [true, true, false],
  );
});

test("the clock runs on between ticks, and stops with the game", (context) => {
  const { room, sockets, timers } = seated(context);
  timers.tick(700);
  assert.deepEqual([room.elapsed(), room.now()], [2700, 5_000_700]);
  sockets[0].deliver({ type: "diff", seq: 2, boards: { main: { fields: { status: "won", elapsed_ms: 2650 } } } });
  timers.tick(3000);
  assert.equal(room.elapsed(), 2650);
});

test("the clock is right after a minute's sleep, in which no timer ran and no tick came", (context) => {
  const { room } = seated(context);
  const asleep = Date.now();
  context.mock.method(Date, "now", () => asleep + 60_000);
  assert.equal(room.elapsed(), 62_000);
});

test("closing fails the waiting moves, and nothing reopens the link", async (context) => {
  const { room, sockets, timers } = seated(context);
  const waiting = [room.move({ kind: "a" }), room.until(() => false)];
  room.close();
  room.wake();
  timers.tick(60_000);
  for (const promise of waiting) await assert.rejects(promise, { name: "Closed", code: 1000 });
  assert.equal(sockets.length, 1);
});

test("a paused room is tried slowly, and is paused until it opens", (context) => {
  const { room, sockets, timers } = seated(context);
  sockets[0].onclose({ code: 4503 });
  timers.tick(2499);
  assert.deepEqual([room.state, room.paused, sockets.length], ["reconnecting", true, 1]);
  timers.tick(2501);
  sockets[1].onopen();
  assert.equal(room.paused, true);
  sockets[1].deliver(SNAPSHOT);
  assert.deepEqual([room.state, room.paused], ["open", false]);
});
