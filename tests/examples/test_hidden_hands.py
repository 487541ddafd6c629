"""Reads every byte that each person is sent, and looks for cards that are not theirs."""

import re
from contextlib import AsyncExitStack

import httpx
import orjson
from websockets.asyncio.client import connect

from kibitz_client import Client
from kibitz_protocol import RoomView
from kibitz_testing import check_game
from support.authored_games import Cards

CARD = re.compile(r"card-[0-9a-f]{12}")


class Person:
    """A bare socket that keeps every frame."""

    def __init__(self, room, token=None):
        self.room, self.token = room, token
        self.frames, self.view, self.moves = [], RoomView(), 0

    async def sit(self, stack, server):
        self.socket = await stack.enter_async_context(connect(f"{server.ws_url}/ws/{self.room}", proxy=None))
        hello = {"type": "hello", "protocol": 1, **({"token": self.token} if self.token else {})}
        await self.socket.send(orjson.dumps(hello).decode())
        await self.read_until(lambda message: message["type"] == "snapshot")

    async def read_until(self, wanted):
        while True:
            self.frames.append(await self.socket.recv())
            message = orjson.loads(self.frames[-1])
            if message["type"] in ("snapshot", "diff"):
                self.view.apply(message)
            if wanted(message):
                return message

    async def move(self, **action):
        self.moves += 1
        await self.socket.send(orjson.dumps({"type": "move", "id": self.moves, "action": action}).decode())
        return await self.read_until(lambda message: message.get("id") == self.moves)

    async def catch_up(self, seq):
        if self.view.seq < seq:
            await self.read_until(lambda message: self.view.seq >= seq)

    @property
    def hand(self):
        return self.view.boards["private"].fields["cards"]

    @property
    def cards_seen(self):
        return set(CARD.findall("".join(self.frames)))


def test_the_card_game_keeps_the_contract():
    assert check_game(Cards, rounds=4).endings == {"ended": 4}


async def test_no_hand_reaches_anyone_else_even_after_a_reconnect_through_another_process(serve, redis):
    servers = [serve("--game", "support.authored_games:Cards", store=redis.url) for _ in range(2)]
    async with Client(servers[0].url) as client, httpx.AsyncClient(trust_env=False) as http, AsyncExitStack() as stack:
        host = await client.create("cards", mode="versus", public=True)
        seats = [host, await client.join(host.room, host.invite), await client.join(host.room, host.invite)]
        players, spectator = [Person(host.room, seat.token) for seat in seats], Person(host.room)
        everyone = [*players, spectator]
        for person, server in zip(everyone, servers * 2, strict=True):
            await person.sit(stack, server)
        own, played = {person: set() for person in everyone}, set()

        async def check_after(ack):
            for person in everyone:
                await person.catch_up(ack["seq"])
            for player in players:
                own[player].update(player.hand)
            for person in everyone:
                assert person.cards_seen == own[person] | played
            assert sum(map(len, own.values())) == len(set().union(*own.values()))
            for server in servers:
                room = f"{server.url}/api/rooms/{host.room}"
                for url in (room, f"{room}/replay", f"{room}/results", f"{server.url}/api/rooms"):
                    answer = (await http.get(url)).raise_for_status()
                    assert set(CARD.findall(answer.text)) <= played

        await check_after(await players[0].move(kind="room.start"))
        assert [len(player.hand) for player in players] == [2, 2, 2]
        for turn, player in enumerate(players * 2):
            own[player].add((await player.move(kind="peek"))["private"]["bottom"])
            assert player.hand[0] in (await player.move(kind="play_card", card="no such card"))["message"]
            played.add(card := player.hand[0])
            ack = await player.move(kind="play_card", card=card)
            await check_after(ack)
            if turn == 2:
                hands = [player.hand for player in players]
                servers.pop(0).kill()
                for person in everyone:
                    await person.sit(stack, servers[0])
                assert [player.hand for player in players] == hands
                await check_after(ack)

        assert spectator.view.boards["main"].status == "ended"
        assert len(set().union(*own.values()) - played) == 6
        replay = await http.get(f"{servers[0].url}/api/rooms/{host.room}/replay")
        assert set(CARD.findall(replay.text)) == played
        assert not CARD.search(servers[0].log)
