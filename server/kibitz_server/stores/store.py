"""The one interface to every store. Ops from all rooms are grouped into few round trips."""

import asyncio
import logging
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from itertools import count
from typing import Any, NamedTuple

import msgspec

from kibitz_server.runtime.clock import Clock
from kibitz_server.runtime.ids import Ids
from kibitz_server.runtime.tasks import Tasks
from kibitz_server.stores.backend import (
    DAMAGED,
    FORMAT,
    GONE,
    NEWER,
    OVERTAKEN,
    Backend,
    Entry,
    Listener,
    Names,
    Op,
    Position,
)
from kibitz_server.stores.errors import (
    Damaged,
    NewerData,
    NotReplicated,
    Overtaken,
    RoomGone,
    StoreError,
    StoreFull,
    StoreUnavailable,
)
from kibitz_server.stores.lane import Done, Lane
from kibitz_server.stores.timekeeper import DOUBT_MS, Note, Timekeeper

log = logging.getLogger("kibitz")

READ_LIMIT = 256
META = "meta"
"""The table of what is known about the store itself."""
CLOCK_AND_NOTE: list[Op] = [("clock", META), ("get", META, "clock")]


class Checkpoint(NamedTuple):
    archived_seq: int
    """Rounds that finished at or before this entry are archived."""
    state: str
    """Empty where there is none, and the journal is whole."""


class Outline(NamedTuple):
    """All that is stored of a room but its entries and replays. Zero and the empty string mean none."""

    due: int
    archived_seq: int
    oldest_state: str
    checkpoint_seq: int
    latest_state: str
    """Only where it is later than the oldest."""


class Overview(NamedTuple):
    """A room at one moment."""

    outline: Outline
    head: Position
    first_entries: list[Entry]
    rounds_with_replays: list[int]
    room_format: int


class Row(NamedTuple):
    key: str
    order: str
    value: str


class Edit(NamedTuple):
    """What a row must hold, and what it is to hold then. The empty string stands for no row."""

    key: str
    old_value: str
    order: str
    value: str


def _checked(result: Any) -> Any:
    if result == GONE:
        return RoomGone()
    if result == NEWER:
        return NewerData("This room was stored by a later version of Kibitz.")
    if result == DAMAGED:
        return Damaged()
    if result == OVERTAKEN:
        return Overtaken("Another entry came first.")
    return result


def _note_in(stored: Any) -> Note | None:
    return msgspec.json.decode(stored[0], type=Note) if stored and stored != DAMAGED else None


async def outcome_of(start: Callable[[Done], None]) -> Any:
    answer: asyncio.Future[Any] = asyncio.get_running_loop().create_future()
    start(lambda result: None if answer.done() else answer.set_result(result))
    result = await answer
    if isinstance(result, StoreError):
        raise result
    return result


