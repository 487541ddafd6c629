"""Makes each service of one server, and runs the chores that every process does whoever is connected."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from kibitz_server.context import Context
from kibitz_server.hooks import OnResult
from kibitz_server.records.outbox import Outbox
from kibitz_server.replicas.archive import Archive
from kibitz_server.replicas.journal import Journals
from kibitz_server.services.moves import Moves
from kibitz_server.services.planning import Planner
from kibitz_server.services.puzzles import Puzzles
from kibitz_server.services.registry import Registry
from kibitz_server.services.rooms import Rooms
from kibitz_server.services.sweeper import Sweeper
from kibitz_server.services.watching import Watching


class Services:
    def __init__(self, context: Context, on_result: OnResult | None) -> None:
        store, journals = context.store, Journals(context.store, context.games, context.pacer)
        self._tasks, self._limits, self._metrics = context.tasks, context.limits, context.metrics
        self._outbox = None if on_result is None else Outbox(store, context.tasks, context.ids, on_result)
        archive, planner = Archive(context, journals, self._outbox), Planner(context)
        self._store, self.planner = store, planner
        self.registry = Registry(context, journals, archive)
        self.puzzles = Puzzles(context, planner)
        self.rooms = Rooms(context, self.registry, planner, self.puzzles)
        self.moves = Moves(context, planner)
        self.watching = Watching(context, self.registry, archive)
        self._sweeper = Sweeper(context, self.registry)

    def start_chores(self) -> None:
        self._tasks.repeat(1, self._store.keep_time)
        self._tasks.repeat(1, self._sweeper.sweep)
        self._tasks.repeat(60, self._tidy)
        self._tasks.repeat(0, lambda: self._metrics.sample(len(self._tasks)))
        if self._outbox is not None:
            self._tasks.repeat(1, self._outbox.retry)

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
        await services.registry.close()
        await context.tasks.cancel()
