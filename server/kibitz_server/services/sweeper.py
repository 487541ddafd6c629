"""Settles rooms whose due mark has passed: for a deadline, an expiry, or the work of a process that died."""

import asyncio

from kibitz_server.context import Context
from kibitz_server.games.errors import Halted
from kibitz_server.records import listings
from kibitz_server.replicas.settler import expiry_of
from kibitz_server.services.registry import Registry
from kibitz_server.services.removal import Removal
from kibitz_server.stores.errors import RoomGone

CLAIMED_AT_ONCE, SETTLED_AT_ONCE = 256, 16


class Sweeper:
    def __init__(self, context: Context, registry: Registry, removal: Removal) -> None:
        self._store, self._tasks, self._settings = context.store, context.tasks, context.settings
        self._registry, self._removal = registry, removal

    async def sweep(self) -> None:
        while rooms := await self._store.claim_due(CLAIMED_AT_ONCE):
            for first in range(0, len(rooms), SETTLED_AT_ONCE):
                some = rooms[first : first + SETTLED_AT_ONCE]
                await asyncio.wait([self._tasks.spawn(self._settle(room_id)) for room_id in some])

    async def _settle(self, room_id: str) -> None:
        try:
            opened = await self._registry.open_even_if_deleted(room_id)
            await opened.replica.catch_up()
        except RoomGone:
            await listings.erase_room(self._store, room_id)
            return
        except Halted:
            await self._delete_if_expired(room_id)
            return
        if opened.room.profile.public:
            await opened.presence.count()
        await opened.settler.settle_overdue()

    async def _delete_if_expired(self, room_id: str) -> None:
        """A halted room keeps its mark, so it comes back here, and that is also how it is retried."""
        try:
            expiry = expiry_of(await self._registry.open_or_unplayed(room_id), self._settings, self._store)
        except RoomGone:
            expiry = 0
        if expiry is not None and expiry <= self._store.now():
            await self._removal.delete(room_id)
