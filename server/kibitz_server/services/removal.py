"""Removes a room, or something of one: a ranked round, lines of chat, a player. It works for a halted room too."""

from contextlib import suppress

from kibitz_server.records import chat_log, listings
from kibitz_server.rooms.commands import Delete, Forget
from kibitz_server.services.appending import append_unopened
from kibitz_server.services.chat import CHANGED
from kibitz_server.services.registry import Registry, Stopping
from kibitz_server.stores.errors import Damaged, RoomGone, StoreError, StoreUnavailable
from kibitz_server.stores.store import Store


class Removal:
    """The caller has decided that the person may do this."""

    def __init__(self, store: Store, registry: Registry) -> None:
        self._store, self._registry = store, registry

    async def delete(self, room_id: str, *, by_host: bool = False) -> None:
        """The entry closes the room's sockets everywhere, and lets any server finish the job if this one cannot."""
        try:
            opened = await self._registry.open_even_if_deleted(room_id)
        except (RoomGone, Stopping, StoreUnavailable):
            raise
        except Exception:
            # It is halted or damaged, or its game is not here. So its last round may never be reported.
            await append_unopened(self._store, room_id, Delete(), even_if_full=True)
            await listings.erase_room(self._store, room_id)
        else:
            await opened.replica.ask(Delete(by_host=by_host))
            await opened.settler.settle()

    async def remove(self, room_id: str) -> None:
        """`delete`, for an operator. It also takes any rows that have outlived their room."""
        try:
            await self.delete(room_id)
        except (Damaged, StoreUnavailable):  # Its journal may be broken. If the store is away, this fails too.
            await listings.erase_room(self._store, room_id)
        except RoomGone:
            if not await listings.remove_rows(self._store, room_id):
                raise
            await listings.erase_room(self._store, room_id)

    async def unrank(self, room_id: str, number: int) -> bool:
        """Takes one round off the leaderboards. Returns whether it was on any."""
        return bool(await listings.remove_rows(self._store, room_id, only_key=listings.round_key(room_id, number)))

    async def forget(self, room_id: str, player: str) -> None:
        """Tells a room that a player was deleted, even if it cannot be opened here."""
        await append_unopened(self._store, room_id, Forget(player), even_if_full=True)
        with suppress(StoreError):  # Its due mark brings a process that can.
            await (await self._registry.open_fresh(room_id)).settler.settle()

    async def unsay(self, room_id: str, line: str) -> None:
        """Removes a line without opening the room, which may be halted."""
        await chat_log.remove(self._store, room_id, line)
        await self._tell_of_lines(room_id)

    async def unsay_all(self, room_id: str, player: str) -> None:
        """Removes a player's lines of chat, without opening the room."""
        await chat_log.remove_all_of(self._store, room_id, player)
        await self._tell_of_lines(room_id)

    async def _tell_of_lines(self, room_id: str) -> None:
        await self._store.signal(room_id, CHANGED)
        if self._registry.has(room_id):
            with suppress(StoreError):
                if chat := (await self._registry.open(room_id)).extras.chat:
                    chat.on_signal(CHANGED)
