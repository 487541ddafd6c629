"""A store whose appends wait for Redis's replicas."""

import asyncio
from collections.abc import Callable
from typing import Any

from kibitz_server.runtime.clock import Clock
from kibitz_server.runtime.ids import Ids
from kibitz_server.stores.backend import Backend, Entry, Listener, Position
from kibitz_server.stores.errors import StoreError
from kibitz_server.stores.store import READ_LIMIT, Store


class ReplicatedStore(Store):
    """The backend does the waiting. Meanwhile the entry is on the primary, where a hint or a read would find it.

    Its sender would then be answered too soon. So a process learns of its own entry only once the wait has ended.
    """

    def __init__(self, backend: Backend, clock: Clock, ids: Ids) -> None:
        super().__init__(backend, clock, ids)
        self._waits: dict[str, set[asyncio.Future[None]]] = {}

    def append(self, room: str, command: str, done: Callable[[Entry | StoreError], None], **options: Any) -> None:
        def end_wait(result: Entry | StoreError) -> None:
            wait.set_result(None)
            self._waits[room].remove(wait)
            if not self._waits[room]:
                del self._waits[room]
            done(result)

        wait = asyncio.get_running_loop().create_future()
        self._waits.setdefault(room, set()).add(wait)
        super().append(room, command, end_wait, **options)

    async def read(self, room: str, after: int, limit: int = READ_LIMIT) -> tuple[Position, list[Entry]]:
        found = await super().read(room, after, limit)
        if waits := self._waits.get(room):
            await asyncio.wait(waits)
        return found

    def listen(self, room: str, listener: Listener) -> None:
        super().listen(room, _OthersOnly(listener, self.process))


class _OthersOnly:
    def __init__(self, listener: Listener, process: str) -> None:
        self._listener, self._process = listener, process

    def on_entry(self, entry: Entry) -> None:
        if not entry.id.startswith(self._process):
            self._listener.on_entry(entry)

    def on_presence(self) -> None:
        self._listener.on_presence()

    def on_listening(self) -> None:
        self._listener.on_listening()
