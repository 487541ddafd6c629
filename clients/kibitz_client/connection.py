"""Keeps a session connected: opens the socket, notices when it dies, and opens it again."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NoReturn

import orjson
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from kibitz_client.address import is_loopback
from kibitz_client.backoff import reconnect_delay
from kibitz_client.errors import Closed, Refused, Unreachable
from kibitz_client.session import Reaction, Session
from kibitz_protocol import Close, reconnects
from kibitz_protocol.views import Json

LOST = 1006
# A connection that lasted this long was no failure, so the backoff starts again.
STEADY_S = 2.0


@dataclass(frozen=True)
class Endpoint:
    url: str
    headers: Mapping[str, str]
    timeout: float


class Connection:
    def __init__(self, endpoint: Endpoint, session: Session, on_message: Callable[[Json, Reaction], None]) -> None:
        self._endpoint = endpoint
        self._session = session
        self._on_message = on_message
        self._outbox: asyncio.Queue[Json] = asyncio.Queue()
        self._last_close: int | None = None

    @property
    def paused(self) -> bool:
        return self._last_close == Close.HALTED and not self._session.in_sync

    def send(self, message: Json) -> None:
        """Dropped while the link is down. The session keeps a move, and sends it after the next snapshot."""
        if self._session.in_sync:
            self._outbox.put_nowait(message)

    async def run(self) -> NoReturn:
        """Raises `Closed` after a final close code, and `Unreachable` or `Refused` if the first try cannot open it."""
        time, failures = asyncio.get_running_loop().time, 0
        while True:
            began = time()
            code = await self._try_once()
            if not reconnects(code):
                raise Closed(code)
            if code == Close.HALTED and not self._session.view.room:
                raise Refused("unavailable", "This game is paused, as its rules took too long. No move is lost.")
            newly_paused = code == Close.HALTED and not self.paused
            self._last_close = code
            if self._session.in_sync or newly_paused:
                self._session.disconnected()
                self._on_message({"type": "disconnected", "code": code}, Reaction())
                if time() - began > STEADY_S:
                    failures = 0
            await asyncio.sleep(reconnect_delay(failures, code))
            failures += 1

    async def _try_once(self) -> int:
        endpoint = self._endpoint
        try:
            socket = await connect(
                endpoint.url,
                additional_headers=endpoint.headers,
                proxy=None if is_loopback(endpoint.url) else True,
                compression=None,
                max_size=None,
                open_timeout=endpoint.timeout,
                ping_interval=endpoint.timeout / 2,
                ping_timeout=endpoint.timeout,
                close_timeout=1,
            )
        except (OSError, WebSocketException) as error:
            if self._session.view.room:
                return LOST
            raise Unreachable(f"Cannot reach {endpoint.url}: {error}") from error
        self._outbox = asyncio.Queue()
        self._outbox.put_nowait(self._session.hello())
        writer = asyncio.create_task(self._write(socket))
        try:
            await self._read(socket)
        except ConnectionClosed as closed:
            return closed.rcvd.code if closed.rcvd else LOST
        except TimeoutError:
            return LOST
        finally:
            writer.cancel()
            await socket.close()

    async def _read(self, socket: ClientConnection) -> NoReturn:
        async with asyncio.timeout(self._endpoint.timeout):
            while not self._session.in_sync:
                self._receive(await socket.recv(decode=False))
        while True:
            self._receive(await socket.recv(decode=False))

    def _receive(self, frame: bytes) -> None:
        message = orjson.loads(frame)
        reaction = self._session.receive(message)
        for move in reaction.send:
            self._outbox.put_nowait(move)
        self._on_message(message, reaction)

    async def _write(self, socket: ClientConnection) -> None:
        try:
            while True:
                await socket.send(orjson.dumps(await self._outbox.get()), text=True)
        except ConnectionClosed:
            pass  # The reader meets the same close, and reports it.
