"""Makes each service of one server, and runs the chores that every process does whoever is connected."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from kibitz_server.context import Context
from kibitz_server.hooks import OnResult
from kibitz_server.records.outbox import Outbox
from kibitz_server.records.processes import BEAT_SECONDS
from kibitz_server.replicas.archive import Archive
from kibitz_server.replicas.journal import Journals
from kibitz_server.replicas.rerun import Reruns
from kibitz_server.replicas.sealer import Sealer
from kibitz_server.services import console
from kibitz_server.services.console import Console
from kibitz_server.services.forgetting import Forgetting
from kibitz_server.services.join_codes import JoinCodes
from kibitz_server.services.matching.claims import Claims
from kibitz_server.services.matching.matches import Matches
from kibitz_server.services.matching.pool_sweeper import PoolSweeper
from kibitz_server.services.matching.tickets import Tickets
from kibitz_server.services.moves import Moves
from kibitz_server.services.planning import Planner
from kibitz_server.services.players import Players
from kibitz_server.services.puzzles import Puzzles
from kibitz_server.services.registry import GOODBYE_SECONDS, Registry
from kibitz_server.services.removal import Removal
from kibitz_server.services.reviews import Reviews
from kibitz_server.services.room_actions import RoomActions
from kibitz_server.services.rooms import Rooms
from kibitz_server.services.sweeper import Sweeper
from kibitz_server.services.watching import Watching
from kibitz_server.stores.errors import StoreError

TIDY_SECONDS = 60


class Services:
    def __init__(self, context: Context, on_result: OnResult | None) -> None:
        store, journals = context.store, Journals(context)
        self._tasks, self._limits, self._metrics = context.tasks, context.limits, context.metrics
        self._outbox = None if on_result is None else Outbox(store, context.tasks, context.ids, on_result)
        reruns, self._processes = Reruns(context, journals), context.processes
        archive, planner = Archive(context, reruns, self._outbox), Planner(context)
        self._store, self.planner = store, planner
        self.moves, self.room_actions = Moves(context, planner), RoomActions(context, planner)
        self.registry = Registry(context, journals, archive, Sealer(context, reruns, archive), planner, self.moves)
        self.puzzles = Puzzles(context, planner)
        self.removal = Removal(store, self.registry)
        self.rooms = Rooms(context, self.registry, planner, self.puzzles, self.removal)
        self.join_codes = JoinCodes(context, self.registry, self.rooms)
        self.watching = Watching(context, self.registry, archive)
        self.reviews = Reviews(context, self.watching)
        self._sweeper = Sweeper(context, self.registry, self.removal)
        self.players, self.matches = Players(context), Matches(context, planner, self.registry)
        claims = Claims(context, self.matches, self.registry)
        self._pool_sweeper = PoolSweeper(context, claims)
        self.tickets = Tickets(context, planner, self.matches, claims, self._pool_sweeper)
        self.console = Console(context, self.registry)
        self.has_console = bool(context.settings.admin_token)
        self.forgetting = Forgetting(context, self.removal, self.tickets)

    def start_chores(self) -> None:
        self._tasks.repeat(1, self._store.keep_time)
        self._tasks.repeat(1, self._sweeper.sweep)
        self._tasks.repeat(BEAT_SECONDS, self._processes.beat)
        self._tasks.repeat(BEAT_SECONDS, self.registry.close_halted)
        self._tasks.repeat(2, self._pool_sweeper.sweep)
        self._tasks.repeat(TIDY_SECONDS, self._tidy)
        self._tasks.repeat(TIDY_SECONDS, self.forgetting.tidy)
        self._tasks.repeat(0, lambda: self._metrics.sample(len(self._tasks)))
        if self.has_console:
            self._tasks.repeat(console.REPORT_SECONDS, self.console.report)
        if self._outbox is not None:
            self._tasks.repeat(1, self._outbox.retry)

    async def follow_operator(self) -> None:
        """It waits for the bans, so that they hold for the first request."""
        with suppress(StoreError):
            await self.console.follow_others()
        self._tasks.repeat(console.BEAT_SECONDS, self.console.follow_others)

    async def _tidy(self) -> None:
        self._limits.forget_idle()
        await self.puzzles.expire()


@asynccontextmanager
async def open_services(context: Context, on_result: OnResult | None = None) -> AsyncIterator[Services]:
    """On the way out, it closes every socket and ends all background work."""
    services = Services(context, on_result)
    try:
        yield services
    finally:
        services.tickets.stop_waiting()
        await services.registry.close()
        await context.tasks.cancel()
        context.thinkers.stop()
        with suppress(StoreError, TimeoutError):
            async with asyncio.timeout(GOODBYE_SECONDS):
                await context.processes.leave()
