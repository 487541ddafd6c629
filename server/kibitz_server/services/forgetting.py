"""Deletes what is kept about a player, when they ask or once they have been idle for long."""

import asyncio
from contextlib import suppress

from msgspec.structs import replace

from kibitz_server.context import Context
from kibitz_server.players import accounts, attempts, links, meetings, ratings, room_lists
from kibitz_server.players.accounts import FORGOTTEN, LIVING, SHARDS, Account, Identity
from kibitz_server.records import chat_log
from kibitz_server.services.matching.tickets import Tickets
from kibitz_server.services.removal import Removal
from kibitz_server.settings import DAY_MS
from kibitz_server.stores.errors import Damaged, RoomGone
from kibitz_server.stores.tables import Found

AT_ONCE = 20
REST_SECONDS = 1.0
"""Between two lots of rooms, as each room is opened and then stays in memory for a while."""
LEASE_MS = 60_000


class Forgetting:
    """The account is marked first and deleted last. After a crash, another finds the mark and finishes."""

    def __init__(self, context: Context, removal: Removal, tickets: Tickets) -> None:
        self._store, self._settings, self._tasks = context.store, context.settings, context.tasks
        self._ids, self._removal, self._tickets = context.ids, removal, tickets

    async def forget(self, player: Identity) -> None:
        """Their keys, ratings and latest rooms are done when this returns. Any more rooms follow."""
        await self._tickets.withdraw(player.id, player.account.ticket)
        mark = replace(self._mark(player.account), heir=self._ids.id() if player.account.user_hash else "")
        await accounts.update(self._store, player.id, lambda _: mark)
        await ratings.erase(self._store, player.id)
        if not await self._clear_some_rooms(player.id, mark):
            self._tasks.spawn(self._clear_all_rooms(player.id, mark))

    async def tidy(self) -> None:
        await links.expire(self._store)
        await asyncio.gather(*map(self._tidy_shard, SHARDS))

    async def _tidy_shard(self, digit: str) -> None:
        store, table = self._store, accounts.shard(self._store, digit)
        for found in await table.first(AT_ONCE, under=FORGOTTEN):
            is_left_over = found.value.seen_at + LEASE_MS <= store.now()
            if is_left_over and await table.replace(found, replace(found.value, seen_at=store.now())):
                self._tasks.spawn(self._clear_all_rooms(found.key, found.value))
        while self._settings.keep_player_days and (
            idle := [*filter(self._is_idle, await table.first(AT_ONCE, LIVING))]
        ):
            for found in idle:
                # Their rooms keep their name, as they did not ask to have it taken off.
                if await table.replace(found, mark := self._mark(found.value)):
                    await self._erase(found.key, mark)

    def _mark(self, account: Account) -> Account:
        return Account(self._store.now(), user_hash=account.user_hash, forgotten=True)

    def _is_idle(self, found: Found[Account]) -> bool:
        expiry = found.value.seen_at + int((self._settings.keep_player_days + 1) * DAY_MS)
        return self._store.sure_of(expiry) <= self._store.now()

    async def _clear_all_rooms(self, player: str, mark: Account) -> None:
        table = accounts.shard(self._store, player[0])
        while True:
            await asyncio.sleep(REST_SECONDS)
            if await self._clear_some_rooms(player, mark):
                return
            await table.update(player, lambda old: old and replace(old, seen_at=self._store.now()))

    async def _clear_some_rooms(self, player: str, mark: Account) -> bool:
        """True once nothing at all is left."""
        store, listed = self._store, room_lists.table_of(player)
        rows = await store.scan(listed, limit=AT_ONCE)
        for row in rows:
            with suppress(RoomGone, Damaged):
                await self._removal.forget(row.key, player)
            await store.remove(listed, row.key)
        spoken_in = await store.scan(chat_log.rooms_table(player), limit=AT_ONCE)
        for row in spoken_in:
            with suppress(RoomGone, Damaged):
                await self._removal.unsay_all(row.key, player)
            await store.remove(chat_log.rooms_table(player), row.key)
        if AT_ONCE in (len(rows), len(spoken_in)):
            return False
        await self._erase(player, mark)
        return True

    async def _erase(self, player: str, account: Account) -> None:
        await accounts.unlink_user(self._store, player, account)
        await ratings.erase(self._store, player)
        tables = (room_lists.table_of(player), meetings.table_of(player), chat_log.rooms_table(player))
        await asyncio.gather(*map(self._store.drop, (*tables, *attempts.tables_of(player))))
        await accounts.shard(self._store, player[0]).update(player, lambda _: None)
