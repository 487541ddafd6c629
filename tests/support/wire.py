"""A bare socket and bare HTTP, for tests that look at exactly what the server sends."""

import asyncio
import json
import socket
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

import httpx
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from kibitz_protocol import RoomView

_TLS = httpx.create_ssl_context()


async def request(url, method, path, **arguments):
    async with httpx.AsyncClient(base_url=url, verify=_TLS, trust_env=False, timeout=60) as client:
        return await client.request(method, path, **arguments)


async def get(url, path):
    answer = await request(url, "GET", path)
    assert answer.status_code == 200, answer.text
    return answer.json()


async def post(url, path, **body):
    answer = await request(url, "POST", path, json=body)
    assert answer.is_success, answer.text
    return answer.json()


async def create(url, game="wordle", **body):
    return await post(url, "/api/rooms", game=game, **body)


async def metric(url, name):
    lines = (await request(url, "GET", "/metrics")).text.splitlines()
    return sum(float(line.split()[-1]) for line in lines if line.split()[0] == f"kibitz_{name}")


def failure(answer):
    """The status, code and message of an HTTP error."""
    return answer.status_code, answer.json()["error"]["code"], answer.json()["error"]["message"]


class Wire:
    def __init__(self, connection):
        self.connection = connection
        self.view = RoomView()
        self.messages = []
        self.last_id = 0

    @property
    def board(self):
        return self.view.boards["main"]

    async def send(self, message):
        await self.connection.send(message if isinstance(message, str | bytes) else json.dumps(message))

    async def hello(self, token=None, **more):
        await self.send({"type": "hello", "protocol": 1, **({"token": token} if token else {}), **more})

    async def receive(self):
        message = json.loads(await asyncio.wait_for(self.connection.recv(), 60))
        self.messages.append(message)
        if message["type"] in ("snapshot", "diff"):
            self.view.apply(message)
        return message

    async def next(self, *types):
        while (message := await self.receive())["type"] not in types:
            pass
        return message

    async def until(self, condition):
        while not condition():
            await self.receive()

    async def send_move(self, action, **more):
        self.last_id += 1
        await self.send({"type": "move", "id": self.last_id, "action": action, **more})

    async def move(self, action, **more):
        """Returns the ack or the error."""
        await self.send_move(action, **more)
        return await self.next("ack", "error")

    async def play(self, *actions):
        for action in actions:
            answer = await self.move(action)
            assert answer["type"] == "ack", answer

    async def closed(self):
        """Reads to the end, and returns the close code and reason."""
        try:
            while True:
                await self.receive()
        except ConnectionClosed:
            return self.connection.close_code, self.connection.close_reason


@asynccontextmanager
async def opened(url, room, *, small_buffer=False):
    """A socket that has not said hello. With `small_buffer`, the server soon feels it when nobody reads."""
    address, sock = urlsplit(url), socket.socket()
    if small_buffer:
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    sock.setblocking(False)
    await asyncio.get_running_loop().sock_connect(sock, (address.hostname, address.port))
    limits = {"max_size": None, "max_queue": 1 if small_buffer else None, "open_timeout": 60, "close_timeout": 0.1}
    async with connect(
        f"ws://{address.netloc}/ws/{room}", sock=sock, ping_interval=None, compression=None, **limits
    ) as connection:
        yield Wire(connection)


@asynccontextmanager
async def watching(url, made, **arguments):
    async with opened(url, made["room"], **arguments) as wire:
        await wire.hello()
        assert (await wire.receive())["type"] == "snapshot"
        yield wire


@asynccontextmanager
async def playing(url, made, **hello):
    async with opened(url, made["room"]) as wire:
        await wire.hello(made["token"], **hello)
        wire.last_id = (await wire.receive())["you"]["last_move"]
        yield wire


async def join(url, made, **body):
    return {"room": made["room"], **await post(url, f"/api/rooms/{made['room']}/seats", invite=made["invite"], **body)}


def guess(word):
    return {"kind": "guess", "word": word}


def reveal(row, col):
    return {"kind": "reveal", "row": row, "col": col}


def flag(row, col):
    return {"kind": "flag", "row": row, "col": col}


def mines_at(*places, **options):
    return {"mine_positions": [{"row": row, "col": col} for row, col in places], **options}


RESTART = {"kind": "room.restart"}
START = {"kind": "room.start", "countdown_ms": 0}
