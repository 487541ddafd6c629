"""A player over bare HTTP."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager

from support.wire import playing, post, request


class Person:
    def __init__(self, url, made):
        self.url, self.id, self.key = url, made["player"], made["key"]

    async def ask(self, method, path, **body):
        return await request(self.url, method, path, json=body or None, headers={"Kibitz-Player": self.key})

    async def do(self, method, path, **body):
        answer = await self.ask(method, path, **body)
        assert answer.is_success, answer.text
        return answer.json() if answer.content else None

    async def create(self, game="wordle", **body):
        return await self.do("POST", "/api/rooms", game=game, **body)

    async def me(self):
        return await self.do("GET", "/api/me")

    async def rooms(self):
        return (await self.do("GET", "/api/me/rooms"))["rooms"]

    async def ticket(self, game="wordle", mode="race", **body):
        self.path = f"/api/tickets/{(await self.do('POST', '/api/tickets', game=game, mode=mode, **body))['ticket']}"

    async def matched(self):
        while (answer := await self.do("GET", self.path))["state"] == "waiting":
            pass
        return answer["room"]

    async def seat_in(self, room):
        return {"room": room, **await self.do("POST", f"/api/rooms/{room}/seats")}


async def person(url, name=None):
    return Person(url, await post(url, "/api/players", name=name))


@asynccontextmanager
async def match_of(people, *terms, phase="playing", **more):
    """Their sockets, once the round is in that phase. Each has its `seat`."""
    for each in people:
        await each.ticket(*terms, **more)
    [room] = set(await asyncio.gather(*(each.matched() for each in people)))
    async with AsyncExitStack() as stack:
        wires = []
        for each in people:
            seat = await each.seat_in(room)
            wires.append(await stack.enter_async_context(playing(each.url, seat)))
            wires[-1].seat = seat["seat"]
        for wire in wires:
            await wire.until(lambda wire=wire: wire.view.room["phase"] == phase)
        yield wires
