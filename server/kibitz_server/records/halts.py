"""Rooms whose game ran out of time. A mark keeps every process from running that room, but for a rare retry."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from math import inf

import msgspec
from msgspec import Struct

from kibitz_server.games.catalogue import Catalogue
from kibitz_server.games.errors import Halted
from kibitz_server.games.faults import FaultLog
from kibitz_server.games.rules import Overrun
from kibitz_server.records.listings import sortable
from kibitz_server.runtime.tasks import Tasks
from kibitz_server.settings import Settings
from kibitz_server.stores.store import Row, Store

TABLE = "halts"
LIMITS_BETWEEN_RETRIES = 60
"""In `max_game_seconds`. A process waits this long after any failed retry, and a room twice as long each time."""
MOST_DOUBLINGS = 6
FORGOTTEN_AFTER_MS = 3_600_000


class _Mark(Struct):
    """Its key is the room and the code's fingerprint, so mended code tries at once. Its order is the next retry."""

    retries: int
    process: str


class Halts:
    def __init__(self, settings: Settings, games: Catalogue, store: Store, tasks: Tasks, faults: FaultLog) -> None:
        self._store, self._tasks, self._faults = store, tasks, faults
        self._codes = {rules.code for rules in games.brought}
        self._wait_ms = int(settings.max_game_seconds * LIMITS_BETWEEN_RETRIES * 1000)
        self.marks: dict[str, Row] = {}
        """By room, those that hold for this process's code."""
        self._changes = 0
        """To `marks`, so that `refresh` does not replace them with what it read before one."""
        self._has_read, self._is_retrying, self._rests_until = not self._codes, False, -inf

    async def refresh(self) -> None:
        if not self._codes:
            return
        changes, marks = self._changes, {}
        for row in await self._store.scan_all(TABLE):
            room_id, _, code = row.key.partition(":")
            if int(row.order) < self._store.now() - FORGOTTEN_AFTER_MS:
                await self._store.remove(TABLE, row.key)
            elif code in self._codes:
                marks[room_id] = row
        if changes == self._changes:
            self.marks, self._has_read = marks, True

    def record(self, room_id: str, halted: Halted) -> None:
        if not isinstance(halted, Overrun) or halted.recorded:
            return
        halted.recorded = True
        self._faults.report_overrun(halted, room_id, is_retry=room_id in self.marks)
        if room_id in self.marks:
            self._rests_until = self._store.now() + self._wait_ms
        else:
            row = self.marks[room_id] = self._row(f"{room_id}:{halted.rules.code}", retries=0)
            self._changes += 1
            self._tasks.spawn(self._keep(row))

    @asynccontextmanager
    async def running(self, room_id: str) -> AsyncIterator[None]:
        """For work that runs a room's game from its journal. If the room is halted, this is a retry or is refused."""
        if not self._has_read:
            await self.refresh()
        mark = self.marks.get(room_id)
        async with nullcontext() if mark is None else self._retry(room_id, mark):
            try:
                yield
            except Halted as halted:
                self.record(room_id, halted)
                raise

    @asynccontextmanager
    async def _retry(self, room_id: str, mark: Row) -> AsyncIterator[None]:
        """One at a time, so that the rest after a failure holds back all the others."""
        if self._is_retrying or self._store.now() < max(int(mark.order), self._rests_until):
            raise Halted
        self._is_retrying = True
        try:
            await self._claim(room_id, mark)
            yield
        finally:
            self._is_retrying = False
        await self._store.remove(TABLE, mark.key)
        self.marks.pop(room_id, None)
        self._changes += 1

    async def _claim(self, room_id: str, mark: Row) -> None:
        later = self.marks[room_id] = self._row(mark.key, msgspec.json.decode(mark.value, type=_Mark).retries + 1)
        self._changes += 1
        if not await self._store.swap(TABLE, mark, later):
            raise Halted

    async def _keep(self, row: Row) -> None:
        try:
            await self._store.put(TABLE, row.key, row.value, order=row.order, keep_old=True, even_if_full=True)
        finally:
            self._changes += 1

    def _row(self, key: str, retries: int) -> Row:
        retry_at = self._store.now() + self._wait_ms * 2 ** min(retries, MOST_DOUBLINGS)
        return Row(key, sortable(retry_at), msgspec.json.encode(_Mark(retries, self._store.process)).decode())
