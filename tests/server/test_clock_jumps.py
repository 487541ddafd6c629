"""The store's clock steps back or jumps ahead. The stores are real, and only the readings of clocks are moved."""

import time
from contextlib import asynccontextmanager
from itertools import product

import pytest

from kibitz_engines.minesweeper.game import MinesweeperGame
from kibitz_engines.minesweeper.grid import MINE, index_of
from kibitz_protocol.requests import NewRoom
from kibitz_server import Settings
from kibitz_server.context import Context
from kibitz_server.games.catalogue import Catalogue
from kibitz_server.records import leaderboards
from kibitz_server.runtime.clock import Clock
from kibitz_server.runtime.ids import Ids
from kibitz_server.services.assembly import open_services
from kibitz_server.services.sweeper import Sweeper
from kibitz_server.stores import timekeeper
from kibitz_server.stores.errors import RoomGone
from kibitz_server.stores.opening import store_at
from kibitz_server.stores.store import META, Store
from support.in_process import play, sit
from support.waiting import until
from support.wire import START, reveal

HOUR, MONTH = 3_600, 31 * 86_400


class Clocks:
    """`passed` is time that goes by at a stroke. `wrong` is how far ahead the store's clock is."""

    def __init__(self, address):
        self.address, self.passed, self.wrong = address, 0, 0

    def error_of(self, store):
        return store.now() / 1000 - time.time() - self.passed

    async def run_on(self, seconds, store):
        self.passed += seconds
        await store.keep_time()

    @asynccontextmanager
    async def process(self):
        """With a file, the store's clock is the process's own."""
        backend, own = store_at(self.address).backend, "://" not in self.address
        run = backend.run

        async def run_with_wrong_clock(ops, now, **how):
            results = await run(ops, now, **how)
            shift = (self.passed + self.wrong) * 1000
            return [result + shift if op[0] == "clock" else result for op, result in zip(ops, results, strict=True)]

        backend.run = run_with_wrong_clock
        clock = Clock(
            wall=lambda: time.time() + self.passed + own * self.wrong, since_boot=lambda: time.monotonic() + self.passed
        )
        async with Store(backend, clock, Ids()) as store:
            await store.check()
            await store.keep_time()
            yield store

    @asynccontextmanager
    async def server(self):
        async with self.process() as store:
            context = Context(Settings(), Catalogue([MinesweeperGame]), store, Clock(), Ids())
            async with open_services(context) as services:
                yield store, services, Sweeper(context, services.registry, services.removal).sweep


@pytest.fixture
def clocks(store, monkeypatch):
    # A busy machine can hold up any one reading, and these tests take few.
    monkeypatch.setattr(timekeeper, "SLOWEST_READING_SECONDS", 60)
    return Clocks(store)


async def begin_game(services):
    made = await services.rooms.create(NewRoom("minesweeper"))
    opened, mover = await sit(services, made)
    await play(services, opened, mover, reveal(4, 4))
    return made if opened.room.round.phase == "playing" else await begin_game(services)


async def win(services, made):
    opened, mover = await sit(services, made)
    board = opened.room.round.boards["main"]
    for place in product(range(9), range(9)):
        field = board.game.field
        if not field.over and not field.cells[index_of(field.config, *place)] & MINE:
            await play(services, opened, mover, reveal(*place))
    assert board.fields["status"] == "won"
    await opened.settler.settle()


async def records(store):
    return [row["elapsed_ms"] / 1000 for row in (await leaderboards.page(store, "minesweeper", None, None))["rows"]]


async def test_a_win_across_a_step_back_and_a_restart_has_its_true_time(clocks, caplog):
    began = time.monotonic()
    async with clocks.server() as (store, services, _):
        made = await begin_game(services)
        clocks.wrong = -HOUR
        await clocks.run_on(3, store)
        await clocks.run_on(61, store)
    async with clocks.server() as (store, services, _):
        await clocks.run_on(3, store)
        await win(services, made)
        [seconds] = await records(store)
    assert 66.5 < seconds < 67.5 + time.monotonic() - began
    assert caplog.text.count("The store's clock jumped back by 1:00:00") == 1


