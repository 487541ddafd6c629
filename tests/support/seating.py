from contextlib import AsyncExitStack, asynccontextmanager

import pytest

from kibitz_client import Client, Refused


class Party:
    """One room, whose people connect to each of the servers in turn."""

    def __init__(self, stack, clients):
        self._stack, self.clients, self.client, self.seats, self.rooms = stack, clients, clients[0], [], []

    async def join(self, name=None):
        self.seats.append(await self.client.join(self.id, self.seats[0].invite, name=name))
        return await self.connect(self.seats[-1])

    async def connect(self, seat):
        client = self.clients[len(self.rooms) % len(self.clients)]
        self.rooms.append(await self._stack.enter_async_context(client.play(seat)))
        return self.rooms[-1]

    async def watch(self):
        return await self._stack.enter_async_context(self.clients[-1].watch(self.id))

    async def start(self, **settings):
        await self.rooms[0].start(**{"countdown_ms": 0, **settings})
        for room in self.rooms:
            await in_phase(room, "playing")

    async def outcomes(self):
        return [(row["seat"], row["place"], row["status"]) for row in await self.client.results(self.id)]

    @property
    def id(self):
        return self.seats[0].room


@asynccontextmanager
async def party_at(servers, game, people=2, *, options=None, mode="versus", **room):
    async with AsyncExitStack() as stack:
        party = Party(stack, [await stack.enter_async_context(Client(server.url)) for server in servers])
        party.seats.append(await party.client.create(game, options, mode=mode, **room))
        await party.connect(party.seats[0])
        for _ in range(people - 1):
            await party.join()
        await party.rooms[0].until(lambda: len(party.rooms[0].view.room["seats"]) == people)
        yield party


async def in_phase(room, phase, number=None):
    await room.until(lambda: room.view.room["phase"] == phase and number in (None, room.view.room["round"]))


async def refused(code, doing, words=None):
    with pytest.raises(Refused, match=words) as raised:
        await doing
    assert raised.value.code == code


def seats_of(room):
    return room.view.room["seats"]


def heard(room):
    return [" ".join(pair) for pair in room.board.fields.get("heard", ())]
