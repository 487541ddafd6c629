"""The one store that all servers share: the SQLite store's own ops in memory, with the hints and presence of Redis."""

import re
import sqlite3
from collections import defaultdict
from typing import Any, NamedTuple, Protocol

import orjson

from kibitz_server.players.pools import claim_key
from kibitz_server.stores.backend import Entry, Op
from kibitz_server.stores.errors import StoreFull
from kibitz_server.stores.sqlite.ops import SCHEMA, Ops
from kibitz_server.stores.store import Edit
from simulator.loops import Loop
from simulator.world import World

Presence = dict[str, dict[str, tuple[int, str]]]
"""By room and process: when its share expires, and the share."""
_MARK = re.compile(r'"kind":"mark","mark":(\d+)')


class Subscriber(Protocol):
    loop: Loop

    def hint(self, room: str, news: Entry | str | None) -> None: ...

    def resubscribe(self) -> None: ...


class Backup(NamedTuple):
    data: bytes
    lengths: dict[str, int]
    writes: int


class _SharedOps(Ops):
    """A file serves one process, so its `visit` stores nothing."""

    def __init__(self, database: sqlite3.Connection, now: int, presence: Presence, reading: int) -> None:
        super().__init__(database, now)
        self._presence, self._reading = presence, reading

    def clock(self, _: str) -> Any:
        return self._reading

    def visit(self, room: str, *arguments: Any) -> Any:
        process, share, lasts_ms, _ = arguments
        shares = self._presence[room]
        shares[process] = self._now + lasts_ms if share else 0, share
        others = [share for other, (until, share) in shares.items() if other != process and until > self._now]
        return *self._head[:2], others


class Database:
    def __init__(self, world: World) -> None:
        self._world = world
        self.sql = sqlite3.connect(":memory:", isolation_level=None)
        self.sql.executescript(SCHEMA)
        self._presence: Presence = defaultdict(dict)
        self.subscribers: dict[Subscriber, None] = {}
        self.full_until = 0.0
        self.clock_ahead_seconds = 0.0

        self.journals: dict[str, list[Entry]] = defaultdict(list)
        """Each room's entries from its first, though the store itself trims and erases them."""
        self.timeline = 0
        """How often the tail has been lost."""
        self.timelines_of: dict[int, int] = defaultdict(int)
        """By mark: a bit for each timeline in which the store has, or had, a move with that mark."""
        self.stored_at: dict[int, int] = {}
        """By mark: the time of the first entry that had it."""
        self.lost_marks: set[int] = set()
        self.rooms_that_lost: set[str] = set()
        self._writes: list[str] = []
        self.lost_writes: set[str] = set()
        """Each names the table and the row that a lost op wrote or removed."""
        self.late_writers: dict[str, list[Loop]] = defaultdict(list)
        """By table and row: the servers that wrote it after its room was deleted."""
        self._deleted: set[str] = set()
        self.claims: dict[str, dict[str, None]] = defaultdict(dict)
        """By ticket: each room for which it was claimed."""

    def value(self, table: str, key: str) -> Any:
        found = self.sql.execute("SELECT value FROM rows WHERE name = ? AND key = ?", (table, key)).fetchone()
        return found and found[0]

    def now(self) -> int:
        return int((self._world.wall() + self.clock_ahead_seconds) * 1000)

    def run(self, ops: list[Op], now: int, sender: Loop, *, even_if_full: bool) -> list[Any]:
        if self._world.now < self.full_until and not even_if_full:
            raise StoreFull("The store is full.")
        transaction = _SharedOps(self.sql, now, self._presence, self.now())
        results = [transaction.run(*op) for op in ops]
        for op, result in zip(ops, results, strict=True):
            if op[0] == "append" and not isinstance(result, str):
                self._record(op[1], Entry._make((*result, op[2])))
            elif op[0] == "visit" and op[-1]:
                self._publish(op[1], None)
            elif op[0] == "signal":
                self._publish(op[1], op[2], but=sender)
            elif op[0] in ("put", "remove", "drop"):
                self._note_write(" ".join(op[1:3]), sender if op[0] == "put" else None)
            elif op[0] == "change" and result:
                self._note_change(op[1], op[2], sender)
        return results

    def back_up(self) -> Backup:
        lengths = {room: len(journal) for room, journal in self.journals.items()}
        return Backup(self.sql.serialize(), lengths, len(self._writes))

    def restore(self, backup: Backup) -> None:
        """Loses every write since the backup, as a crash or a failover of Redis can."""
        self.sql.deserialize(backup.data)
        self.timeline += 1
        self.lost_writes.update(self._writes[backup.writes :])
        for room, journal in self.journals.items():
            kept = backup.lengths.get(room, 0)
            for mark in _marks_in(journal[kept:]) - _marks_in(journal[:kept]):
                self.timelines_of[mark] &= (1 << self.timeline) - 1
            if len(journal) > kept:
                self.lost_marks |= _marks_in(journal[kept:])
                self.rooms_that_lost.add(room)
                del journal[kept:]
        for subscriber in self.subscribers:
            subscriber.resubscribe()

    def _note_write(self, row: str, writer: Loop | None) -> None:
        """A removal has no writer."""
        self._writes.append(row)
        if writer is not None and any(room in row for room in self._deleted):
            self.late_writers[row].append(writer)

    def _note_change(self, table: str, edits: list[Edit], sender: Loop) -> None:
        for key, _, _, value in edits:
            self._note_write(f"{table} {key}", sender if value else None)
            if key.startswith("claim:") and value:
                for ticket in orjson.loads(value)["tickets"]:
                    rooms = self.claims[ticket["id"]]
                    rooms[ticket["room"]] = None
                    if not self.timeline and sum(bool(self.value(table, claim_key(room))) for room in rooms) > 1:
                        self._world.fail(f"The ticket {ticket['id']} was matched twice at once: {list(rooms)}.")

    def _record(self, room: str, entry: Entry) -> None:
        self._world.note(f"store: {room} has {entry.seq} {entry.command[:300]}")
        if abs(off := entry.at / 1000 - self._world.wall()) > 1 and not self._world.skipped_seconds:
            self._world.fail(f"Entry {entry.seq} of {room} is timed {off:.0f} s from the true time.")
        self.journals[room].append(entry)
        if entry.command.startswith('{"do":"delete"') and "only_after" not in entry.command:
            self._deleted.add(room)
        for mark in _marks_in([entry]):
            self.timelines_of[mark] |= -1 << self.timeline
            self.stored_at.setdefault(mark, entry.at)
        self._publish(room, entry)

    def _publish(self, room: str, news: Entry | str | None, but: Loop | None = None) -> None:
        for subscriber in self.subscribers:
            if subscriber.loop is not but:
                subscriber.hint(room, news)


def _marks_in(entries: list[Entry]) -> set[int]:
    return {int(mark) for entry in entries for mark in _MARK.findall(entry.command)}
