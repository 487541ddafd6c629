"""The rooms that this process has open."""

import asyncio
import logging
from contextlib import suppress
from typing import NamedTuple

from kibitz_protocol import Close
from kibitz_server.access.bucket import Bucket
from kibitz_server.audience.feed import Feed
from kibitz_server.audience.presence import Presence
from kibitz_server.context import Context
from kibitz_server.games.errors import Halted
from kibitz_server.replicas.archive import Archive
from kibitz_server.replicas.follower import Follower
from kibitz_server.replicas.journal import Journals, Loaded
from kibitz_server.replicas.live_recorder import LiveRecorder
from kibitz_server.replicas.replica import PUT_AWAY, Replica
from kibitz_server.replicas.sealer import Sealer
from kibitz_server.replicas.settler import Settler
from kibitz_server.replicas.waker import Waker
from kibitz_server.rooms.change import Answer
from kibitz_server.rooms.room import Room, lacks_version
from kibitz_server.runtime.ids import is_id
from kibitz_server.services.extras import Extras
from kibitz_server.services.moves import Moves
from kibitz_server.services.planning import Planner
from kibitz_server.stores.errors import NewerData, RoomGone
from kibitz_server.stores.store import Store

log = logging.getLogger("kibitz")

GOODBYE_SECONDS = 1.0
SEALED_AT_ONCE = 32
RESTARTING = "The server is restarting."


class Stopping(NewerData):
    """This process opens no more rooms. Another, or the next, will."""


class OpenRoom(NamedTuple):
    """The parts of one open room. None of them knows this tuple: each was given those that it needs."""

    room: Room
    replica: Replica
    feed: Feed
    presence: Presence
    settler: Settler
    extras: Extras
    seat_buckets: dict[str, Bucket | None]
    """A seat's rate limit outlasts its connections."""


class Registry:
    def __init__(
        self, context: Context, journals: Journals, archive: Archive, sealer: Sealer, planner: Planner, moves: Moves
    ) -> None:
        self._planner, self._moves = planner, moves
        self._context, self._journals, self._archive, self._sealer = context, journals, archive, sealer
        self._store, self._tasks, self._gauge = context.store, context.tasks, context.metrics.rooms
        self._open: dict[str, OpenRoom] = {}
        self._loading: dict[str, asyncio.Task[OpenRoom]] = {}
        self._seals: dict[asyncio.Task[None], None] = {}
        self._stopping = False
        self._sealing = asyncio.Semaphore(SEALED_AT_ONCE)

    def has(self, room_id: str) -> bool:
        """Whether a room is open, or on its way."""
        return room_id in self._open or room_id in self._loading

    def all_open(self) -> list[OpenRoom]:
        return list(self._open.values())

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
            if not opened.feed.is_busy():
                opened.replica.keep_open()
            return opened
        if not is_id(room_id):
            raise RoomGone
        if room_id not in self._loading:
            self._loading[room_id] = self._tasks.spawn(self._load(room_id))
        return await asyncio.shield(self._loading[room_id])

    async def open_or_unplayed(self, room_id: str, *, fresh: bool = False) -> Room:
        """For what needs no board, and so must work for a halted room too."""
        try:
            return (await (self.open_fresh if fresh else self.open)(room_id)).room
        except Halted:
            if (room := await self._journals.load_unplayed(room_id)).deleted:
                raise RoomGone from None
            return room

    async def close_halted(self) -> None:
        """Learns which rooms other processes have halted."""
        await self._context.halts.refresh()
        for room_id in self._context.halts.marks.keys() & self._open.keys():
            self._open[room_id].replica.close(Close.HALTED, str(Halted()))

    async def close(self) -> None:
        self._stopping, self._context.pacer.rests = True, False
        rooms = self.all_open()
        for opened in rooms:
            opened.replica.close(Close.RESTARTING, RESTARTING)
        with suppress(TimeoutError):
            async with asyncio.timeout(GOODBYE_SECONDS):
                counts = [opened.presence.say_goodbye() for opened in rooms]
                await asyncio.gather(self._context.processes.say_stopping(), *counts, return_exceptions=True)
        if self._seals:
            _, left = await asyncio.wait(self._seals, timeout=self._context.settings.seal_seconds)
            if left:
                log.warning("Rooms that were not sealed in time (seal_seconds): %d", len(left))

    def forget(self, room_id: str) -> None:
        del self._open[room_id]
        self._gauge.dec()

    def put_away(self, room: Room, last_move_was_here: bool | None) -> None:
        async def seal() -> None:
            async with self._sealing:
                await self._sealer.put_away(room, last_move_was_here)

        self._seals[task := self._tasks.spawn(seal())] = None
        task.add_done_callback(self._seals.pop)

    async def _load(self, room_id: str) -> OpenRoom:
        try:
            room, archived_seq = await self._load_to_show(room_id)
        finally:
            del self._loading[room_id]
        if self._stopping:
            raise Stopping(RESTARTING)
        opened = self._open[room_id] = self._assemble(room, archived_seq)
        self._gauge.inc()
        if room.deleted:
            opened.replica.close(Close.NO_ROOM, "This room was deleted.")
        return opened

    async def _load_to_show(self, room_id: str) -> Loaded:
        room, _ = loaded = await self._journals.load(room_id)
        if room.lacking and not room.deleted:
            await self._sealer.take_over(room)
            room, _ = loaded = await self._journals.load(room_id)
            if room.lacking and room.round.phase != "finished":
                raise lacks_version(room.profile.game)
        await self._sealer.check_not_being_sealed(room)
        return loaded

    def _assemble(self, room: Room, archived_seq: int) -> OpenRoom:
        replica = Replica(self._context, self._journals, room)
        feed = Feed(self._context, room, self._store.now, lambda: replica.in_flight)
        recorder = LiveRecorder(self._store, room)
        settler = Settler(self._context, self._archive, self._sealer, replica, recorder, archived_seq)
        presence = Presence(self._context, replica, feed, settler.on_counted)
        for follower in (recorder, feed, presence, settler, _Forgetter(self, room)):
            replica.follow(follower)
        replica.follow(
            extras := Extras(self._context, self._journals, self._planner, self._moves, replica, feed, presence)
        )
        if room.can_change:
            replica.follow(_SealOnClose(self, self._store, room))
        if room.can_have_deadlines:
            replica.follow(Waker(self._context, replica, feed.is_busy))
        return OpenRoom(room, replica, feed, presence, settler, extras, {})


class _Forgetter(Follower):
    def __init__(self, registry: Registry, room: Room) -> None:
        self._registry, self._room = registry, room

    def on_closed(self, code: Close, reason: str) -> None:
        self._registry.forget(self._room.id)


class _SealOnClose(Follower):
    def __init__(self, registry: Registry, store: Store, room: Room) -> None:
        self._registry, self._store, self._room = registry, store, room
        self._last_move_was_here: bool | None = None

    def on_applied(self, answer: Answer | None) -> None:
        if answer is not None and answer.is_to_move:
            self._last_move_was_here = self._store.appended(self._room.state.entry_id)

    def on_closed(self, code: Close, reason: str) -> None:
        if reason in (PUT_AWAY, RESTARTING):
            self._registry.put_away(self._room, self._last_move_was_here)
