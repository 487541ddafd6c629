"""Requests and sockets between people and servers. Each direction of a socket keeps its order, as TCP does."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import orjson
from starlette.types import Message, Scope

from kibitz_protocol.views import Json
from simulator.server import Server
from simulator.world import World

LATENCY_SECONDS = 0.004
PATIENCE_SECONDS, POLL_PATIENCE_SECONDS = 5, 25
LINK_LOST = 1006


class Reply(NamedTuple):
    status: int
    """0 if no answer came."""
    body: bytes = b""

    @property
    def json(self) -> Any:
        return orjson.loads(self.body)


def _scope(kind: str, path: str, address: str, **more: Any) -> Scope:
    path, _, query = path.partition("?")
    return {"type": kind, "path": path, "query_string": query.encode(), "headers": [], "client": (address, 1), **more}


async def request(
    world: World,
    server: Server,
    address: str,
    method: str,
    path: str,
    body: Json | None = None,
    token: str = "",
    key: str = "",
) -> Reply:
    await asyncio.sleep(world.latency(LATENCY_SECONDS))
    if not server.apps:
        return Reply(0)
    events: list[Message] = []
    answered, to_server = asyncio.Event(), asyncio.Queue[Message]()
    to_server.put_nowait({"type": "http.request", "body": orjson.dumps(body)})

    async def send(event: Message) -> None:
        if server.loop.alive:
            events.append(event)
        if len(events) == 2:
            world.loop.call_later(world.latency(LATENCY_SECONDS), answered.set)

    header = (b"kibitz-player", key.encode()) if key else (b"authorization", f"Bearer {token}".encode())
    scope = _scope("http", path, address, method=method, headers=[header])
    is_poll = method == "GET" and path.startswith("/api/tickets")
    server.on_death[answered.set] = None
    server.spawn(server.apps["http"](scope, to_server.get, send))  # type: ignore[arg-type]
    with suppress(TimeoutError):
        async with asyncio.timeout(POLL_PATIENCE_SECONDS if is_poll else PATIENCE_SECONDS):
            await answered.wait()
    del server.on_death[answered.set]
    reply = Reply(events[0]["status"], events[1]["body"]) if answered.is_set() and len(events) == 2 else Reply(0)
    world.note(f"{address}: {method} {path} on {server.name} gives {reply.status}")
    return reply


class Socket:
    def __init__(self, world: World, server: Server, address: str, room: str, on_text: Callable[[str], None]) -> None:
        self._world, self.server, self._on_text = world, server, on_text
        self.closed: asyncio.Future[int] = world.loop.create_future()
        """The close code, once the client knows."""
        self._to_server: asyncio.Queue[Message] = asyncio.Queue()
        self._to_server_at = self._to_client_at = self._stalled_until = 0.0
        if not server.apps:
            self._close(LINK_LOST)
            return
        server.on_death[self._on_death] = None
        self._to_server.put_nowait({"type": "websocket.connect"})
        server.spawn(self._serve(_scope("websocket", f"/ws/{room}", address)))

    def send(self, message: Json) -> None:
        if not self.closed.done():
            self._tell_server({"type": "websocket.receive", "text": orjson.dumps(message).decode()})

    def drop(self, unnoticed_seconds: float = 0) -> None:
        """What the client has sent still arrives. The server can take a while to learn that it has gone."""
        self._close(LINK_LOST)
        self._tell_server({"type": "websocket.disconnect", "code": LINK_LOST}, unnoticed_seconds)

    def stall(self, seconds: float) -> None:
        """The client stops reading."""
        self._stalled_until = self._world.now + seconds

    async def _serve(self, scope: Scope) -> None:
        try:
            if self.server.apps:
                await self.server.apps["websocket"](scope, self._to_server.get, self._from_server)
        finally:
            del self.server.on_death[self._on_death]
            self._on_death()

    async def _from_server(self, event: Message) -> None:
        if self._world.now < self._stalled_until:
            await asyncio.sleep(self._stalled_until - self._world.now)
        if not self.server.loop.alive:
            return
        if event["type"] == "websocket.send":
            self._tell_client(self._deliver, event["text"])
        elif event["type"] == "websocket.close":
            self._tell_client(self._close, event["code"])

    def _on_death(self) -> None:
        self._tell_client(self._close, LINK_LOST)

    def _tell_server(self, event: Message, delay: float = 0) -> None:
        self._to_server_at = max(self._to_server_at, self._world.now + delay + self._world.latency(LATENCY_SECONDS))
        self.server.loop.call_at(self._to_server_at, self._to_server.put_nowait, event)

    def _tell_client(self, callback: Callable[[Any], None], argument: object) -> None:
        self._to_client_at = max(self._to_client_at, self._world.now + self._world.latency(LATENCY_SECONDS))
        self._world.loop.call_at(self._to_client_at, callback, argument)

    def _deliver(self, text: str) -> None:
        if not self.closed.done():
            self._on_text(text)

    def _close(self, code: int) -> None:
        if not self.closed.done():
            self.closed.set_result(code)
