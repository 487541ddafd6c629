"""A server's services with no sockets and no routes, on a real store."""

import json
from contextlib import asynccontextmanager

from msgspec import Raw

from kibitz_protocol import RoomView
from kibitz_protocol.messages import Move
from kibitz_server import Settings
from kibitz_server.audience.frames import payloads
from kibitz_server.audience.viewer import Viewer
from kibitz_server.context import Context
from kibitz_server.games.catalogue import Catalogue, installed_games
from kibitz_server.runtime.clock import Clock
from kibitz_server.runtime.ids import Ids
from kibitz_server.services.assembly import open_services
from kibitz_server.services.room_actions import is_room_action
from kibitz_server.stores.opening import store_at


@asynccontextmanager
async def services_on(address, *games, on_result=None, **settings):
    async with store_at(str(address)) as store:
        context = Context(Settings(**settings), Catalogue(games or installed_games()), store, Clock(), Ids())
        async with open_services(context, on_result) as services:
            yield context, services


def move(number, action, in_round=None):
    return Move(number, Raw(json.dumps(action).encode()), in_round)


async def play(services, opened, mover, action):
    """Plays a seat's next move as a socket would, and returns the answer."""
    next_move = move(opened.room.last_move_of(mover.seat) + 1, action)
    if is_room_action(next_move):
        command, _ = await services.room_actions.prepare(opened, mover, next_move)
    else:
        command = await services.moves.prepare(opened.replica, mover, next_move)
    return await opened.replica.ask(command)


async def sit(services, made):
    return await services.rooms.sit(made["room"], made["token"], None, None, "here")


class Onlooker(Viewer):
    """A spectator with no socket."""

    def __init__(self):
        super().__init__(self._read)
        self.messages, self.view, self.closed = [], RoomView(), None

    def write_snapshot(self, head, body):
        self._read(head + body)

    def close(self, code, reason):
        self.closed = code

    def _read(self, frames):
        for message in map(json.loads, payloads(frames)):
            self.messages.append(message)
            if message["type"] in ("snapshot", "diff"):
                self.view.apply(message)
