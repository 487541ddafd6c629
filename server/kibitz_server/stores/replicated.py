"""A store whose appends and compare-and-sets wait for Redis's replicas."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from kibitz_server.runtime.clock import Clock
from kibitz_server.runtime.ids import Ids
from kibitz_server.stores.backend import Backend, Entry, Position
from kibitz_server.stores.errors import NotReplicated, StoreError
from kibitz_server.stores.store import READ_LIMIT, Edit, Store, outcome_of

LONGEST_WAIT_MS = 2_000
"""An older entry has had its wait."""


class ReplicatedStore(Store):
    """The backend does the waiting. Meanwhile the entry is on the primary, where a hint or a read would find it.

    A failover could then take back what was shown. So its hint is sent after the wait, and a read of it waits too.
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
            if isinstance(result, Entry):
                self._lane(room, "hints", True).add(("hint", room, result), lambda _: None)
            done(result)

        wait = asyncio.get_running_loop().create_future()
        self._waits.setdefault(room, set()).add(wait)
        super().append(room, command, end_wait, **options)

    async def read(self, room: str, after: int, limit: int = READ_LIMIT) -> tuple[Position, list[Entry]]:
        while True:
            head, entries = await super().read(room, after, limit)
            # The sender of a move must hear that its wait fell short before the entry is applied, which would ack it.
            if waits := self._waits.get(room):
                await asyncio.wait(waits)
            is_recent = bool(entries) and entries[-1].at >= self.now() - LONGEST_WAIT_MS
            if not is_recent or await self._outlasts_a_wait(room, entries[-1]):
                return head, entries

    async def change(self, table: str, edits: Sequence[Edit]) -> bool:
        """Players, tickets and ratings are in no journal, so nothing would bring back one that a failover took.

        These have a lane of their own, since the first op of a batch decides whether it waits.
        """
        lane = self._lane(table, "changes", not any(edit.value for edit in edits))
        return bool(await outcome_of(partial(lane.add, ("change", table, list(edits)))))

    async def _outlasts_a_wait(self, room: str, entry: Entry) -> bool:
        """False if a failover has lost it. Without enough replicas it is shown even so, or nobody could watch."""
        with suppress(NotReplicated):
            await outcome_of(partial(self._lane(room, "replicas", True).add, ("touch", room)))
        return (await super().read(room, entry.seq - 1, 1))[1] == [entry]
