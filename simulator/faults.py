"""Everything that goes wrong in a run."""

import asyncio
from collections.abc import Callable
from functools import partial

from simulator.database import Database
from simulator.fleet import Fleet
from simulator.game import RELEASES
from simulator.party import Party
from simulator.people import Player, Spectator
from simulator.server import Server, Site
from simulator.store_link import HintFault
from simulator.world import World


class Faults:
    """Each run has a random share of the kinds, because some bugs need one fault to be common and another absent."""

    def __init__(self, world: World, database: Database, fleet: Fleet, site: Site, parties: list[Party]) -> None:
        self._world, self._database, self._fleet, self._site, self._parties = world, database, fleet, site, parties
        self._over = self._losing_tail = False
        # Faults that stop all play for a while are rarer, or there would be little play to break.
        weights: dict[Callable[[Server], None], float] = {
            self._kill: 2,
            self._stop: 0.5,
            self._pause: 1,
            self._deploy: 0.3,
            self._run_out_of_time: 0.5,
            self._store_twice: 3,
            self._lose_answer: 1.5,
            self._cut_store_link: 0.5,
            partial(self._spoil_hint, "hint lost"): 2,
            partial(self._spoil_hint, "hint late"): 2,
            self._lose_tail: 1,
            self._fill_store: 0.5,
            self._jump_clock: 0.5,
            self._fail_site: 0.5,
            self._drop_client: 3,
            self._stall_client: 2,
            self._resend: 2,
            self._open_another_tab: 0.5,
        }
        share = world.random.choice((0.3, 0.7, 0.7))
        self._weights = {kind: weight for kind, weight in weights.items() if world.chance(share)} or weights
        if share < 0.5:
            self._weights[self._deploy] = 1  # Most of what can go wrong in a deploy shows only between other faults.

    def suit_strangers(self) -> None:
        self._weights[self._read_pool_late] = 3
        if self._world.chance(0.8):  # Little can be said of tickets and ratings once the tail is lost.
            self._weights.pop(self._lose_tail, None)

    async def inject(self, seconds: float) -> None:
        random, ends_at = self._world.random, self._world.now + seconds
        per_second = random.choice((3, 8, 15))
        while self._world.now < ends_at:
            await asyncio.sleep(random.expovariate(per_second))
            if server := self._fleet.pick():
                [kind] = random.choices(list(self._weights), list(self._weights.values()))
                kind(server)
        self._over = True
        for server in self._fleet.servers:
            link, server.watchdog.calls_left = server.store_link, None
            link.next_hint, link.loses_next_answer, link.loses_next_append = None, False, False
            link.late_pool_reads = 0

    def _at_some_await(self, server: Server, kind: str, strike: Callable[[], None]) -> None:
        def spring() -> None:
            if not self._over:
                self._world.count_fault(kind, server.name)
                strike()

        server.loop.after_steps(self._world.random.randrange(60), spring)

    def _kill(self, server: Server) -> None:
        self._at_some_await(server, "server killed", server.kill)

    def _stop(self, server: Server) -> None:
        self._at_some_await(server, "server stopped", server.stop)

    def _pause(self, server: Server) -> None:
        def pause() -> None:
            server.loop.pause()
            self._world.loop.call_later(self._world.random.choice((0.1, 1, 7)), server.loop.resume)

        self._at_some_await(server, "server paused", pause)

    def _deploy(self, server: Server) -> None:
        if server.release == self._fleet.release:
            self._fleet.release = self._world.random.choice([each for each in RELEASES if each != server.release])
        self._at_some_await(server, "game deployed on one server", server.stop)

    def _run_out_of_time(self, server: Server) -> None:
        server.watchdog.calls_left = self._world.random.randrange(20)

    def _store_twice(self, server: Server) -> None:
        server.store_link.loses_next_append = True

    def _lose_answer(self, server: Server) -> None:
        server.store_link.loses_next_answer = True

    def _cut_store_link(self, server: Server) -> None:
        self._world.count_fault("store out of reach", server.name)
        server.store_link.cut_until = self._world.now + self._world.random.uniform(0.1, 4)
        server.store_link.resubscribe()

    def _spoil_hint(self, fault: HintFault, server: Server) -> None:
        server.store_link.next_hint = fault

    def _read_pool_late(self, server: Server) -> None:
        server.store_link.late_pool_reads = 1

    def _lose_tail(self, _: Server) -> None:
        def lose() -> None:
            self._losing_tail = False
            self._world.count_fault("tail lost", "the store")
            self._database.restore(backup)

        if not self._losing_tail:
            self._losing_tail, backup = True, self._database.back_up()
            self._world.loop.call_later(self._world.random.uniform(0.05, 1), lose)

    def _fill_store(self, _: Server) -> None:
        self._world.count_fault("store full", "the store")
        self._database.full_until = self._world.now + self._world.random.uniform(0.1, 1.5)

    def _jump_clock(self, _: Server) -> None:
        """A jump ahead always ends within the minute for which it is not believed. A step back may stay."""
        database, random = self._database, self._world.random
        if not database.clock_ahead_seconds:
            # Until a server has left a note of the time, the next to start could not tell a step back from the truth.
            has_note = database.sql.execute("SELECT 1 FROM rows WHERE name = 'meta' AND key = 'clock'").fetchone()
            way = random.choice((-1, 1) if has_note else (1,))
            database.clock_ahead_seconds = jump = way * random.choice((300, 3_600, 40 * 86_400))
            self._world.count_fault(f"clock jumps {'ahead' if jump > 0 else 'back'}", "the store")
            if jump > 0 or self._world.chance(0.8):
                self._world.loop.call_later(random.uniform(0.1, 8), setattr, database, "clock_ahead_seconds", 0)

    def _fail_site(self, _: Server) -> None:
        self._site.fails_next = True

    def _drop_client(self, server: Server) -> None:
        if (person := self._someone_on(server)) and person.socket:
            self._world.count_fault("client dropped", person.name)
            person.socket.drop(self._world.random.choice((0, 0, 2)))

    def _stall_client(self, server: Server) -> None:
        if (person := self._someone_on(server)) and person.socket:
            self._world.count_fault("client stalled", person.name)
            person.socket.stall(self._world.random.choice((0.3, 2, 8)))

    def _resend(self, server: Server) -> None:
        if isinstance(person := self._someone_on(server), Player) and person.send_again():
            self._world.count_fault("move sent again", person.name)

    def _open_another_tab(self, _: Server) -> None:
        party = self._world.random.choice(self._parties)
        if party.gatherings and (player := self._world.random.choice(party.gatherings[-1].players)).socket:
            self._world.count_fault("seat opened elsewhere", player.name)
            party.open_in_another_tab(party.gatherings[-1], player)

    def _someone_on(self, server: Server) -> Spectator | None:
        everyone = (person for party in self._parties for room in party.gatherings for person in room.everyone)
        present = [person for person in everyone if person.socket and person.socket.server is server]
        return self._world.random.choice(present) if present else None
