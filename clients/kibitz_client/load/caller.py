"""One simulated person's HTTP requests, over a connection of their own. Thousands can wait in a long poll at once."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from typing import Self, cast
from urllib.parse import urlsplit

import orjson
from httptools import HttpParserError, HttpResponseParser

from kibitz_client.address import with_login, without_login
from kibitz_client.errors import Refused, Unreachable
from kibitz_client.load.samples import now
from kibitz_client.load.wire import tls
from kibitz_protocol.requests import PLAYER_HEADER
from kibitz_protocol.views import Json

RETRY_S = 0.1
REUSE_S = 2.0
"""A connection that was idle for longer is not used again, as the server may be closing it just then."""


class _Connection(asyncio.Protocol):
    def __init__(self) -> None:
        self._parser = HttpResponseParser(self)
        self._body = b""
        self._answer: asyncio.Future[tuple[int, bytes]] | None = None
        self.reusable_until = 0.0

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def connection_lost(self, error: Exception | None) -> None:
        self.reusable_until = 0
        if self._answer and not self._answer.done():
            self._answer.set_exception(ConnectionResetError())

    def data_received(self, data: bytes) -> None:
        try:
            self._parser.feed_data(data)
        except HttpParserError:
            self.transport.abort()

    def on_body(self, body: bytes) -> None:
        self._body += body

    def on_message_complete(self) -> None:
        if self._answer and not self._answer.done():
            self.reusable_until = now() + REUSE_S if self._parser.should_keep_alive() else 0
            self._answer.set_result((self._parser.get_status_code(), self._body))

    async def exchange(self, request: bytes) -> tuple[int, bytes]:
        self._body, self.reusable_until, self._answer = b"", 0, asyncio.get_running_loop().create_future()
        self.transport.write(request)
        return await self._answer


class Caller:
    """It makes one request at a time, and goes on to the next address after a failure."""

    def __init__(self, urls: Sequence[str], headers: Mapping[str, str], timeout: float, key: str = "") -> None:
        self._urls, self._timeout = urls, timeout
        self._headers = {**headers, PLAYER_HEADER: key} if key else headers
        self._connection: _Connection | None = None
        self.address = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._connection:
            self._connection.transport.abort()
            self._connection = None

    def move_on(self, places: int = 1) -> None:
        self.close()
        self.address += places

    async def call(self, method: str, path: str, body: Json | None = None, *, held_s: float = 0) -> Json:
        """`held_s` is how long the server may keep the answer back on purpose."""
        url = self._urls[self.address % len(self._urls)]
        try:
            async with asyncio.timeout(self._timeout + held_s):
                status, text = await self._exchange(url, method, path, b"" if body is None else orjson.dumps(body))
            answer = dict(orjson.loads(text or b"{}"))
        except (OSError, ValueError, TypeError):
            answer, status = {}, 0
        if 200 <= status < 300:
            return answer
        match answer:
            case {"error": {"code": code, "message": message}}:
                if code == "unavailable":
                    self.move_on()
                raise Refused(code, message)
        self.move_on()
        raise Unreachable(f"{without_login(url)} did not answer as a Kibitz server does")

    async def insist(
        self,
        patience_s: float,
        method: str,
        path: str,
        body: Json | None = None,
        *,
        held_s: float = 0,
        on_failure: Callable[[str], None] = lambda _: None,
    ) -> Json:
        """Rides out an outage. A try that failed may still have had its effect."""
        give_up = now() + patience_s
        while True:
            try:
                return await self.call(method, path, body, held_s=held_s)
            except (Unreachable, Refused) as error:
                code = error.code if isinstance(error, Refused) else "request_failed"
                if code not in ("unavailable", "request_failed") or now() > give_up:
                    raise
                on_failure(code)
            await asyncio.sleep(RETRY_S)

    async def _exchange(self, url: str, method: str, path: str, body: bytes) -> tuple[int, bytes]:
        parts = urlsplit(without_login(url))
        if self._connection is None or self._connection.reusable_until < now():
            self.close()
            secure = parts.scheme == "https"
            _, self._connection = await asyncio.get_running_loop().create_connection(
                _Connection, parts.hostname or "", parts.port or (443 if secure else 80), ssl=tls() if secure else None
            )
        host = parts.netloc if parts.netloc.isascii() else parts.netloc.encode("idna").decode()
        headers = {"Host": host, **with_login(url, self._headers), "Content-Length": str(len(body))}
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        head = f"{method} {parts.path}{path} HTTP/1.1\r\n{lines}Content-Type: application/json\r\n\r\n"
        return await self._connection.exchange(head.encode() + body)
