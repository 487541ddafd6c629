"""Lets new sockets in one at a time, so that a crowd which arrives at once does not hold up the rooms in play."""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from kibitz_server.settings import Settings


class Turnstile:
    """Runs one step in each turn of the event loop."""

    def __init__(self) -> None:
        self._steps: deque[Callable[[], None]] = deque()

    def add(self, step: Callable[[], None]) -> None:
        if not self._steps:
            asyncio.get_running_loop().call_soon(self._turn)
        self._steps.append(step)

    def _turn(self) -> None:
        step = self._steps.popleft()
        if self._steps:
            asyncio.get_running_loop().call_soon(self._turn)
        step()


class HttpProtocol(HttpToolsProtocol):
    """uvicorn's `http` protocol. It also drops a client that stops sending or reading, which uvicorn would keep."""

    def __init__(self, *, turnstile: Turnstile, settings: Settings, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._turnstile, self._settings = turnstile, settings
        self._early: bytes | None = b""
        """What came before its turn."""
        self._sending: asyncio.TimerHandle | None = None
        self._reading: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._await_request()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop(self._sending, self._reading)
        super().connection_lost(exc)

    def on_message_begin(self) -> None:
        self._await_request()
        super().on_message_begin()

    def on_message_complete(self) -> None:
        self._stop(self._sending)
        super().on_message_complete()

    def pause_writing(self) -> None:
        self._await_progress(float("inf"))
        super().pause_writing()

    def resume_writing(self) -> None:
        self._stop(self._reading)
        super().resume_writing()

    def data_received(self, data: bytes) -> None:
        if self._early is None:
            super().data_received(data)
            return
        if self._early:
            self.flow.pause_reading()
        else:
            self._turnstile.add(self._admit)
        self._early += data

    def handle_websocket_upgrade(self) -> None:
        self._stop(self._sending, self._reading)
        super().handle_websocket_upgrade()
        del self.parser  # It refers back here, which would leave both to the collector.

    def _admit(self) -> None:
        early, self._early = self._early, None
        if early and not self.transport.is_closing():
            self.flow.resume_reading()
            super().data_received(early)

    def _await_request(self) -> None:
        self._stop(self._sending)
        self._sending = self.loop.call_later(self._settings.hello_seconds, self.transport.abort)

    def _await_progress(self, unsent_before: float) -> None:
        if (unsent := self.transport.get_write_buffer_size()) < unsent_before:
            self._reading = self.loop.call_later(self._settings.stall_seconds, self._await_progress, unsent)
        else:
            self.transport.abort()

    def _stop(self, *timers: asyncio.TimerHandle | None) -> None:
        for timer in filter(None, timers):
            timer.cancel()
