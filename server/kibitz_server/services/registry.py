"""The rooms that this process has open."""

import asyncio
from contextlib import suppress
from typing import NamedTuple

from kibitz_protocol import Close
from kibitz_server.access.limits import Bucket
from kibitz_server.audience.feed import Feed
from kibitz_server.audience.presence import Presence
from kibitz_server.context import Context
from kibitz_server.replicas.archive import Archive
from kibitz_server.replicas.follower import Follower
from kibitz_server.replicas.journal import Journals
from kibitz_server.replicas.replica import Replica
from kibitz_server.replicas.settler import Settler
from kibitz_server.replicas.waker import Waker
from kibitz_server.rooms.room import Room
from kibitz_server.runtime.ids import is_id
from kibitz_server.stores.errors import RoomGone

GOODBYE_SECONDS = 1.0


class OpenRoom(NamedTuple):
    """The parts of one open room. None of them knows this tuple: each was given those that it needs."""

    room: Room
    replica: Replica
    feed: Feed
    presence: Presence
    settler: Settler
    seat_buckets: dict[str, Bucket | None]
    """A seat's rate limit outlasts its connections."""


class Registry:
    def __init__(self, context: Context, journals: Journals, archive: Archive) -> None:
        self._context, self._journals, self._archive = context, journals, archive
        self._store, self._tasks, self._gauge = context.store, context.tasks, context.metrics.rooms
        self._open: dict[str, OpenRoom] = {}
        self._loading: dict[str, asyncio.Task[OpenRoom]] = {}

    async def open(self, room_id: str) -> OpenRoom:
        """The room as this process has it, which can be a moment behind the store."""
        opened = await self.open_even_if_deleted(room_id)
        if opened.room.deleted:
            raise RoomGone
        return opened

    async def open_fresh(self, room_id: str) -> OpenRoom:
        """The room with all that happened before this call."""
        opened = await self.open(room_id)
        await opened.replica.catch_up()
        if opened.room.deleted:
            raise RoomGone
        await opened.replica.fire_overdue()
        return opened

    async def open_even_if_deleted(self, room_id: str) -> OpenRoom:
        """A room is deleted by an entry, and erased from the store some time after."""
        if opened := self._open.get(room_id):
            if not opened.feed:
                opened.replica.keep_open()
            return opened
        if not is_id(room_id):
            raise RoomGone
        if room_id not in self._loading:
            self._loading[room_id] = self._tasks.spawn(self._load(room_id))
        return await asyncio.shield(self._loading[room_id])

    async def close(self) -> None:
        rooms = list(self._open.values())
        for opened in rooms:
            opened.replica.close(Close.RESTARTING, "The server is restarting.")
        # Presence would expire by itself, but until then it would count twice those who reconnect elsewhere.
        with suppress(TimeoutError):
            async with asyncio.timeout(GOODBYE_SECONDS):
                counts = [opened.presence.count() for opened in rooms if opened.presence.is_busy()]
                await asyncio.gather(*counts, return_exceptions=True)

    def forget(self, room_id: str) -> None:
        del self._open[room_id]
        self._gauge.dec()

    async def _load(self, room_id: str) -> OpenRoom:
        try:
            room, archived_seq = await self._journals.load(room_id)
        finally:
            del self._loading[room_id]
        opened = self._open[room_id] = self._assemble(room, archived_seq)
        self._gauge.inc()
        if room.deleted:
            opened.replica.close(Close.NO_ROOM, "This room was deleted.")
        elif room.round.outdated:
            await opened.replica.fire_overdue()
        return opened

    def _assemble(self, room: Room, archived_seq: int) -> OpenRoom:
        replica = Replica(self._context, self._journals, room)
        feed = Feed(self._context, room, self._store.now)
        settler = Settler(self._context, self._archive, replica, archived_seq)
        presence = Presence(self._context, replica, feed, settler.on_counted)
        for follower in (feed, presence, settler, _Forgetter(self, room.id)):
            replica.follow(follower)
        if room.can_have_deadlines:
            replica.follow(Waker(self._store, replica))
        return OpenRoom(room, replica, feed, presence, settler, {})


class _Forgetter(Follower):
    def __init__(self, registry: Registry, room_id: str) -> None:
        self._registry, self._room_id = registry, room_id

    def on_closed(self, code: Close, reason: str) -> None:
        self._registry.forget(self._room_id)
