// Runs the recorded protocol cases through the JavaScript client: `node --test tests/web/recorded-cases.js`.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { Client, Closed } from "../../clients/kibitz_web/static/kibitz.js";
import { fakeSockets } from "./fake-sockets.js";

const FOLDER = new URL("../protocol/cases/", import.meta.url);
const LONGEST_BACKOFF_MS = 5000;

function recordedForm({ seq, room, boards }) {
  const sorted = (cells) => [...cells.values()].sort((a, b) => a.row - b.row || a.col - b.col);
  const named = Object.entries(boards).map(([name, board]) => [name, { ...board, cells: sorted(board.cells) }]);
  return { seq, room, boards: Object.fromEntries(named) };
}

async function run({ token, steps }, timers) {
  const { WebSocket, sockets, sent } = fakeSockets();
  const client = new Client("http://example.invalid", { WebSocket });
  const room = token ? client.play({ room: "r", token }) : client.watch("r");
  const states = [];
  let clientId;

  const handlers = {
    open: () => sockets.at(-1).onopen(),
    receive: (message) => sockets.at(-1).deliver(message),
    move(action) {
      const index = states.push("waiting") - 1;
      const become = (state) => states.splice(index, 1, state);
      room.move(action).then(
        (ack) => become(ack.duplicate ? "settled" : "acked"),
        (error) => become(error instanceof Closed ? "failed" : `refused:${error.code}`),
      );
    },
    close(code, { reconnects }) {
      const before = sockets.length;
      sockets.at(-1).onclose({ code });
      timers.tick(LONGEST_BACKOFF_MS);
      assert.equal(sockets.length, before + (reconnects ? 1 : 0));
    },
    sent(expected) {
      const messages = sent.splice(0).filter(({ type }) => type !== "ping");
      clientId ??= messages.find(({ client }) => client)?.client.id;
      assert.deepEqual(messages, JSON.parse(JSON.stringify(expected).replaceAll("CLIENT_ID", clientId)));
    },
    moves: (expected) => assert.deepEqual(states, expected),
    view: (expected) => assert.deepEqual(recordedForm(room.view), expected),
  };
  for (const step of steps) {
    const [[name, value]] = Object.entries(step);
    handlers[name](value, step);
    await new Promise(setImmediate);
  }
}

for (const file of readdirSync(FOLDER).filter((name) => name.endsWith(".json"))) {
  test(file, ({ mock: { timers } }) => {
    timers.enable({ apis: ["setTimeout"] });
    return run(JSON.parse(readFileSync(new URL(file, FOLDER), "utf8")), timers);
  });
}
