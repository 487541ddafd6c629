"""A SQLite file as a store, for one server process and no set-up."""

import asyncio
import logging
import os
import sqlite3
from collections.abc import Hashable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from kibitz_server.stores.backend import DAMAGED, FORMAT, Listener, Names, Op
from kibitz_server.stores.errors import FileGone, NewerData, StoreError, StoreFull, StoreUnavailable
from kibitz_server.stores.sqlite.damage import is_damage, run_apart
from kibitz_server.stores.sqlite.ops import READ_ONLY, SCHEMA, Ops

log = logging.getLogger("kibitz")

APPLICATION_ID = int.from_bytes(b"Kbtz")


class SqliteBackend:
    def __init__(self, path: Path, *, serving: bool) -> None:
        self._path = path.resolve()
        self._serving = serving
        self.description = f"the file {self._path}"
        # A commit waits for the disk, which the event loop must not.
        self._thread = ThreadPoolExecutor(1, "kibitz-sqlite")
        self._connections: list[sqlite3.Connection] = []
        self._files: dict[str, tuple[int, int] | None] = {}
        self._damaged: set[str] = set()

    async def start(self) -> None:
        try:
            await asyncio.wrap_future(self._thread.submit(self._open))
        except BaseException:
            await self.close()
            raise

    async def close(self) -> None:
        while self._connections:
            await asyncio.wrap_future(self._thread.submit(self._connections.pop().close))
        self._thread.shutdown()

    async def warnings(self) -> list[str]:
        return []

    def lane(self, name: str) -> Hashable:
        return None

    async def run(self, ops: list[Op], now: int, *, even_if_full: bool) -> list[Any]:
        return await asyncio.wrap_future(self._thread.submit(self._run, ops, now))

    async def claim_due(self, limit: int, now: int) -> list[str]:
        [rooms] = await self.run([("claim_due", "", limit)], now, even_if_full=True)
        return list(rooms)

    async def names(self) -> Names:
        [names] = await self.run([("names", "")], 0, even_if_full=True)
        if names == DAMAGED:
            raise StoreUnavailable(f"Cannot list what {self.description} holds, as several parts of it are damaged.")
        return Names(*names)

    def listen(self, room: str, listener: Listener) -> None:
        """No other server shares the file."""

    def stop_listening(self, room: str) -> None:
        pass

    def _open(self) -> None:
        try:
            if self._serving:
                self._lock()
            database = self._connect(self._path, wait_seconds=2)
            self._check_header(database)
            # Without `fullfsync`, macOS leaves a commit in the drive's cache, where a power cut loses it.
            database.executescript(
                f"""PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
                BEGIN IMMEDIATE; {SCHEMA}
                PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT}; COMMIT;"""
            )
            self._files = {name: _identity(name) for name in (str(self._path), f"{self._path}-wal")}
        except sqlite3.Error as error:
            raise StoreError(f"Cannot use {self.description}: {error}.") from None

    def _lock(self) -> None:
        # SQLite's own lock works on every system, and ends with the process. It is on a file
        # of its own, so that a backup can read the store while the server runs.
        lock = self._connect(self._path.with_name(self._path.name + "-lock"), wait_seconds=0)
        try:
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE;")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise StoreError(
                f"Another server is using {self.description}. Stop it, name another file, or share a Redis."
            ) from None

    def _check_header(self, database: sqlite3.Connection) -> None:
        [application], [version] = (
            database.execute(f"PRAGMA {name}").fetchone() for name in ("application_id", "user_version")
        )
        if application != APPLICATION_ID and database.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise StoreError(f"Cannot use {self.description}: it is another program's database.")
        if version > FORMAT:
            raise NewerData(f"Cannot use {self.description}: it has format {version}, and this Kibitz knows {FORMAT}.")

    def _connect(self, path: Path, *, wait_seconds: float) -> sqlite3.Connection:
        self._connections.append(sqlite3.connect(path, timeout=wait_seconds, isolation_level=None))
        return self._connections[-1]

    def _run(self, ops: list[Op], now: int) -> list[Any]:
        try:
            return self._transact(ops, now)
        except sqlite3.Error as error:
            if is_damage(error):
                return self._run_around_damage(ops, now)
            # A quota or a limit on file size gives the second code. Either way the commit was not written.
            if getattr(error, "sqlite_errorcode", None) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE):
                raise StoreFull("The store is full: its disk takes no more data.") from None
            raise StoreUnavailable(f"Cannot use {self.description}: {error}.") from None

    def _run_around_damage(self, ops: list[Op], now: int) -> list[Any]:
        try:
            results = run_apart(partial(self._transact, now=now), ops)
        except (sqlite3.Error, FileGone) as error:
            # Never `StoreFull`, as the earlier ops have been committed.
            raise StoreUnavailable(f"Cannot use {self.description}: {error}") from None
        names = {op[1] for op, result in zip(ops, results, strict=True) if result == DAMAGED}
        for name in sorted(names - self._damaged) if self._serving else ():
            log.error("%s is damaged where it holds %s. Export it, and import that into a new file.", self._path, name)
        self._damaged |= names
        return results

    def _transact(self, ops: list[Op], now: int) -> list[Any]:
        database, writes = self._connections[-1], any(op[0] not in READ_ONLY for op in ops)
        if writes:
            self._check_files()
        with database:
            # A reader takes no lock, so an export never holds up the server.
            database.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
            transaction = Ops(database, now)
            return [transaction.run(*op) for op in ops]

    def _check_files(self) -> None:
        """SQLite writes on to a file that has lost its name, and all of that is gone once it is closed."""
        for name, identity in self._files.items():
            if _identity(name) != identity:
                raise FileGone(f"{name} was deleted or replaced, so moves are refused. Put it back, or restart.")


def _identity(path: str) -> tuple[int, int] | None:
    try:
        found = os.stat(path)
    except OSError:
        return None
    return found.st_dev, found.st_ino
