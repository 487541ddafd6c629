"""Pairs the tickets of each pool on which someone waits at this process, and wakes those whose wait is over.

Several processes may pair one pool at once. A claim is a compare-and-set, so only one of them gets each ticket.
"""

import asyncio
from collections.abc import Iterable
from contextlib import suppress

from kibitz_server.context import Context
from kibitz_server.players import pairing
from kibitz_server.players.pools import WAITING, Pool, Ticket
from kibitz_server.services.matching.claims import Claims
from kibitz_server.stores.errors import StoreError
from kibitz_server.stores.tables import Found

LEAST_SECONDS, MOST_SECONDS = 0.05, 0.5
"""Between two passes over a pool. A new ticket at this process brings the next one forward."""
CLAIMED_AT_ONCE = 16


class _Waiters:
    """The requests at this process that wait on one pool."""

    def __init__(self) -> None:
        self.sleepers: dict[str, dict[asyncio.Event, None]] = {}
        """By ticket."""
        self.has_news = asyncio.Event()
        """Set when the pool is known to have changed, which brings the next pass forward."""

    def wake(self, tickets: Iterable[str]) -> None:
        for ticket in tickets:
            for sleeper in self.sleepers.get(ticket, ()):
                sleeper.set()


class Matchmaker:
    def __init__(self, context: Context, claims: Claims) -> None:
        self._store, self._tasks, self._games, self._claims = context.store, context.tasks, context.games, claims
        self._by_pool: dict[str, _Waiters] = {}

    def look_soon(self, pool: Pool) -> None:
        self._waiters_of(pool).has_news.set()

    async def wait(self, pool: Pool, ticket: str, seconds: float) -> None:
        """Until the ticket may no longer be waiting, or the time is up."""
        sleepers, woken = self._waiters_of(pool).sleepers, asyncio.Event()
        sleepers.setdefault(ticket, {})[woken] = None
        try:
            await _at_most(seconds, woken)
        finally:
            del sleepers[ticket][woken]
            if not sleepers[ticket]:
                del sleepers[ticket]

    def wake(self, pool: Pool, ticket: str) -> None:
        if waiters := self._by_pool.get(pool.name):
            waiters.wake([ticket])

    def wake_all(self) -> None:
        for waiters in self._by_pool.values():
            waiters.wake(waiters.sleepers)

    def _waiters_of(self, pool: Pool) -> _Waiters:
        if pool.name not in self._by_pool:
            self._by_pool[pool.name] = _Waiters()
            self._tasks.spawn(self._keep_pairing(pool, self._by_pool[pool.name]))
        return self._by_pool[pool.name]

    async def _keep_pairing(self, pool: Pool, waiters: _Waiters) -> None:
        try:
            while waiters.sleepers or waiters.has_news.is_set():
                waiters.has_news.clear()
                with suppress(StoreError):
                    await self._pair(pool, waiters)
                await asyncio.sleep(LEAST_SECONDS)
                await _at_most(MOST_SECONDS - LEAST_SECONDS, waiters.has_news)
        finally:
            del self._by_pool[pool.name]
            waiters.wake(waiters.sleepers)

    async def _pair(self, pool: Pool, waiters: _Waiters) -> None:
        asleep, rows = list(waiters.sleepers), await pool.tickets.all(WAITING)
        now = self._store.now()
        waiting = {row.value.id: row for row in rows if row.value.lapses_at > now}
        waiters.wake(ticket for ticket in asleep if ticket not in waiting)
        if not waiting or self._games.get((terms := rows[0].value.terms).game) is None:
            return
        groups = pairing.groups([row.value for row in waiting.values()], terms.seats, now)
        for first in range(0, len(groups), CLAIMED_AT_ONCE):
            some = groups[first : first + CLAIMED_AT_ONCE]
            await asyncio.gather(*(self._claim(pool, waiters, [waiting[each.id] for each in group]) for group in some))

    async def _claim(self, pool: Pool, waiters: _Waiters, group: list[Found[Ticket]]) -> None:
        with suppress(StoreError):
            if await self._claims.claim(pool, group):
                waiters.wake(found.value.id for found in group)
            else:
                waiters.has_news.set()


async def _at_most(seconds: float, event: asyncio.Event) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