async def test_a_countdown_ends_after_a_step_back(clocks):
    async with clocks.server() as (store, services, _):
        opened, host = await sit(services, await services.rooms.create(NewRoom("minesweeper", mode="race")))
        await play(services, opened, host, {**START, "countdown_ms": 300})
        clocks.wrong = -HOUR
        await store.keep_time()
        await until(lambda: opened.room.round.phase == "playing")


async def test_a_jump_ahead_erases_nothing_until_it_has_lasted_a_minute(clocks):
    async with clocks.server() as (store, services, sweep):
        await win(services, made := await begin_game(services))
        for wrong, seconds in ((MONTH, 1), (MONTH, 5), (0, 1), (0, 61), (MONTH, 1), (MONTH, 30)):
            clocks.wrong = wrong
            await clocks.run_on(seconds, store)
            await sweep()
            await sit(services, made)
            assert len(await records(store)) == 1
            assert (await store.read(made["room"], 0))[1][-1].at / 1000 < time.time() + clocks.passed + 1
        await clocks.run_on(31, store)
        await sweep()
        assert await records(store) == []
        with pytest.raises(RoomGone):
            await store.read(made["room"], 0)


async def test_a_server_that_starts_under_a_wrong_date_erases_nothing_and_then_has_the_right_one(clocks):
    async with clocks.server() as (store, services, _):
        await win(services, await begin_game(services))
    clocks.wrong = MONTH
    async with clocks.server() as (store, services, sweep):
        for wrong, seconds in ((MONTH, 1), (0, 5), (0, 57), (0, 5)):
            clocks.wrong = wrong
            await clocks.run_on(seconds, store)
            await sweep()
            assert len(await records(store)) == 1
        assert abs(clocks.error_of(store)) < 1


async def test_a_jump_ahead_is_not_believed_on_a_redis_with_no_note_of_the_time(redis):
    """The release left no note, and a server that dies at once may leave none."""
    clocks = Clocks(redis.url)
    async with clocks.server() as (store, services, _):
        await win(services, await begin_game(services))
        assert await store.remove(META, "clock")
    clocks.wrong = MONTH
    async with clocks.server() as (store, services, sweep):
        await sweep()
        assert len(await records(store)) == 1
        assert abs(clocks.error_of(store)) < 60


async def test_a_game_whose_clock_stood_still_in_the_future_sets_no_record(clocks):
    clocks.wrong = MONTH
    async with clocks.server() as (store, services, _):
        await clocks.run_on(61, store)
        made = await begin_game(services)
        clocks.wrong = 0
        await clocks.run_on(1, store)
        await clocks.run_on(61, store)
        await win(services, made)
        assert await records(store) == []
        await win(services, await begin_game(services))
        assert len(await records(store)) == 1


async def test_a_restart_after_a_night_has_the_right_time_at_once(clocks):
    async with clocks.process():
        pass
    clocks.passed = 12 * HOUR
    async with clocks.process() as store:
        assert abs(clocks.error_of(store)) < 1


async def test_time_runs_slow_until_a_clock_that_stepped_back_has_caught_up(clocks):
    async with clocks.process() as store:
        clocks.wrong, errors = -10, []
        for seconds in (1, 61, 5_000, 6_000, 1_000):
            await clocks.run_on(seconds, store)
            errors.append(round(clocks.error_of(store)))
    assert errors == [0, 0, -5, -10, -10]


async def test_a_process_that_missed_a_jump_takes_the_later_time_of_one_that_believed_it(clocks):
    async with clocks.process() as witness, clocks.process() as cut_off:
        for wrong, seconds in ((HOUR, 1), (HOUR, 61), (0, 1), (0, 61)):
            clocks.wrong = wrong
            await clocks.run_on(seconds, witness)
        await clocks.run_on(1, cut_off)
        assert round(clocks.error_of(witness)) == round(clocks.error_of(cut_off)) == HOUR
