"""One busy address does not make the rooms of others wait. Steps are counted, and never timed."""

import asyncio
import json
from functools import partial

import pytest

from kibitz_engines import Refusal
from kibitz_protocol import RoomView
from kibitz_protocol.requests import NewRoom
from kibitz_server import Settings
from kibitz_server.access.limits import Limits
from kibitz_server.access.spacing import Spacing
from kibitz_server.replicas.journal import Journals
from kibitz_server.replicas.rerun import Reruns
from kibitz_server.runtime.clock import Clock
from kibitz_server.runtime.tasks import Tasks
from kibitz_server.stores import lane
from support.in_process import move, play, services_on, sit
from support.waiting import until
from support.wire import RESTART, START, flag

LARGEST = {"rows": 128, "cols": 128, "mines": 1}
CLICK = {"kind": "reveal", "row": 64, "col": 64}
STILL = Clock(lambda: 0.0, lambda: 0.0)


async def test_a_burst_from_one_address_passes_in_order_and_a_few_messages_in_a_turn():
    spacing, passed, turns = Spacing(STILL, 1_000), [], [0]

    def take(number):
        passed.append((number, turns[-1]))
        asyncio.get_running_loop().call_soon(turns.append, len(turns))

    for number in range(30):
        if spacing.lets_through():
            take(number)
        else:
            spacing.wait(partial(take, number))
    await until(lambda: len(passed) == 30)
    assert [number for number, _ in passed] == list(range(30))
    assert len({turn for _, turn in passed}) == 10


def test_an_address_within_its_rate_never_waits():
    now = [0.0]
    spacing = Spacing(Clock(lambda: now[0]), 1_000)
    for now[0] in (number / 1_000 for number in range(1_000)):
        assert spacing.lets_through()


@pytest.mark.parametrize(
    ("busy", "newcomers", "waits"),
    [
        ("aaa", "b", False),
        ("aaa", "a", True),
        ("aaa", [None], True),
        ("abc", "defg", True),
        ("abc", "defgh", False),
        ("aaa", "aaaaa", False),
    ],
)
async def test_a_lane_gathers_until_it_has_five_ops_or_a_second_address(monkeypatch, busy, newcomers, waits):
    async def send(ops):
        return ops

    monkeypatch.setattr(lane, "WINDOW_SECONDS", 3_600)
    tasks, answered = Tasks(), []
    gathering = lane.Lane(tasks, STILL, send)
    for addresses in (busy, newcomers):
        for address in addresses:
            gathering.add(("append",), answered.append, address)
        for _ in range(5):
            await asyncio.sleep(0)
    await tasks.cancel()
    assert len(answered) == (3 if waits else 3 + len(newcomers))


def test_only_long_steps_on_large_boards_count_and_only_large_boards_are_refused():
    now = [0.0]
    limits = Limits(Settings(), Clock(lambda: now[0], lambda: now[0]))

    def step(cells, seconds):
        with limits.step_on(cells, "here"):
            now[0] += seconds

    step(16 * 30, 10)
    for _ in range(1_000):
        step(128 * 128, 0.004)
    for _ in range(50):  # Someone who opens a whole board every ten seconds, which is then archived.
        limits.of("here").check_long_steps(128 * 128)
        step(128 * 128, 0.035)
        step(128 * 128, 0.035)
        now[0] += 10
    step(128 * 128, 0.6)
    with pytest.raises(Refusal, match="long_step_seconds_per_minute"):
        limits.of("here").check_long_steps(128 * 128)
    limits.of("here").check_long_steps(50 * 50)
    limits.of("there").check_long_steps(128 * 128)
    now[0] += 60
    limits.of("here").check_long_steps(128 * 128)


def test_bots_use_only_the_messages_that_an_address_has_to_spare():
    now = [0.0]
    allowance = Limits(Settings(), Clock(lambda: now[0])).of("here")
    for _ in range(60 * 150):  # A minute of 120 bots on beginner boards.
        now[0] += 1 / 150
        allowance.spend_on_bot_move(9 * 9)
    with pytest.raises(Refusal, match="address_messages_per_second"):
        for _ in range(1_000):
            allowance.spend_on_bot_move(9 * 9)
    allowance.messages.spend(2_500)


def test_analysis_is_a_long_step_only_on_a_large_board():
    allowance = Limits(Settings(), STILL).of("here")
    assert 0 < sum(allowance.pays_for_analysis(128 * 128) for _ in range(100)) < 10
    assert all(allowance.pays_for_analysis(16 * 30) for _ in range(240))


async def test_past_its_long_steps_an_address_plays_on_but_begins_nothing_large(tmp_path):
    async with services_on(tmp_path / "kibitz.db") as (context, services):
        room, mover = await sit(services, made := await services.rooms.create(NewRoom("minesweeper", LARGEST)))
        race, host = await sit(services, await services.rooms.create(NewRoom("minesweeper", LARGEST, mode="race")))
        context.limits.took_step("here", 60)
        for refused in (
            services.rooms.create(NewRoom("minesweeper", LARGEST), None, "here"),
            play(services, room, mover, RESTART),
            play(services, race, host, START),
            services.watching.replay(made["room"], 1, "here"),
        ):
            with pytest.raises(Refusal, match="long_step_seconds_per_minute"):
                await refused
        assert (await play(services, room, mover, flag(0, 0))).refusal is None
        assert (await play(services, room, mover, {**RESTART, "options": {"difficulty": "expert"}})).refusal is None


async def test_whoever_moves_pays_for_the_step_and_for_its_archiving(tmp_path, monkeypatch):
    async with services_on(tmp_path / "kibitz.db") as (context, services):
        room, mover = await sit(services, await services.rooms.create(NewRoom("minesweeper", LARGEST)))
        payers = []
        monkeypatch.setattr(context.limits, "took_step", lambda address, _: payers.append(address))
        command = await services.moves.prepare(room.replica, mover, move(1, CLICK))
        played = asyncio.get_running_loop().create_future()
        room.replica.submit(command, played.set_result, address="there")
        await played
        assert payers == ["there"]
        await room.settler.settle()
        assert len(payers) > 1 and set(payers) == {"there"}


async def test_the_largest_board_goes_into_a_replay_in_small_pieces(tmp_path):
    async with services_on(tmp_path / "kibitz.db", rate_limits=False) as (context, services):
        asked = NewRoom("minesweeper", {**LARGEST, "mines": 0}, mode="race")
        room, mover = await sit(services, made := await services.rooms.create(asked))
        async with Reruns(context, Journals(context)).of(made["room"], partial(asyncio.sleep, 0)) as rerun:
            await play(services, room, mover, {**START, "countdown_ms": 0})
            assert await rerun.play_to(room.room.seq)
        pieces = list(rerun.recorder.finished[0].recording.pieces(masked=False))
    replay = json.loads(b"".join(pieces))
    view = RoomView.of(replay["start"])
    for step in replay["steps"]:
        view.apply(step)
    assert len(view.boards["1"].cells) == 128 * 128
    assert max(map(len, pieces)) < 10_000
