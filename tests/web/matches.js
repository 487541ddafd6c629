// Players and matches, against the two servers at KIBITZ_URL and OTHER_URL, which share a store.

import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import { Client } from "../../clients/kibitz_web/static/kibitz.js";

const { KIBITZ_URL, OTHER_URL } = process.env;

async function match(context, client, ...terms) {
  const room = await client.match(...terms);
  context.after(() => room.close());
  return room;
}

/** A client, and a promise of the URL of its first poll. `onPoll` comes before each, and may delay or break it. */
function spied(onPoll = () => {}) {
  let tell;
  const polled = new Promise((resolve) => {
    tell = resolve;
  });
  const client = new Client(KIBITZ_URL, {
    async fetch(url, request) {
      if (request.method !== "GET" || !url.includes("/api/tickets/")) return fetch(url, request);
      tell(new URL(url).pathname);
      await onPoll(new URL(url).pathname);
      return fetch(url, request);
    },
  });
  return [client, polled];
}

test("a player goes to a second device, and printing a client does not show the key", async () => {
  const [phone, laptop] = [new Client(KIBITZ_URL), new Client(OTHER_URL)];
  const { player, key } = await phone.newPlayer({ name: "Ann" });
  const daily = await phone.create("wordle", { daily: true });
  await laptop.newPlayer({ link: (await phone.request("POST", "/api/me/links")).code });
  assert.equal((await laptop.create("wordle", { daily: true, resume: true })).room, daily.room);
  assert.equal((await new Client(OTHER_URL, { playerKey: key }).request("GET", "/api/me")).player, player);
  assert.ok(!(inspect(phone) + JSON.stringify(phone)).includes(key));
  await laptop.request("DELETE", "/api/me/keys");
  await assert.rejects(phone.match("plain"), { name: "Refused", code: "unknown_player" });
});

test("one call each gives two strangers a rated round", async (context) => {
  const [ann, bo] = await Promise.all([KIBITZ_URL, OTHER_URL].map((url) => match(context, new Client(url), "plain")));
  await ann.move({ kind: "finish", winners: [ann.you.seat] });
  const { room } = await bo.until((view) => view.room.rating_changes);
  assert.deepEqual(room.rating_changes[bo.you.seat], { rating: 1395, change: -105 });
});

test("what cannot be matched is refused in the server's words", async () => {
  await assert.rejects(new Client(KIBITZ_URL).match("chess"), { code: "unknown_game" });
  await assert.rejects(new Client(KIBITZ_URL).match("hosted"), /hosted has no matches/);
});

test("an abort cancels the ticket, even while a poll hangs", async () => {
  const [client, polled] = spied(() => new Promise(() => {}));
  const stop = new AbortController();
  const matching = client.match("plain", {}, stop.signal);
  const path = await polled;
  stop.abort();
  await assert.rejects(matching, { name: "AbortError" });
  await assert.rejects(client.request("DELETE", path), { code: "unknown_ticket" });
});

test("a ticket that is gone after an outage is asked for again", async (context) => {
  let isDown = true;
  const [client] = spied(async (path) => {
    if (!isDown) return;
    isDown = false;
    await client.request("DELETE", path);
    throw new TypeError("The link is down.");
  });
  const room = await match(context, client, "menu", { bots_after_ms: 0 });
  assert.equal(room.view.room.phase, "playing");
});

test("a ticket that another device took away is not", async () => {
  const [client] = spied((path) => client.request("DELETE", path));
  await assert.rejects(client.match("plain"), { code: "unknown_ticket" });
});

test("an abort before the start calls the match off, and the others wait again", async (context) => {
  const [terms, stop, late] = [{ mode: "versus", seats: 3 }, new AbortController(), new Client(OTHER_URL)];
  await late.newPlayer();
  const { ticket } = await late.request("POST", "/api/tickets", { game: "menu", ...terms });
  const staying = match(context, new Client(KIBITZ_URL), "menu", terms);
  const fickle = new Client(KIBITZ_URL);
  const opened = new Promise((resolve) => {
    fickle.play = (seat) => {
      const room = Client.prototype.play.call(fickle, seat);
      resolve(room);
      return room;
    };
  });
  const going = fickle.match("menu", terms, stop.signal);
  const first = await (await opened).until(
    ({ room }) => Object.values(room.seats).filter((seat) => seat.due_at).length === 1,
  );
  stop.abort();
  await assert.rejects(going, { name: "AbortError" });

  const newcomer = match(context, new Client(OTHER_URL), "menu", terms);
  const room = late.play(await late.seatFor(ticket));
  context.after(() => room.close());
  assert.equal((await staying).view.room.id, (await newcomer).view.room.id);
  assert.notEqual((await staying).view.room.id, first.room.id);
});
