"""Hands a room's messages to whoever iterates over them, in bounded memory."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, field
from weakref import WeakSet

from kibitz_protocol.views import Json

BACKLOG = 1_000


@dataclass(eq=False)
class _Reader:
    backlog: deque[Json] = field(default_factory=deque)
    needs_snapshot: bool = True
    woken: asyncio.Event = field(default_factory=asyncio.Event)


class Feed:
    def __init__(self, snapshot: Callable[[], Json]) -> None:
        self._snapshot = snapshot
        self._readers: WeakSet[_Reader] = WeakSet()
        self._ended = False
        self._error: Exception | None = None

    def publish(self, message: Json) -> None:
        for reader in self._readers:
            if len(reader.backlog) >= BACKLOG:
                reader.backlog.clear()
                reader.needs_snapshot = True
            if not reader.needs_snapshot:
                reader.backlog.append(message)
            reader.woken.set()

    def end(self, error: Exception | None) -> None:
        self._ended, self._error = True, error
        for reader in self._readers:
            reader.woken.set()

    async def read(self) -> AsyncIterator[Json]:
        reader = _Reader()
        self._readers.add(reader)
        while True:
            if reader.needs_snapshot:
                reader.needs_snapshot = False
                yield self._snapshot()
            elif reader.backlog:
                yield reader.backlog.popleft()
            elif self._error:
                raise self._error
            elif self._ended:
                return
            else:
                reader.woken.clear()
                await reader.woken.wait()
