"""Each op in SQL. `Store` in ../store.py says what they promise."""

import sqlite3
import time
from typing import Any

from kibitz_server.stores.backend import DUE_GRACE_MS, DUE_LEASE_MS, GONE, NEWER, OVERTAKEN, ROOM_FORMAT, Entry

SCHEMA = """
CREATE TABLE IF NOT EXISTS rooms (
    room TEXT PRIMARY KEY, format INTEGER NOT NULL, seq INTEGER NOT NULL DEFAULT 0, id TEXT NOT NULL DEFAULT '',
    at INTEGER NOT NULL DEFAULT 0, due INTEGER
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS rooms_by_due ON rooms (due) WHERE due IS NOT NULL;
CREATE TABLE IF NOT EXISTS entries (
    room TEXT, seq INTEGER, id TEXT NOT NULL, previous_id TEXT NOT NULL, at INTEGER NOT NULL, command TEXT NOT NULL,
    PRIMARY KEY (room, seq)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS checkpoints (
    room TEXT, oldest INTEGER, seq INTEGER NOT NULL, state TEXT NOT NULL, PRIMARY KEY (room, oldest)
);
CREATE TABLE IF NOT EXISTS replays (
    room TEXT, round INTEGER, bytes INTEGER NOT NULL, replay TEXT NOT NULL, PRIMARY KEY (room, round)
);
CREATE TABLE IF NOT EXISTS rows (
    name TEXT, key TEXT, place TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (name, key)
);
CREATE INDEX IF NOT EXISTS rows_in_order ON rows (name, place, key);
"""

ON_A_ROOM = {
    "append",
    "read",
    "checkpoint",
    "save_checkpoint",
    "archive",
    "replay",
    "settle",
    "visit",
    "outline",
    "signal",
}
READ_ONLY = {"read", "checkpoint", "replay", "visit", "signal", "outline", "get", "scan", "names", "names_in", "clock"}
ROOM_TABLES = ("rooms", "entries", "checkpoints", "replays")
NAMES_IN = {
    "rooms": "SELECT room FROM rooms",
    "entries": "SELECT DISTINCT room FROM entries",
    "rows_in_order": "SELECT DISTINCT name FROM rows INDEXED BY rows_in_order",
    "rows": "SELECT name FROM rows NOT INDEXED",
}


