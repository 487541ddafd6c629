"""A process that runs its share of the clients, and reports to the parent through a pipe."""

import asyncio
import gc
import signal
import sys
from contextlib import suppress
from multiprocessing.connection import Connection
from random import Random
from time import process_time

from kibitz_client.load.audience import Audience, Spectator
from kibitz_client.load.candidates import Candidates
from kibitz_client.load.checking import Party, check, wait_for
from kibitz_client.load.errors import LoadError
from kibitz_client.load.link import Site
from kibitz_client.load.people import MadePerson
from kibitz_client.load.person import Person
from kibitz_client.load.player import Player
from kibitz_client.load.rooms import Share
from kibitz_client.load.samples import Batch, Recorder, Schedule, now
from kibitz_client.load.scenario import Scenario
from kibitz_client.load.script import load_script
from kibitz_client.load.talker import Talker
from kibitz_client.load.voter import Voter

REPORT_S = 0.25
PULSE_S = 0.01
SPARE_FILES = 64

if sys.platform == "win32":
    from asyncio import run

    def _allow_sockets(count: int) -> None:
        pass

else:
    import resource

    from uvloop import run

    def _allow_sockets(count: int) -> None:
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        try:
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, count + SPARE_FILES), hard))
        except ValueError:
            raise LoadError(f"a process may not open {count} sockets. Raise `processes`, or `ulimit -Hn`.") from None


def work(pipe: Connection, scenario: Scenario, shares: list[Share | MadePerson]) -> None:
    """Says that it is ready, is sent the schedule, and sends batches. A `LoadError` ends it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides what Ctrl-C does.
    gc.set_threshold(100_000, 50, 100)  # A full collection would be timed as the server's delay.
    with suppress(EOFError, ConnectionError):  # The parent has gone.
        try:
            _allow_sockets(sum(len(s.players) + len(s.spectators) if isinstance(s, Share) else 2 for s in shares))
            for group in scenario.groups:
                if group.script:
                    load_script(group.script)
            pipe.send(None)
            run(Worker(pipe, scenario, shares, pipe.recv()).run())
        except LoadError as error:
            pipe.send(error)


class Worker:
    def __init__(
        self, pipe: Connection, scenario: Scenario, shares: list[Share | MadePerson], schedule: Schedule
    ) -> None:
        self._pipe, self._scenario, self._schedule = pipe, scenario, schedule
        self._recorder = Recorder(schedule)
        self._parties = [self._party(share) for share in shares if isinstance(share, Share)]
        self._people = [Person(made, scenario, self._recorder) for made in shares if isinstance(made, MadePerson)]
        self._players = [player for party in self._parties for player in party.players]
        self._reported_at, self._cpu_s = now(), process_time()

    async def run(self) -> None:
        try:
            async with asyncio.TaskGroup() as tasks:
                links = [link for party in self._parties for link in party.links]
                connections = {link: tasks.create_task(link.stay_connected()) for link in links}
                reporting = tasks.create_task(self._report())
                await self._play(tasks)
                for party in self._parties:  # After an early stop, some were not yet due.
                    party.spectators = [s for s in party.spectators if s.connects_at <= self._schedule.ends_at]
                matches = [site for person in self._people for site in person.sites]
                await check(self._parties, matches, self._scenario)
                batch, sites = self._batch(), [*(party.site for party in self._parties), *matches]
                batch.findings = [(site.room, site.group_index, site.ledger.findings) for site in sites]
                batch.diaries = [person.diary for person in self._people]
                self._pipe.send(batch)
                for task in (reporting, *connections.values()):
                    task.cancel()
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None

    async def _play(self, tasks: asyncio.TaskGroup) -> None:
        playing = [tasks.create_task(player.play()) for player in self._players]
        matching = [tasks.create_task(person.play(tasks)) for person in self._people]
        spectators = (each for party in self._parties for each in party.spectators)
        talking = [tasks.create_task(each.talk()) for each in spectators if isinstance(each, Talker)]
        while (time := now()) < self._schedule.ends_at:
            await asyncio.sleep(PULSE_S)
            if time >= self._schedule.plays_at:
                late = max(0, now() - time - PULSE_S)
                for missed in range(1 + int(late / PULSE_S)):  # A long stall counts for each pulse that it took.
                    self._recorder.batch.lag.add((late - missed * PULSE_S) * 1000)
        for task in (*matching, *talking):
            task.cancel()
        finishing = [tasks.create_task(person.finish()) for person in self._people]
        await wait_for(lambda: all(player.done for player in self._players), self._scenario.settle)
        for task, player in zip(playing, self._players, strict=True):
            task.cancel()
            player.give_up()
        await asyncio.gather(*finishing)

    async def _report(self) -> None:
        while True:
            await asyncio.sleep(REPORT_S)
            if self._pipe.poll():
                self._schedule.ends_at = self._pipe.recv()
            self._pipe.send(self._batch())

    def _batch(self) -> Batch:
        batch, time, cpu_s = self._recorder.take(), now(), process_time()
        batch.answered_until = min((player.flight.sent for player in self._players if player.flight), default=time)
        batch.at, batch.wall_s, batch.cpu_s = time, time - self._reported_at, cpu_s - self._cpu_s
        self._reported_at, self._cpu_s = time, cpu_s
        return batch

    def _party(self, share: Share) -> Party:
        scenario, schedule = self._scenario, self._schedule
        group = scenario.groups[share.group]
        random = Random(f"{scenario.seed} {share.group} {list(share.players)} {share.spectators}")
        site = Site(share.room, share.group, scenario, self._recorder, random)
        # Players come in the first half of the ramp, so that the last is in before its first move is due.
        apart = scenario.ramp / 2 / (group.rooms * max(1, group.players))
        players = [Player(site, n, schedule.began_at + n * apart, seat) for n, seat in share.players.items()]
        first, span = schedule.began_at, scenario.ramp
        if group.join_at is not None:
            first, span = schedule.plays_at + group.join_at, group.join_over
        audience, candidates = Audience(len(share.spectators)), Candidates(site)

        def spectator(n: int) -> Spectator:
            place, room = divmod(n, group.rooms)
            # The first watches through the address after the host's, and the rest go round.
            address, connects_at = room + place + 1, first + span * n / (group.rooms * group.spectators)
            if place < group.talkers:
                return Talker(site, address, connects_at, audience, share.speakers[n])
            if place < group.speakers:
                return Voter(site, address, connects_at, audience, share.speakers[n].key, candidates)
            return Spectator(site, address, connects_at, audience)

        return Party(site, players, list(map(spectator, share.spectators)), audience)
