// The actions on a room, against the server at KIBITZ_URL, which has the games of support/seated_games.py.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Client } from "../../clients/kibitz_web/static/kibitz.js";

const client = new Client(process.env.KIBITZ_URL);

async function open(context, seat, through = client) {
  const room = through.play(seat);
  context.after(() => room.close());
  await room.until();
  return room;
}

async function pair(context, game, guestsClient) {
  const seat = await client.create(game, { mode: "versus", fair: true });
  const guest = await open(context, await client.join(seat.room, seat.invite), guestsClient);
  return [await open(context, seat), guest, seat];
}

test("roles are picked and given back, and one that is taken is refused", async (context) => {
  const [host, guest] = await pair(context, "teams");
  await host.pick("captain");
  await assert.rejects(guest.pick("captain"), { name: "Refused", code: "illegal_move" });
  await host.pick(null);
  await guest.pick("captain");
  assert.deepEqual(guest.view.room.seats, { 1: { name: "Player 1" }, 2: { name: "Player 2", role: "captain" } });
});

test("the host of a fair room who ends a round loses it, and both ask for another", async (context) => {
  const [host, guest] = await pair(context, "listening");
  await host.move({ kind: "room.start" });
  assert.equal(host.hand.fields.own, "1");
  await host.move({ kind: "room.end" });
  assert.deepEqual(host.board.fields.winners, ["2"]);
  await guest.again();
  await guest.again(false);
  assert.equal(guest.view.room.seats[2].again, undefined);
  await Promise.all([host.again(), guest.again()]);
  await guest.until(({ room }) => room.round === 2 && room.phase === "playing");
});

test("the invite follows the host, through a hand-over and a leaving", async (context) => {
  const [first, second, { invite }] = await pair(context, "plain");
  await assert.rejects(second.handOver("1"), { code: "not_allowed" });
  await first.handOver("2");
  await second.until(({ room }) => room.host === "2");
  assert.equal(first.you.invite, undefined);
  assert.ok(second.you.invite && second.you.code);
  await second.leave();
  assert.deepEqual([second.state, second.closed.code], ["closed", 1000]);
  await first.until(({ room }) => !room.seats[2]);
  assert.equal(first.you.invite, invite);
  await assert.rejects(first.leave(), { code: "not_allowed" });
  assert.equal(first.state, "open");
});

test("a bot is added, unless the game can have none", async (context) => {
  const [host] = await pair(context, "menu");
  assert.equal(await host.addBot(), "3");
  assert.equal(host.view.room.seats[3].bot, true);
  await assert.rejects(host.addBot("captain"), { code: "illegal_move" });
  await assert.rejects((await pair(context, "plain"))[0].addBot(), { code: "not_allowed" });
});

test("leaving succeeds when the link is lost in place of its ack", async (context) => {
  class LosesAcks extends WebSocket {
    set onmessage(hear) {
      super.onmessage = hear && ((event) => (JSON.parse(event.data).type === "ack" ? this.onclose({}) : hear(event)));
    }
  }
  const [host, guest] = await pair(context, "plain", new Client(client.url, { WebSocket: LosesAcks }));
  await guest.leave();
  assert.equal(guest.closed.code, 1000);
  await host.until(({ room }) => !room.seats[2]);
});