class Ops:
    """Lives for one transaction."""

    def __init__(self, database: sqlite3.Connection, now: int) -> None:
        self._sql = database.execute
        self._now = now
        self._head: tuple[int, str, int] = (0, "", 0)
        self._format = 0

    def run(self, op: str, name: str, *arguments: Any) -> Any:
        if op == "append" and arguments[1]:
            self._sql("INSERT OR IGNORE INTO rooms (room, format) VALUES (?, 1)", (name,))
        if op in ON_A_ROOM:
            found = self._sql("SELECT format, seq, id, at FROM rooms WHERE room = ?", (name,)).fetchone()
            if found is None:
                return GONE
            if found[0] > ROOM_FORMAT:
                return NEWER
            self._format, self._head = found[0], found[1:]
        return getattr(self, op)(name, *arguments)

    def append(self, room: str, command: str, creates: bool, room_format: int, only_after: str, entry_id: str) -> Any:
        seq, previous_id, at = self._head
        if only_after not in ("", previous_id):
            return OVERTAKEN
        entry = (seq + 1, entry_id, previous_id, max(at, self._now))
        self._sql("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?)", (room, *entry, command))
        self._sql(
            "UPDATE rooms SET seq = ?1, id = ?2, at = ?3, due = ?4, format = ?5 WHERE room = ?6",
            (entry[0], entry_id, entry[3], self._now + DUE_GRACE_MS, max(room_format, self._format), room),
        )
        return entry

    def read(self, room: str, after: int, limit: int) -> Any:
        query = "SELECT seq, id, previous_id, at, command FROM entries WHERE room = ? AND seq > ? ORDER BY seq LIMIT ?"
        # To look past the head would touch the next room's page, which may be damaged.
        return *self._head[:2], self._sql(query, (room, after, max(0, min(limit, self._head[0] - after)))).fetchall()

    def checkpoint(self, room: str, oldest: bool) -> Any:
        query = "SELECT state FROM checkpoints WHERE room = ? AND oldest >= ? ORDER BY seq DESC LIMIT 1"
        state = self._sql(query, (room, oldest)).fetchone()
        return self._checkpoint_seq(room, oldest=True), state[0] if state else ""

    def save_checkpoint(self, room: str, seq: int, entry_id: str, state: str) -> Any:
        if seq <= self._checkpoint_seq(room, oldest=False) or not self._holds(room, seq, entry_id):
            return 0
        self._sql("REPLACE INTO checkpoints VALUES (?, 0, ?, ?)", (room, seq, state))
        return 1

    def archive(
        self, room: str, seq: int, entry_id: str, state: str, replays: list[tuple[int, str]], keep: int, since: int
    ) -> Any:
        archived_seq = self._checkpoint_seq(room, oldest=True)
        if archived_seq < since or not self._holds(room, seq, entry_id):
            return 0
        if seq <= archived_seq:
            return 1
        for number, replay in replays:
            self._sql("INSERT OR IGNORE INTO replays VALUES (?, ?, ?, ?)", (room, number, len(replay.encode()), replay))
        self._sql(
            """DELETE FROM replays WHERE room = ?1 AND round IN (
                SELECT round FROM (SELECT round, sum(bytes) OVER (ORDER BY round DESC) AS kept FROM replays
                WHERE room = ?1) WHERE kept > ?2)""",
            (room, keep),
        )
        self._sql("DELETE FROM checkpoints WHERE room = ? AND seq <= ?", (room, seq))
        self._sql("INSERT INTO checkpoints VALUES (?, 1, ?, ?)", (room, seq, state))
        self._sql("DELETE FROM entries WHERE room = ? AND seq < ?", (room, seq))
        return 1

    def replay(self, room: str, number: int) -> Any:
        return self._sql("SELECT replay FROM replays WHERE room = ? AND round = ?", (room, number)).fetchone()

    def settle(self, room: str, seq: int, entry_id: str, due: int, archived: int) -> Any:
        settled = self._head[:2] == (seq, entry_id) and self._checkpoint_seq(room, oldest=True) >= archived
        mark = (due or None) if settled else self._now + DUE_GRACE_MS
        self._sql("UPDATE rooms SET due = ? WHERE room = ?", (mark, room))
        return settled

    def visit(self, room: str, *presence: object) -> Any:
        # One process serves a file, so nobody else is ever present.
        return *self._head[:2], ()

    def signal(self, room: str, signal: str) -> Any:
        """No other process is there to hear it."""

    def erase(self, room: str) -> Any:
        for table in ROOM_TABLES:
            self.erase_from(room, table)

    def erase_from(self, room: str, table: str) -> Any:
        self._sql(f"DELETE FROM {table} WHERE room = ?", (room,))

    def outline(self, room: str, limit: int) -> Any:
        [due] = self._sql("SELECT due FROM rooms WHERE room = ?", (room,)).fetchone()
        states = dict(self._sql("SELECT oldest, state FROM checkpoints WHERE room = ?", (room,)))
        archived_seq, checkpoint_seq = (self._checkpoint_seq(room, oldest=oldest) for oldest in (True, False))
        outline = (due or 0, archived_seq, states.get(1, ""), checkpoint_seq, states.get(0, ""))
        rounds = [number for (number,) in self._sql("SELECT round FROM replays WHERE room = ?", (room,))]
        return outline, self.read(room, 0, limit), rounds, self._format

    def stage(self, room: str, entries: list[Entry], replays: list[tuple[int, str]], afresh: bool) -> Any:
        if self._exists(room):
            return
        if afresh:
            self.erase(room)
        for entry in entries:
            self._sql("REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?)", (room, *entry))
        for number, replay in replays:
            self._sql("REPLACE INTO replays VALUES (?, ?, ?, ?)", (room, number, len(replay.encode()), replay))

    def unveil(self, room: str, room_format: int, seq: int, entry_id: str, at: int, due: int, *checkpoints: Any) -> Any:
        if self._exists(room):
            return
        self._sql("INSERT INTO rooms VALUES (?, ?, ?, ?, ?, ?)", (room, room_format, seq, entry_id, at, due or None))
        for oldest, (saved_seq, state) in ((1, checkpoints[:2]), (0, checkpoints[2:])):
            if state:
                self._sql("INSERT INTO checkpoints VALUES (?, ?, ?, ?)", (room, oldest, saved_seq, state))

    def names(self, _: str) -> Any:
        return self.names_in("", "rooms"), self.names_in("", "rows_in_order")

    def names_in(self, _: str, place: str) -> Any:
        return {name for (name,) in self._sql(NAMES_IN[place])}

    def clock(self, _: str) -> Any:
        return time.time_ns() // 1_000_000

    def claim_due(self, _: str, limit: int) -> Any:
        rooms = self.due("", limit)
        for room in rooms:
            self.lease(room)
        return rooms

    def due(self, _: str, limit: int) -> Any:
        return [room for (room,) in self._sql("SELECT room FROM rooms WHERE due <= ? LIMIT ?", (self._now, limit))]

    def lease(self, room: str) -> Any:
        self._sql("UPDATE rooms SET due = ? WHERE room = ?", (self._now + DUE_LEASE_MS, room))

    def put(self, table: str, key: str, order: str, value: str, keep_old: bool) -> Any:
        if keep_old and (old := self.get(table, key)):
            return old
        self._sql("REPLACE INTO rows VALUES (?, ?, ?, ?)", (table, key, order, value))
        return (value,)

    def swap(self, table: str, key: str, old_order: str, old_value: str, order: str, value: str) -> Any:
        query = """UPDATE rows SET place = ?5, value = ?6
            WHERE name = ?1 AND key = ?2 AND (value = ?6 OR (place = ?3 AND value = ?4))"""
        return self._sql(query, (table, key, old_order, old_value, order, value)).rowcount

    def change(self, table: str, edits: list[tuple[str, str, str, str]]) -> Any:
        found = [(self.get(table, key) or ("",))[0] for key, *_ in edits]
        if found != [old_value for _, old_value, _, _ in edits]:
            return found == [value for *_, value in edits]
        for key, _, order, value in edits:
            if value:
                self.put(table, key, order, value, keep_old=False)
            else:
                self.remove(table, key)
        return True

    def get(self, table: str, key: str) -> Any:
        return self._sql("SELECT value FROM rows WHERE name = ? AND key = ?", (table, key)).fetchone()

    def scan(self, table: str, after_order: str, after_key: str, limit: int) -> Any:
        query = (
            "SELECT key, place, value FROM rows WHERE name = ? AND (place, key) > (?, ?) ORDER BY place, key LIMIT ?"
        )
        return self._sql(query, (table, after_order, after_key, limit)).fetchall()

    def remove(self, table: str, key: str) -> Any:
        return self._sql("DELETE FROM rows WHERE name = ? AND key = ?", (table, key)).rowcount

    def drop(self, table: str) -> Any:
        self._sql("DELETE FROM rows WHERE name = ?", (table,))

    def _exists(self, room: str) -> bool:
        return self._sql("SELECT 1 FROM rooms WHERE room = ?", (room,)).fetchone() is not None

    def _holds(self, room: str, seq: int, entry_id: str) -> bool:
        query = "SELECT 1 FROM entries WHERE room = ? AND seq = ? AND id = ?"
        return self._sql(query, (room, seq, entry_id)).fetchone() is not None

    def _checkpoint_seq(self, room: str, *, oldest: bool) -> int:
        query = "SELECT coalesce(max(seq), 0) FROM checkpoints WHERE room = ? AND oldest >= ?"
        return int(self._sql(query, (room, oldest)).fetchone()[0])
