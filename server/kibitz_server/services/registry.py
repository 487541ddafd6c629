"""The rooms that this process has open."""

import asyncio
from contextlib import suppress

from kibitz_protocol import Close
from kibitz_server.context import Context
from kibitz_server.replicas.replica import LiveRoom
from kibitz_server.rooms import commands
from kibitz_server.rooms.commands import Create
from kibitz_server.runtime.ids import is_id
from kibitz_server.stores.errors import RoomGone

GOODBYE_SECONDS = 1.0


class Registry:
    def __init__(self, context: Context) -> None:
        self.context = context
        self._open: dict[str, LiveRoom] = {}
        self._loading: dict[str, asyncio.Task[LiveRoom]] = {}

    async def create(self, command: Create) -> None:
        await self.context.store.append_and_wait(command.profile.id, commands.encode(command), creates=True)
        if command.profile.public:
            await (await self.load(command.profile.id)).settling.run()

    async def open(self, room_id: str) -> LiveRoom:
        live = await self.load(room_id)
        if live.room.state.deleted:
            raise RoomGone
        return live

    async def load(self, room_id: str) -> LiveRoom:
        """Even a room that is deleted, and not yet erased."""
        if live := self._open.get(room_id):
            live.keep_open()
            return live
        if not is_id(room_id):
            raise RoomGone
        if room_id not in self._loading:
            self._loading[room_id] = self.context.tasks.spawn(self._load(room_id))
        return await asyncio.shield(self._loading[room_id])

    async def close(self) -> None:
        rooms = list(self._open.values())
        for live in rooms:
            live.close(Close.RESTARTING, "The server is restarting.")
        # Presence would expire by itself, but until then it would count twice those who reconnect elsewhere.
        with suppress(TimeoutError):
            async with asyncio.timeout(GOODBYE_SECONDS):
                visits = [live.presence.visit.run() for live in rooms if live.presence.pending]
                await asyncio.gather(*visits, return_exceptions=True)

    async def _load(self, room_id: str) -> LiveRoom:
        try:
            live = LiveRoom(self.context, room_id, self._forget)
            await live.journal.load()
        finally:
            del self._loading[room_id]
        self._open[room_id] = live
        self.context.metrics.rooms.inc()
        live.start()
        if live.room.round.outdated:
            await live.fire_overdue()
        return live

    def _forget(self, live: LiveRoom) -> None:
        del self._open[live.id]
        self.context.metrics.rooms.dec()
