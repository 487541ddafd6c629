"""Stands between a connection and uvicorn's HTTP, which it drives only as an `asyncio.Protocol`.

It lets new connections in one at a time, and drops a client that stops sending or reading, which uvicorn would keep.
"""

import asyncio
from typing import Any, cast

from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from kibitz_server.standalone.connections import Connections
from kibitz_server.standalone.request_reader import BadRequest, RequestReader

_NOBODY = asyncio.Protocol()
_ANSWERS = "kibitz.answers"


class _Answers:
    """How many of one connection's requests are answered. Each of their scopes has it in its `state`."""

    sent = 0


def counting_answers(app: ASGIApp) -> ASGIApp:
    """`HttpProtocol` needs this around the app, because uvicorn does not tell it when an answer ends."""

    async def counted(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_and_count(message: Message) -> None:
            await send(message)
            if message["type"] != "http.response.start" and not message.get("more_body"):
                scope["state"][_ANSWERS].sent += 1

        await app(scope, receive, send_and_count)

    return counted


class HttpProtocol(asyncio.Protocol):
    """For uvicorn's `http` setting."""

    def __init__(self, connections: Connections, **for_uvicorn: Any) -> None:
        self._connections, self._settings, self._for_uvicorn = connections, connections.settings, for_uvicorn
        self._loop = asyncio.get_running_loop()
        self._uvicorn = _NOBODY
        self._reader: RequestReader | None = None
        self._answers = _Answers()
        self._for_uvicorn["app_state"] = {_ANSWERS: self._answers}
        self._early = b""
        """What came before its turn."""
        self._sending: asyncio.TimerHandle | None = None
        self._reading: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._await_request()
        self._connections.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._let_go()
        self._uvicorn.connection_lost(exc)

    def stop(self) -> None:
        self._transport.abort()

    def pause_writing(self) -> None:
        self._await_progress(float("inf"))
        self._uvicorn.pause_writing()

    def resume_writing(self) -> None:
        _cancel(self._reading)
        self._uvicorn.resume_writing()

    def data_received(self, data: bytes) -> None:
        if self._reader is not None:
            self._read(self._reader, data)
            return
        if self._early:
            self._transport.pause_reading()
        else:
            self._connections.turnstile.add(self._admit)
        self._early += data

    def _admit(self) -> None:
        if self._transport.is_closing():
            return
        self._connections.open.discard(self)
        # Made this late, a WebSocket's is still young when it is dropped, and the garbage collector soon frees it.
        self._uvicorn = HttpToolsProtocol(**self._for_uvicorn)
        self._uvicorn.connection_made(self._transport)
        self._reader = RequestReader(self._await_request, lambda: _cancel(self._sending))
        early, self._early = self._early, b""
        self._transport.resume_reading()
        self._read(self._reader, early)

    def _read(self, reader: RequestReader, data: bytes) -> None:
        try:
            requests = reader.read(data)
        except BadRequest as error:
            self._transport.write(error.response)
            self._transport.close()
            return
        if reader.asks_for_socket and self._owes_answers(reader.requests - 1):
            # uvicorn would hand the connection over at once, and write the answers into the socket with no limit.
            self._transport.abort()
        elif requests:
            self._uvicorn.data_received(requests)
        if self._transport.get_protocol() is not self:  # It has become a WebSocket.
            self._let_go()

    def _owes_answers(self, requests: int) -> bool:
        return self._answers.sent < requests or self._transport.get_write_buffer_size() > 0

    def _await_request(self) -> None:
        _cancel(self._sending)
        self._sending = self._loop.call_later(self._settings.hello_seconds, self._transport.abort)

    def _await_progress(self, unsent_before: float) -> None:
        if (unsent := self._transport.get_write_buffer_size()) < unsent_before:
            self._reading = self._loop.call_later(self._settings.stall_seconds, self._await_progress, unsent)
        else:
            self._transport.abort()

    def _let_go(self) -> None:
        self._connections.open.discard(self)
        _cancel(self._sending, self._reading)
        if self._reader is not None:
            self._reader.close()
            self._reader = None


def _cancel(*timers: asyncio.TimerHandle | None) -> None:
    for timer in filter(None, timers):
        timer.cancel()
