"""Sweeps each pool in use, to finish the matches of a process that died and to clear lapsed tickets away."""

import asyncio
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from kibitz_server.context import Context
from kibitz_server.players.pools import Pool, claim_key
from kibitz_server.records.listings import sortable
from kibitz_server.services.matching.claims import Claims
from kibitz_server.stores.errors import StoreError
from kibitz_server.stores.store import READ_LIMIT
from kibitz_server.stores.tables import Found, Table

SWEEP_EVERY_MS = 5_000
NOTE_EVERY_MS, KEPT_MS = 20_000, 60_000
"""A process that writes a ticket has noted its pool within the first time, and an empty pool stays listed for the
second. So a pool is never taken off the list while a ticket is on its way into it."""
AT_ONCE = 16


class _Listed(Struct):
    noted_at: int
    sweep_at: int
    swept_by: str = ""
    """Makes two processes' writes differ even in one millisecond, so that only one of them wins the sweep."""


class PoolSweeper:
    def __init__(self, context: Context, claims: Claims) -> None:
        self._store, self._claims = context.store, claims
        self._listed = Table(context.store, "pools", _Listed, lambda listed: sortable(listed.sweep_at))
        self._noted_at: dict[str, int] = {}

    async def note(self, pool: Pool) -> None:
        """Puts a pool on the list of those to sweep. Call it before a ticket is written, or none would clear that."""
        now = self._store.now()
        if now - self._noted_at.get(pool.name, 0) >= NOTE_EVERY_MS:
            await self._listed.update(
                pool.name, lambda old: replace(old, noted_at=now) if old else _Listed(now, now + SWEEP_EVERY_MS)
            )
            self._noted_at[pool.name] = now

    async def sweep(self) -> None:
        now = self._store.now()
        self._noted_at = {name: at for name, at in self._noted_at.items() if now - at < NOTE_EVERY_MS}
        due = [found for found in await self._listed.first(READ_LIMIT) if found.value.sweep_at <= now]
        for first in range(0, len(due), AT_ONCE):
            await asyncio.gather(*map(self._sweep_pool, due[first : first + AT_ONCE]))

    async def _sweep_pool(self, listed: Found[_Listed]) -> None:
        store, pool = self._store, Pool(self._store, listed.key)
        if listed.value.noted_at + KEPT_MS <= store.now() and await pool.is_empty():
            await self._listed.replace(listed, None)
        elif await self._listed.replace(
            listed, _Listed(listed.value.noted_at, store.now() + SWEEP_EVERY_MS, store.process)
        ):
            await self._clear(pool)

    async def _clear(self, pool: Pool) -> None:
        now, claims = self._store.now(), await pool.claims.all()
        due = [found.value.room for found in claims if found.value.due <= now]
        for first in range(0, len(due), AT_ONCE):
            await asyncio.gather(*(self._advance(pool, room) for room in due[first : first + AT_ONCE]))
        # A ticket whose match is still open may have to wait again.
        still_open = {found.key for found in claims}
        tickets = await pool.tickets.all()
        lapsed = [
            found for found in tickets if found.value.lapses_at <= now and claim_key(found.value.room) not in still_open
        ]
        for first in range(0, len(lapsed), READ_LIMIT):
            await asyncio.gather(*(pool.tickets.replace(found, None) for found in lapsed[first : first + READ_LIMIT]))

    async def _advance(self, pool: Pool, room: str) -> None:
        with suppress(StoreError):  # One room's trouble must not hold up the others.
            await self._claims.advance(pool, room)
