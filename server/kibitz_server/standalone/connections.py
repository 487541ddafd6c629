"""What the connections of one server share."""

import asyncio
from typing import Protocol

from starlette.types import ASGIApp

from kibitz_server.settings import Settings
from kibitz_server.standalone.turnstile import Turnstile


class Connection(Protocol):
    def stop(self) -> None:
        """Ends it soon, whatever the client does."""


class Connections:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self.app, self.settings, self.turnstile = app, settings, Turnstile()
        self.open: set[Connection] = set()
        """Those that uvicorn does not look after: WebSockets, and connections that have not had their first turn."""
        self.admissions: set[asyncio.Task[None]] = set()
        self._stopping = False

    def add(self, connection: Connection) -> None:
        self.open.add(connection)
        if self._stopping:
            connection.stop()

    def stop(self) -> None:
        self._stopping = True
        for connection in list(self.open):
            connection.stop()

    async def wait_stopped(self) -> None:
        while self.open:
            await asyncio.sleep(0.02)
        for task in self.admissions:
            task.cancel()
        await asyncio.gather(*self.admissions, return_exceptions=True)
