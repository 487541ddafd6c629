"""One run: people play through a storm of faults, all goes quiet, and everything is checked."""

import asyncio
import gc
from collections import Counter
from contextlib import ExitStack
from copy import deepcopy
from typing import NamedTuple
from unittest.mock import patch

from kibitz_server.rooms.room import Room
from kibitz_server.services.assembly import TIDY_SECONDS
from kibitz_server.stores.timekeeper import DOUBT_MS
from simulator.audit import Audit, Failures
from simulator.database import Database
from simulator.faults import Faults
from simulator.fleet import Fleet
from simulator.game import BOT_MARKS
from simulator.ledger import Ledger
from simulator.match_audit import MatchAudit
from simulator.party import Party
from simulator.people import Spectator
from simulator.server import Site
from simulator.server_log import ServerLog
from simulator.strangers import TERMS, Stranger
from simulator.world import World

STORM_SECONDS = 30
CALM_SECONDS = 45
"""Outlasts the longest pause, then a dead sweeper's claim on a room, then a retry of `on_result`."""
RETENTION_SECONDS = 31 * 86_400
THRESHOLDS = {
    "kibitz_server.audience.feed.SMALL_CROWD": (1, 32),
    "kibitz_server.replicas.replica.CHECKPOINT_EVERY": (5, 256),
}
"""Each run picks one value of each. The low one lets a few people reach code that otherwise takes a crowd or hours."""


class Report(NamedTuple):
    seed: int
    failure: str | None
    faults: Counter[str]
    totals: Counter[str]
    digest: str
    events: list[tuple[float, str]]


def run(seed: int, events_wanted: int) -> Report:
    world = World(seed)
    story = _Story(world, has_strangers=seed % 4 == 0, has_audience=seed % 4 == 2)
    with ExitStack() as stack:
        stack.enter_context(story.log.reading())
        for name, values in THRESHOLDS.items():
            stack.enter_context(patch(name, world.random.choice(values)))
        telling = world.spawn(story.tell())
        world.scheduler.run_until(lambda: world.failure or telling not in world.loop.tasks)
        events = list(world.events)[-events_wanted:] if events_wanted else []
        report = Report(seed, world.failure, world.faults, story.totals, world.digest.hexdigest(), events)
        story.clear_away()
    return report


class _Story:
    def __init__(self, world: World, *, has_strangers: bool, has_audience: bool) -> None:
        self._world, self._has_players = world, has_strangers or has_audience
        self._database, self._site = Database(world), Site(world)
        self._ledger = Ledger(world, self._database)
        self._fleet = Fleet(world, self._database, self._site, world.random.randint(1, 3))
        names = "A" if has_strangers else "ABC"[: world.random.randint(1, 3)]
        self._parties = [Party(world, self._fleet, self._ledger, name, has_audience=has_audience) for name in names]
        pools = world.random.sample(TERMS, 2) if has_strangers else []
        self._strangers = [
            Stranger(world, self._fleet, self._ledger, self._database, f"stranger {number}", terms)
            for number, terms in enumerate(pools[:1] * 4 + pools[1:] * 3, 1)
        ]
        self.log = ServerLog(world, self._fleet)
        self.totals = Counter[str]()

    async def tell(self) -> None:
        faults = Faults(self._world, self._database, self._fleet, self._site, self._parties)
        if self._strangers:
            faults.suit_strangers()
        await faults.inject(STORM_SECONDS)
        for stranger in self._strangers:
            stranger.wants_more = False
        for party in self._parties:
            party.stop_playing()
        for server in self._fleet.servers:
            if server.release != self._fleet.release:
                server.stop()
        await asyncio.sleep(CALM_SECONDS)

        self._world.note("All is quiet.")
        gatherings = [gathering for party in self._parties for gathering in party.gatherings]
        halts = bool(self._world.faults["game out of time"])
        audit = Audit(self._database, self._ledger, self._site, gatherings, self.log.rooms_without_rules, halts)
        self._count(audit)
        self._check(audit.failures())
        self._check_matches(audit)
        everyone = [person for gathering in gatherings for person in (*gathering.everyone, *gathering.replaced)]
        await self._compare_with_a_fresh_server([person for person in everyone if person.socket])

        self._world.note("Everyone leaves, and every room expires.")
        for person in everyone:
            person.leave()
        self._world.skipped_seconds = DOUBT_MS // 1000  # Nothing expires so soon after a jump of the clock.
        await asyncio.sleep(5)
        self._world.skipped_seconds = RETENTION_SECONDS
        await asyncio.sleep(TIDY_SECONDS + 5 if self._has_players else 15)
        self._check(audit.leftovers())
        audit.histories.clear()
        tasks = {task for server in self._fleet.servers for task in server.loop.tasks}
        await asyncio.sleep(0.5)
        self._check(self._left_in_memory(tasks))

    def clear_away(self) -> None:
        self._world.loop.kill()
        loops = [self._world.loop, *(server.loop for server in self._fleet.servers)]
        for server in list(self._fleet.servers):
            server.kill()
        self._world.scheduler.run_until(lambda: not any(loop.tasks for loop in loops))
        self._database.sql.close()

    def _count(self, audit: Audit) -> None:
        self.totals.update(moves=len(self._ledger.acknowledged), delayed=len(self._ledger.delays))
        for history in audit.histories.values():
            by_bots = sum(mark > BOT_MARKS for marks in history.marks.values() for mark in marks)
            self.totals.update(
                rounds=len(history.finished),
                by_bots=by_bots,
                rematches=history.rematches,
                aways=history.aways,
                polls=history.polls,
            )

    def _check_matches(self, audit: Audit) -> None:
        match_audit = MatchAudit(self._database, audit.histories, self._strangers)
        self.totals.update(matches=len(match_audit.matches), rated=len(match_audit.rated))
        self._check(match_audit.failures())
        for stranger in self._strangers:
            stranger.go_home()

    async def _compare_with_a_fresh_server(self, people: list[Spectator]) -> None:
        fresh = self._fleet.start_one()
        await asyncio.sleep(0.1)
        before = [deepcopy((person.view.room, person.view.boards)) for person in people]
        for person in people:
            assert person.socket
            person.next_server = fresh
            person.socket.drop()
        await asyncio.sleep(3)
        for person, seen in zip(people, before, strict=True):
            if (board := person.view.boards.get("main")) and "heard" in board.fields:
                # Moving here may itself have made a seat away and back.
                del board.fields["heard"][len(seen[1]["main"].fields["heard"]) :]
            if not person.socket or seen != (person.view.room, person.view.boards):
                self._world.fail(f"{person.name} saw {seen}, and a fresh server shows {person.view}.")

    def _left_in_memory(self, earlier: set[asyncio.Task[object]]) -> Failures:
        for server in self._fleet.servers:
            if busy := [task.get_coro() for task in server.loop.tasks if task in earlier - server.lifelong_tasks]:
                yield f"{server.name} still runs {busy}."
        self._world.scheduler.forget_the_dead()
        gc.collect()
        if rooms := [thing.id for thing in gc.get_objects() if isinstance(thing, Room)]:
            yield f"Rooms are still in memory: {rooms}."

    def _check(self, failures: Failures) -> None:
        for failure in failures:
            self._world.fail(failure)
