"""One simulated server process. It runs the real app, which clients reach through ASGI."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from random import Random
from typing import Any, TypeVar

from starlette.types import ASGIApp

from kibitz_server import RoundResult, Settings
from kibitz_server.app import running
from kibitz_server.context import Context
from kibitz_server.games.catalogue import Catalogue
from kibitz_server.games.thinking import Thinkers, Thought
from kibitz_server.games.watchdog import OutOfTime, Watchdog
from kibitz_server.runtime.clock import Clock
from kibitz_server.runtime.ids import Ids
from kibitz_server.stores.store import Store
from simulator.database import Database
from simulator.game import Release
from simulator.loops import Loop
from simulator.store_link import StoreLink
from simulator.world import World, describe

# Short times and a small buffer, so that a run of half a minute meets each of them often.
SETTINGS = Settings(
    idle_seconds=2,
    heartbeat_seconds=2,
    stall_seconds=3,
    max_unsent_bytes=500,
    max_game_seconds=0.005,
    version_grace_seconds=3,
    keep_player_days=20,
    match_arrive_seconds=3,
    match_away_seconds=1,
    match_race_seconds=6,
)
T = TypeVar("T")


class StrictWatchdog(Watchdog):
    """Interrupts a call when it is told to, and only once the call has changed all that it would."""

    def __init__(self, world: World, name: str) -> None:
        self._world, self._name = world, name
        self.calls_left: int | None = None

    def run(self, work: Callable[[], T], seconds: float) -> T:
        if self.calls_left is None:
            return work()
        self.calls_left = self.calls_left - 1 if self.calls_left else None
        if self.calls_left is not None:
            return work()
        self._world.count_fault("game out of time", self._name)
        with suppress(Exception):
            work()
        raise OutOfTime


class ThinkersInLoop(Thinkers):
    """A thread would not keep to the virtual clock."""

    async def think(self, game: str, thought: Thought) -> bytes | None:
        return await thought.work()


class Site:
    """The site that mounts the servers, as far as its `on_result` goes."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.heard: dict[str, list[RoundResult]] = {}
        self.fails_next = False

    async def on_result(self, result: RoundResult) -> None:
        await self._world.sleep(0, 0.2)
        if self.fails_next:
            self.fails_next = False
            self._world.count_fault("on_result raises", result.key)
            raise SiteIsDown
        self._world.note(f"site: hears of {result.key}")
        self.heard.setdefault(result.key, []).append(result)


class SiteIsDown(Exception):
    """The one error that a server may log."""


class Server:
    def __init__(self, world: World, database: Database, site: Site, name: str, release: Release) -> None:
        self._world, self.name, self.release, self.started_at = world, name, release, world.now
        self.watchdog = StrictWatchdog(world, name)
        self.loop = Loop(world.scheduler)
        self.store_link = StoreLink(world, database, self.loop, name, world.random.choice((0.0002, 0.002, 0.01)))
        self.apps: dict[str, ASGIApp] = {}
        """By the type of connection. It is empty unless the server is up."""
        self.on_death: dict[Callable[[], None], None] = {}
        self.lifelong_tasks: set[asyncio.Task[object]] = set()
        # Work takes no virtual time by itself. This stands in for it, so that long work has to take turns.
        self._seconds_per_reading = world.random.choice((1e-6, 3e-5, 3e-4))
        self._stopping = asyncio.Event()
        self.spawn(self._serve(site, Ids(Random(world.random.random())))).add_done_callback(lambda _: self.kill())

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = self.loop.create_task(work)
        task.add_done_callback(self._check_ending)
        return task

    def stop(self) -> None:
        """As by SIGTERM."""
        self._stopping.set()

    def kill(self) -> None:
        """As by `kill -9`."""
        if self.loop.alive:
            self._world.note(f"{self.name}: is gone")
            self.apps, self.lifelong_tasks = {}, set()
            self.loop.kill()
            for tell in list(self.on_death):
                tell()

    async def _serve(self, site: Site, ids: Ids) -> None:
        clock = Clock(self._read_clock, self._read_clock, self._world.wall, since_boot=self._world.wall)
        async with Store(self.store_link, clock, ids) as store:
            games = Catalogue(self.release, SETTINGS.max_game_seconds, self.watchdog)
            context = Context(SETTINGS, games, store, clock, ids)
            context.thinkers = ThinkersInLoop()
            async with running(context, None, site.on_result) as (self.apps, _):
                self.lifelong_tasks = set(self.loop.tasks)
                try:
                    await self._stopping.wait()
                finally:
                    self.apps = {}

    def _check_ending(self, task: asyncio.Task[None]) -> None:
        if not task.cancelled() and (error := task.exception()) and self.loop.alive:
            self._world.fail(f"{self.name} let an error out of the app: {describe(error)}")

    def _read_clock(self) -> float:
        self._world.scheduler.now += self._seconds_per_reading
        return self._world.now
