"""Charges each HTTP request to its address, with the bytes that it holds in memory on the way in and out."""

from collections.abc import Awaitable, Callable

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kibitz_engines import Refusal
from kibitz_server.access.allowance import Allowance
from kibitz_server.access.limits import Limits, address_of

PIECE_BYTES = 256 * 1024
NEVER_REFUSED = ("/healthz", "/readyz")
"""A probe may share its address with clients, as behind a proxy that is not trusted."""


class Metering:
    def __init__(
        self, app: ASGIApp, limits: Limits, on_failure: Callable[[Request, Exception], Awaitable[Response]]
    ) -> None:
        self._app, self._limits, self._on_failure = app, limits, on_failure

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        allowance = self._limits.of(address_of(scope))
        if allowance is None or scope["path"].removeprefix(scope.get("root_path", "")) in NEVER_REFUSED:
            await self._app(scope, receive, send)
            return
        try:
            allowance.requests.spend()
        except Refusal as refusal:
            await (await self._on_failure(Request(scope), refusal))(scope, receive, send)
            return
        exchange = _Exchange(allowance, receive, send)
        try:
            await self._app(scope, exchange.receive, exchange.send)
        finally:
            allowance.release(exchange.received)


class _Exchange:
    def __init__(self, allowance: Allowance, receive: Receive, send: Send) -> None:
        self._allowance, self._receive, self._send = allowance, receive, send
        self.received = 0
        self._head: Message | None = None

    async def receive(self) -> Message:
        message = await self._receive()
        if size := len(message.get("body", b"")):
            self.received += size
            self._allowance.receive(size)
        return message

    async def send(self, message: Message) -> None:
        """In pieces. Given a whole body, an ASGI server buffers it and returns, and it would be counted no longer."""
        if message["type"] == "http.response.start":
            self._head = message  # Sending it can wait for the client too, and by then the body must be counted.
            return
        body, start = message.get("body", b""), 0
        async with self._allowance.sending(len(body)):
            if (head := self._head) is not None:
                self._head = None
                await self._send(head)
            while len(body) - start > PIECE_BYTES:
                await self._send({**message, "body": body[start : start + PIECE_BYTES], "more_body": True})
                start += PIECE_BYTES
            await self._send({**message, "body": body[start:]} if start else message)
