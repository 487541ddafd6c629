"""Reads a room out of its journal."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from kibitz_server.context import Context
from kibitz_server.games.catalogue import Catalogue
from kibitz_server.games.errors import UnreadableState
from kibitz_server.rooms import phases
from kibitz_server.rooms.applying import MoreDeadlines, apply
from kibitz_server.rooms.change import Answer, Emit, ignore
from kibitz_server.rooms.room import Room
from kibitz_server.runtime.pacer import Pause
from kibitz_server.stores.backend import Entry
from kibitz_server.stores.errors import NewerData, StoreUnavailable

READ_TRIES = 10
"""Archiving a round trims the journal, perhaps under a reader, which then has to begin again."""
DEADLINES_AT_ONCE = 16
NO_GAMES = Catalogue([])
BROKEN = "The room's journal does not follow from its checkpoint."


class Loaded(NamedTuple):
    room: Room
    archived_seq: int
    """Rounds that finished at or before this entry are archived."""


async def apply_in_turns(room: Room, entry: Entry, emit: Emit, pause: Pause) -> Answer | None:
    """For a room that nobody else sees meanwhile. After an outage, one entry can fire a day's worth of deadlines."""
    while True:
        await pause()
        with suppress(MoreDeadlines):
            return apply(room, entry, emit, DEADLINES_AT_ONCE)


class Journals:
    def __init__(self, context: Context) -> None:
        self._store, self._games, self._pacer, self._halts = context.store, context.games, context.pacer, context.halts
        self._faults = context.faults

    async def load(self, room_id: str) -> Loaded:
        """The room at the head of its journal. Look at its `lacking` before showing it."""
        async with self._halts.running(room_id):
            try:
                loaded = await self._load(room_id, self._games)
            except UnreadableState as error:
                self._faults.report_unreadable(error, room_id)
                raise
        if not loaded.room.versions:
            raise NewerData(f"This server does not have the game {loaded.room.profile.game}.")
        return loaded

    async def load_unplayed(self, room_id: str) -> Room:
        """Runs none of the game's code, so it works for any room. That gives its profile, its seats and its plan."""
        return (await self._load(room_id, NO_GAMES)).room

    async def oldest(self, room_id: str) -> Loaded:
        """The room where its journal now begins."""
        return await self._start_of(room_id, self._games, oldest=True)

    async def latest(self, room_id: str) -> Loaded:
        """The room at its latest checkpoint."""
        return await self._start_of(room_id, self._games, oldest=False)

    async def _load(self, room_id: str, games: Catalogue) -> Loaded:
        for _ in range(READ_TRIES):
            room, _ = loaded = await self._start_of(room_id, games, oldest=False)
            if await self.read_on(room, partial(apply_in_turns, room, emit=ignore, pause=self._pacer.pause_for(None))):
                return loaded
        raise StoreUnavailable(BROKEN)

    async def _start_of(self, room_id: str, games: Catalogue, *, oldest: bool) -> Loaded:
        # The first archiving can trim the journal between the two reads. Then there is a checkpoint.
        for _ in range(2):
            checkpoint = await self._store.checkpoint(room_id, oldest=oldest)
            if checkpoint.state:
                return Loaded(Room.load(checkpoint.state, games), checkpoint.archived_seq)
            _, entries = await self._store.read(room_id, 0, limit=1)
            if entries and entries[0].seq == 1:
                return Loaded(phases.create_room(entries[0], games), 0)
        raise StoreUnavailable("The room has neither a checkpoint nor its first entry.")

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
