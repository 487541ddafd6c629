"""How each server lets sockets into a room. Each function yields the player's way in, and then spectators' for ever."""

from collections.abc import AsyncGenerator, Callable
from typing import NamedTuple

from httpx import AsyncClient

from comparison.board import Board
from comparison.viewers import ColyseusViewer, KibitzViewer, Message, SocketIoViewer, Viewer


class Entrance(NamedTuple):
    viewer: type[Viewer]
    path: str
    credentials: Message


Entrances = AsyncGenerator[Entrance, None]
Joining = Callable[[AsyncClient, str, Board], Entrances]


async def kibitz(http: AsyncClient, name: str, board: Board) -> Entrances:
    response = await http.post("/api/rooms", json={"game": "minesweeper", "options": board.options})
    created = response.raise_for_status().json()
    path = f"/ws/{created['room']}"
    yield Entrance(KibitzViewer, path, {"token": created["token"]})
    while True:
        yield Entrance(KibitzViewer, path, {})


async def colyseus(http: AsyncClient, name: str, board: Board) -> Entrances:
    while True:
        response = await http.post("/matchmake/joinOrCreate/board", json={"room": name})
        path = "/{processId}/{roomId}?sessionId={sessionId}".format_map(response.raise_for_status().json())
        yield Entrance(ColyseusViewer, path, {})


async def socketio(http: AsyncClient, name: str, board: Board) -> Entrances:
    while True:
        yield Entrance(SocketIoViewer, "/socket.io/?EIO=4&transport=websocket", {"room": name})


async def ws(http: AsyncClient, name: str, board: Board) -> Entrances:
    while True:
        yield Entrance(Viewer, f"/{name}", {})