class Store:
    """Journals with their checkpoints, replays, due marks and presence; and sorted tables for all the rest.

    An op on a room raises `RoomGone` or `NewerData` where they apply. Any op can raise `StoreUnavailable` or `Damaged`.
    """

    def __init__(self, backend: Backend, clock: Clock, ids: Ids) -> None:
        self.backend, self._clock = backend, clock
        self.process = ids.short_id()
        self._tasks = Tasks()
        self._lanes: dict[Hashable, Lane] = {}
        self._entry_numbers = count()
        self._time = Timekeeper(clock)
        self._trouble: type[StoreError] | None = None
        """The kind of error that was last logged, until it has passed."""

    async def __aenter__(self) -> "Store":
        await self.backend.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._tasks.cancel()
        await self.backend.close()

    def now(self) -> int:
        """The store's clock as last heard, run on since, and without its jumps."""
        return self._time.now()

    def sure_of(self, expiry: int) -> int:
        """When to act on an expiry. One that has passed is put off while the clock may be wrong."""
        now = self.now()
        return now + DOUBT_MS if self._time.in_doubt and expiry <= now else expiry

    async def keep_time(self) -> None:
        """A server calls this once a second."""
        if not self._time.is_set:
            await self._set_time(META)
        asked_at = self._clock.since_boot()
        reading, stored = await self.backend.run(CLOCK_AND_NOTE, 0, even_if_full=True)
        if note := self._time.compare(reading, asked_at, _note_in(stored)):
            await self.put(META, "clock", msgspec.json.encode(note).decode(), even_if_full=True)

    async def check(self) -> None:
        """Raises unless the store answers at once, and has a format that this version knows."""
        op = ("put", META, "format", "", str(FORMAT), True)
        [stored] = await self._send([op], even_if_full=True)
        if not isinstance(stored, Damaged) and int(stored[0]) > FORMAT:
            raise NewerData(f"{self.backend.description} has format {stored[0]}, and this Kibitz knows {FORMAT}.")

    def append(
        self,
        room: str,
        command: str,
        done: Callable[[Entry | StoreError], None],
        *,
        creates: bool = False,
        even_if_full: bool = False,
        room_format: int = 1,
        only_after: str = "",
        address: str | None = None,
    ) -> None:
        """Numbers and times a command, sets its room's due mark to the grace from now, and tells other processes.

        Commands are stored in the order of the calls, and one may be stored twice. The same write raises the room's
        format to `room_format`. Given an entry's id in `only_after`, it is `Overtaken` unless that entry is the head.
        """
        op = ("append", room, command, creates, room_format, only_after)
        self._lane(room, "journal", even_if_full).add(op, done, address)

    def appended(self, entry_id: str) -> bool:
        """Whether that entry came from this process."""
        return entry_id.startswith(self.process)

    async def append_and_wait(self, room: str, command: str, **options: Any) -> Entry:
        entry: Entry = await outcome_of(partial(self.append, room, command, **options))
        return entry

    async def read(self, room: str, after: int, limit: int = READ_LIMIT) -> tuple[Position, list[Entry]]:
        """The journal's head, and the first entries that it still has above a number."""
        seq, entry_id, entries = await self._read("read", room, after, limit)
        return Position(seq, entry_id), [Entry(*entry) for entry in entries]

    async def checkpoint(self, room: str, *, oldest: bool = False) -> Checkpoint:
        """The latest checkpoint, or the oldest, at which the journal now begins."""
        return Checkpoint(*await self._read("checkpoint", room, oldest))

    async def save_checkpoint(self, room: str, at: Position, state: str) -> bool:
        """Does nothing unless the journal holds that very entry, and no later checkpoint exists."""
        return bool(await self._write("save_checkpoint", room, *at, state))

    async def archive(
        self, room: str, at: Position, state: str, replays: list[tuple[int, str]], keep: int, *, since: int = 0
    ) -> bool:
        """Adds replays by round, keeping `keep` bytes of the latest, and trims the journal up to a checkpoint.

        Does nothing unless the journal holds that very entry, and is already archived up to the entry `since`, after
        which the replays begin. A store that loses its tail can undo either. Returns whether both hold.
        """
        return bool(await self._write("archive", room, *at, state, replays, keep, since))

    async def replay(self, room: str, round_number: int) -> str | None:
        found = await self._read("replay", room, round_number)
        return str(found[0]) if found else None

    async def settle(self, room: str, at: Position, due: int | None, *, archived: int = 0) -> bool:
        """Moves or clears the due mark, if `at` is the head and the room is archived up to the entry `archived`.

        Otherwise work is left, so it renews the grace and returns False.
        """
        return bool(await self._read("settle", room, *at, due or 0, archived))

    async def claim_due(self, limit: int) -> list[str]:
        """Returns rooms whose due mark has passed, and moves those marks on by the lease."""
        if not self._time.is_set:
            await self._set_time(META)
        return await self.backend.claim_due(limit, self.now())

    def listen(self, room: str, listener: Listener) -> None:
        self.backend.listen(room, listener)

    def stop_listening(self, room: str) -> None:
        self.backend.stop_listening(room)

    async def names(self) -> Names:
        return await self.backend.names()

    async def visit(self, room: str, presence: str, lasts_ms: int, *, announce: bool) -> tuple[Position, list[str]]:
        """Sets this process's presence, or clears it if empty. Returns the head, and the others' presence."""
        seq, entry_id, others = await self._read("visit", room, self.process, presence, lasts_ms, announce)
        return Position(seq, entry_id), list(others)

    async def signal(self, room: str, signal: str) -> None:
        """Sends a hint with this text to the other processes that have the room open."""
        await self._read("signal", room, signal)

    async def erase(self, room: str) -> None:
        await self._read("erase", room)

    async def outline(self, room: str, limit: int) -> Overview:
        outline, (seq, entry_id, found), rounds, room_format = await self._read("outline", room, limit)
        entries = [Entry(*entry) for entry in found]
        return Overview(Outline(*outline), Position(seq, entry_id), entries, sorted(rounds), room_format)

    async def stage(
        self, room: str, entries: list[Entry], replays: list[tuple[int, str]], *, afresh: bool = False
    ) -> None:
        """Adds to a room that nobody sees yet, or begins it `afresh`. Does nothing if the room exists."""
        await self._write("stage", room, entries, replays, afresh)

    async def unveil(self, room: str, outline: Outline, head: Entry, room_format: int) -> None:
        """Makes a room of what was staged. Does nothing if the room exists."""
        await self._write("unveil", room, room_format, head.seq, head.id, head.at, *outline)

    async def put(
        self, table: str, key: str, value: str, *, order: str = "", keep_old: bool = False, even_if_full: bool = False
    ) -> str:
        """Sets a row, unless there is one and `keep_old`. Returns the value that it has now."""
        return str((await self._run(("put", table, key, order, value, keep_old), even_if_full=even_if_full))[0])

    async def swap(self, table: str, old: Row, new: Row) -> bool:
        """Compare-and-set: replaces a row if it is still `old`, or already has the new value. Returns whether it did.

        Give the new value something that no other caller's has. Then one caller wins, however often each op is sent.
        """
        return bool(await self._read("swap", table, *old, new.order, new.value))

    async def change(self, table: str, edits: Sequence[Edit]) -> bool:
        """Compare-and-set of several rows: makes all the edits if each row has its old value, and otherwise none.

        Returns whether every row has its new value now, so an op that is sent twice gives the same answer.
        """
        only_removes = not any(edit.value for edit in edits)
        return bool(await self._run(("change", table, list(edits)), even_if_full=only_removes))

    async def get(self, table: str, key: str) -> str | None:
        found = await self._read("get", table, key)
        return str(found[0]) if found else None

    async def scan(self, table: str, *, after: tuple[str, str] = ("", ""), limit: int = READ_LIMIT) -> list[Row]:
        """Rows by `(order, key)`. Both are ASCII with no space, and a table's orders have one length."""
        return [Row(*row) for row in await self._read("scan", table, *after, limit)]

    async def scan_all(self, table: str) -> list[Row]:
        rows = await self.scan(table)
        while rows and (more := await self.scan(table, after=(rows[-1].order, rows[-1].key))):
            rows += more
        return rows

    async def remove(self, table: str, key: str) -> bool:
        return bool(await self._read("remove", table, key))

    async def drop(self, table: str) -> None:
        await self._read("drop", table)

    async def _read(self, *op: Any) -> Any:
        """Runs an op that a full store still takes."""
        return await self._run(op, even_if_full=True)

    async def _write(self, *op: Any) -> Any:
        return await self._run(op, even_if_full=False)

    async def _run(self, op: Op, *, even_if_full: bool) -> Any:
        return await outcome_of(partial(self._lane(op[1], "other", even_if_full).add, op))

    def _lane(self, room_or_table: str, purpose: str, even_if_full: bool) -> Lane:
        name = (self.backend.lane(room_or_table), purpose, even_if_full)
        if name not in self._lanes:
            self._lanes[name] = Lane(
                self._tasks, self._clock, partial(self._send, even_if_full=even_if_full, logged=True)
            )
        return self._lanes[name]

    async def _send(self, ops: list[Op], *, even_if_full: bool, logged: bool = False) -> list[Any]:
        if appends := ops[0][0] == "append":
            # A batch that is sent again gets new ids. Otherwise a journal that lost its tail could take the same id
            # after other entries, and pass for the journal that was lost.
            ops = [(*op, f"{self.process}{next(self._entry_numbers):x}") for op in ops]
        try:
            if not self._time.is_set:
                await self._set_time(ops[0][1])
            results = await self.backend.run(ops, self._time.now(), even_if_full=even_if_full)
        except (StoreUnavailable, StoreFull) as error:
            if logged and self._trouble is not type(error):
                log.warning("%s", error)
                self._trouble = type(error)
            raise
        if self._trouble and (appends if self._trouble is NotReplicated else not even_if_full):
            log.warning("The store takes writes again.")
            self._trouble = None
        if appends:
            # An entry comes back without its command, which is the op's third item.
            return [
                _checked(result) if isinstance(result, str) else Entry(*result, op[2])  # type: ignore[call-arg]
                for op, result in zip(ops, results, strict=True)
            ]
        return [_checked(result) for result in results]

    async def _set_time(self, room_or_table: str) -> None:
        asked_at, run = self._clock.since_boot(), partial(self.backend.run, now=0, even_if_full=True)
        try:
            reading, stored = await run(CLOCK_AND_NOTE)
        except StoreUnavailable:
            if self.backend.lane(room_or_table) == self.backend.lane(META):
                raise
            # One dead node of a cluster must not stop the rooms on the others.
            [reading], stored = await run([("clock", room_or_table)]), None
        if not self._time.is_set:
            self._time.set(reading, asked_at, _note_in(stored))
