"""Reads a room out of its journal."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import NamedTuple

from kibitz_server.games.catalogue import Catalogue
from kibitz_server.rooms.applying import MoreDeadlines, apply
from kibitz_server.rooms.change import Answer, Emit, ignore
from kibitz_server.rooms.room import Room
from kibitz_server.runtime.pacer import Pacer, Pause
from kibitz_server.stores.backend import Entry, Position
from kibitz_server.stores.errors import StoreUnavailable
from kibitz_server.stores.store import Store

READ_TRIES = 10
"""Archiving a round trims the journal, perhaps under a reader, which then has to begin again."""
DEADLINES_AT_ONCE = 16
BROKEN = "The room's journal does not follow from its checkpoint."


class Loaded(NamedTuple):
    room: Room
    archived_seq: int
    """Rounds that finished at or before this entry are archived."""


async def apply_in_turns(room: Room, entry: Entry, emit: Emit, pause: Pause) -> Answer | None:
    """For a room that nobody else sees meanwhile. After an outage, one entry can fire a day's worth of deadlines."""
    while True:
        try:
            return apply(room, entry, emit, DEADLINES_AT_ONCE)
        except MoreDeadlines:
            pass
        await pause()


class Journals:
    def __init__(self, store: Store, games: Catalogue, pacer: Pacer) -> None:
        self._store, self._games, self._pacer = store, games, pacer

    async def load(self, room_id: str) -> Loaded:
        """The room at the head of its journal."""
        for _ in range(READ_TRIES):
            room, _ = loaded = await self.start_of(room_id)
            if await self.read_on(room, partial(apply_in_turns, room, emit=ignore, pause=self._pacer.pause_for(None))):
                return loaded
        raise StoreUnavailable(BROKEN)

    async def start_of(self, room_id: str, *, oldest: bool = False) -> Loaded:
        """The room at a checkpoint, or else at its first entry."""
        # The first archiving can trim the journal between the two reads. Then there is a checkpoint.
        for _ in range(2):
            checkpoint = await self._store.checkpoint(room_id, oldest=oldest)
            if checkpoint.state:
                return Loaded(Room.load(checkpoint.state, self._games), checkpoint.archived_seq)
            _, entries = await self._store.read(room_id, 0, limit=1)
            if entries and entries[0].seq == 1:
                return Loaded(Room.create(entries[0], self._games), 0)
        raise StoreUnavailable("The room has neither a checkpoint nor its first entry.")

    async def holds(self, room_id: str, position: Position) -> bool:
        _, entries = await self._store.read(room_id, position.seq - 1, limit=1)
        return bool(entries) and entries[0].id == position.id

    async def read_on(self, room: Room, take: Callable[[Entry], Awaitable[object]]) -> bool:
        """Gives `take` each entry after the room's, up to the head. Others may move the room on meanwhile.

        Returns False if the journal no longer follows from this room: it was trimmed, or the store lost its tail.
        """
        while True:
            before = room.position
            head, entries = await self._store.read(room.id, before.seq)
            follows = (entries[0].seq - 1, entries[0].previous_id) == before if entries else head == before
            if not follows:
                if room.position == before:
                    return False
                continue
            for entry in entries:
                if room.is_next(entry):
                    await take(entry)
                elif entry.seq > room.seq:
                    return False
            if room.seq >= head.seq:
                return True
