"""Lets new sockets in a few at a time, so that a crowd which arrives at once does not hold up the rooms in play."""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

ADMITTED_PER_TURN = 4


class Turnstile:
    """Runs a few steps in each turn of the event loop."""

    def __init__(self) -> None:
        self._steps: deque[Callable[[], None]] = deque()

    def add(self, step: Callable[[], None]) -> None:
        if not self._steps:
            asyncio.get_running_loop().call_soon(self._turn)
        self._steps.append(step)

    def _turn(self) -> None:
        steps = [self._steps.popleft() for _ in range(min(ADMITTED_PER_TURN, len(self._steps)))]
        if self._steps:
            asyncio.get_running_loop().call_soon(self._turn)
        for step in steps:
            step()


class DoorProtocol(HttpToolsProtocol):
    """uvicorn's `http` protocol. It also drops a connection that sends no request, which uvicorn would keep."""

    def __init__(self, *, turnstile: Turnstile, patience_seconds: float, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._turnstile, self._patience_seconds = turnstile, patience_seconds

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._patience = self.loop.call_later(self._patience_seconds, transport.close)

    def connection_lost(self, exc: Exception | None) -> None:
        self._patience.cancel()
        super().connection_lost(exc)

    def on_headers_complete(self) -> None:
        self._patience.cancel()
        super().on_headers_complete()

    def handle_websocket_upgrade(self) -> None:
        self.transport.pause_reading()
        self._turnstile.add(self._upgrade)

    def _upgrade(self) -> None:
        if not self.transport.is_closing():
            self.transport.resume_reading()
            super().handle_websocket_upgrade()
            del self.parser, self.flow  # The parser refers back here, which would leave both to the collector.
