"""A game's code that runs too long halts its own room, and nothing else."""

import asyncio
import shutil
import signal
import subprocess
import sys
from contextlib import asynccontextmanager, suppress
from itertools import pairwise

import pytest
from websockets.exceptions import ConnectionClosed

from kibitz_engines.wordle import WordleGame
from kibitz_protocol import Close
from kibitz_protocol.requests import NewRoom
from kibitz_server import Settings, create_app
from kibitz_server.games import rules
from kibitz_server.games.errors import Halted
from kibitz_server.stores.opening import store_at
from kibitz_testing.table import serving
from support.deployed_games import stop
from support.in_process import move, play, services_on, sit
from support.looping_games import Looping, go, loop_if
from support.processes import TESTS
from support.waiting import until
from support.wire import START, create, failure, get, guess, metric, opened, playing, request, watching

LOOPING = ("--game", "support.looping_games:Looping")
LIMIT = 0.1


@asynccontextmanager
async def mounted(tmp_path, limit=LIMIT, **settings):
    app = create_app(
        Settings(store=str(tmp_path / "kibitz.db"), max_game_seconds=limit, **settings), [Looping, WordleGame]
    )
    async with serving(app) as url:
        yield url


async def halt(url, made, where="apply"):
    async with playing(url, made) as player:
        await player.send_move(go(where))
        assert (await player.closed())[0] == Close.HALTED


async def check_others_play(url):
    async with playing(url, await create(url)) as player:
        await player.play(guess("crane"))


def halts_in(log):
    return log.count("is halted")


async def test_the_counters_to_alert_on_are_there_before_their_first_count(tmp_path):
    async with mounted(tmp_path) as url:
        lines = (await request(url, "GET", "/metrics")).text.splitlines()
    of_games = ('game_halts_total{game="looping"}', 'game_faults_total{game="looping"}')
    for series in ('refusals_total{code="unavailable"}', *of_games):
        assert f"kibitz_{series} 0.0" in lines


async def test_a_move_that_loops_halts_its_room_everywhere_and_counts_once_the_game_is_mended(serve, redis, tmp_path):
    def start(*game, **env):
        return serve(*(game or LOOPING), "--max-game-seconds", 0.5, store=redis.url, env=env)

    one, other = start(), start()
    made = await create(one.url, "looping")
    async with playing(one.url, made) as player, watching(other.url, made) as spectator:
        await player.play(go())
        await player.send_move(go("apply"))
        for viewer in (player, spectator):
            code, reason = await viewer.closed()
            assert code == Close.HALTED and "paused" in reason
        assert [message["id"] for message in player.messages if message["type"] in ("ack", "error")] == [1]
    assert "The game looping ran for over 0.5 s" in one.log and made["room"] in one.log and "in apply" in one.log
    assert await metric(one.url, 'game_halts_total{game="looping"}') == 1
    for server in (one, other):
        await check_others_play(server.url)
        stop(server)

    fresh = start()
    assert failure(await request(fresh.url, "GET", f"/api/rooms/{made['room']}"))[:2] == (503, "unavailable")
    async with opened(fresh.url, made["room"]) as again:
        await again.hello(made["token"])
        assert (await again.closed())[0] == Close.HALTED
    assert not halts_in(fresh.log)
    stop(fresh)

    shutil.copy(TESTS / "support/looping_games.py", tmp_path / "mended.py")
    async with playing(start("--game", "mended:Looping", MENDED="1").url, made) as player:
        assert (player.last_id, player.board.fields["moves"]) == (2, 2)
        await player.play(go())


@pytest.mark.parametrize(
    "where",
    [
        "apply",
        "catching",
        "sleep",
        "view",
        "masked_view",
        "private_view",
        "standing",
        "cells",
        "on_deadline",
        "on_round_end",
    ],
)
async def test_each_method_that_runs_in_a_room_is_bounded_in_a_mounted_app(tmp_path, caplog, where):
    async with mounted(tmp_path) as url:
        made = await create(url, "looping", mode="race")
        async with playing(url, made) as player:
            await player.play(START)
            await player.send_move(go(where))
            if where in ("cells", "on_round_end"):
                with suppress(ConnectionClosed):
                    await player.send_move({"kind": "room.end"})
            assert (await player.closed())[0] == Close.HALTED
        await check_others_play(url)
    assert halts_in(caplog.text) == 1 and len([each for each in caplog.records if each.levelname == "ERROR"]) == 1


async def test_a_board_that_runs_out_of_time_only_for_delayed_spectators_halts_the_room(tmp_path, monkeypatch, caplog):
    async with mounted(tmp_path) as url:
        made = await create(url, "looping", delay_ms=100)
        async with playing(url, made) as player, watching(url, made) as early, opened(url, made["room"]) as late:
            await early.until(lambda: early.view.room["seats"])
            await player.play(go())
            await early.until(lambda: early.board.fields["moves"])
            # Only a snapshot asks for all cells, and the late spectator's is of the delayed room.
            monkeypatch.setattr(Looping, "cells", lambda _: loop_if(True))
            await late.hello()
            await until(lambda: halts_in(caplog.text))
            assert [(await viewer.closed())[0] for viewer in (player, early, late)] == [Close.HALTED] * 3


async def test_each_method_that_runs_before_anything_is_stored_is_bounded_and_refuses(tmp_path, monkeypatch):
    monkeypatch.setattr(rules, "SLOW_WORK_SECONDS", LIMIT)
    monkeypatch.setattr("kibitz_server.games.faults.LIMITS_TO_SUSPEND", 100)
    async with mounted(tmp_path) as url:
        for where in ("options", "cell_count", "prepare", "start", "category"):
            answer = await request(url, "POST", "/api/rooms", json={"game": "looping", "options": {"loops_in": where}})
            assert failure(answer)[:2] == (503, "unavailable") and "max_game_seconds" in answer.text, where
        async with playing(url, await create(url, "looping")) as player:
            for where in ("action", "needs_look_up", "look_up"):
                assert (await player.move(go(where)))["code"] == "unavailable", where
            await player.play(go())
            assert player.board.fields["moves"] == 1
        assert await metric(url, 'game_halts_total{game="looping"}') == 8


async def test_a_halted_room_is_retried_with_backoff_however_often_it_is_asked_for(tmp_path, caplog):
    async with mounted(tmp_path, limit=0.02) as url:
        await halt(url, made := await create(url, "looping"))

        async def has_been_retried_twice():
            assert (await request(url, "GET", f"/api/rooms/{made['room']}")).status_code == 503
            return halts_in(caplog.text) == 3

        await until(has_been_retried_twice)
        await create(url, "looping")
    times = [record.created for record in caplog.records if "is halted" in record.message]
    first, second = (later - earlier for earlier, later in pairwise(times))
    assert first > 0.02 * 59 and second > 0.02 * 110 and "suspended" not in caplog.text


async def test_a_halted_room_is_deleted_by_its_host_or_by_expiry_without_being_played(tmp_path, caplog):
    async with mounted(tmp_path, limit=0.3, keep_days=1 / 86_400) as url:
        deleted, expiring = await create(url, "looping"), await create(url, "looping")
        await halt(url, deleted)
        path = f"/api/rooms/{deleted['room']}"
        assert (await request(url, "DELETE", path, headers={"Authorization": "Bearer x"})).status_code == 403
        answer = await request(url, "DELETE", path, headers={"Authorization": f"Bearer {deleted['token']}"})
        assert answer.status_code == 204
        await halt(url, expiring)

        async def both_are_gone():
            async with store_at(str(tmp_path / "kibitz.db")) as store:
                return not (await store.names()).rooms

        await until(both_are_gone)
    assert halts_in(caplog.text) == 2


async def test_a_game_that_keeps_halting_rooms_is_suspended(tmp_path, caplog):
    async with mounted(tmp_path) as url:
        *first, spare = [await create(url, "looping") for _ in range(4)]
        async with playing(url, spare) as player:
            for made in first:
                await halt(url, made)
            assert (await player.move(go("apply")))["code"] == "unavailable"
        assert failure(await request(url, "POST", "/api/rooms", json={"game": "looping"}))[:2] == (503, "unavailable")
        await check_others_play(url)
    assert halts_in(caplog.text) == 3 and "looping, version 1, keeps halting" in caplog.text


async def test_rooms_that_are_already_halted_are_retried_one_at_a_time_and_suspend_nothing(store, monkeypatch, caplog):
    async with services_on(store, Looping, max_game_seconds=LIMIT) as (context, services):
        rooms = [(await services.rooms.create(NewRoom("looping")))["room"] for _ in range(5)]
        looping, now, minutes = context.games.named("looping"), context.store.now, 0
        monkeypatch.setattr(context.store, "now", lambda: now() + minutes * 60_000)
        with monkeypatch.context() as long_ago:
            long_ago.setattr(context.faults, "report_overrun", lambda *_, **__: None)
            for room_id in rooms:
                context.halts.record(room_id, rules.Overrun(looping, LIMIT))

        async def retry(room_id):
            with suppress(Halted):
                async with context.halts.running(room_id):
                    raise rules.Overrun(looping, LIMIT)

        for minutes in range(1, 5):
            await asyncio.gather(*map(retry, rooms[minutes - 1 :]))
            assert halts_in(caplog.text) == minutes
        assert not looping.is_suspended()


AFTER_A_HALT = """
import contextlib, sys
from kibitz_server.games.watchdog import OutOfTime, Watchdog

def loop():
    while True:
        pass

with (watchdog := Watchdog()).watching(0.01), contextlib.suppress(OutOfTime):
    watchdog.run(loop, 0.01)
sys.setprofile(lambda *_: None)
(lambda: print("went on"))()
"""


def test_an_interrupt_leaves_the_interpreter_as_it_was_so_that_a_profiled_process_goes_on():
    ran = subprocess.run([sys.executable, "-c", AFTER_A_HALT], capture_output=True, text=True, timeout=30)
    assert ran.stdout == "went on\n"


async def test_a_process_that_is_paused_in_the_middle_of_a_move_halts_no_room(serve):
    server = serve(*LOOPING, "--max-game-seconds", 0.6)
    async with playing(server.url, made := await create(server.url, "looping")) as player:
        await player.send_move(go(busy_ms=250))
        await asyncio.sleep(0.1)
        server.child.send_signal(signal.SIGSTOP)
        await asyncio.sleep(1.5)
        server.child.send_signal(signal.SIGCONT)
        assert (await player.next("ack", "error"))["type"] == "ack"
    assert (await get(server.url, f"/api/rooms/{made['room']}"))["boards"]["main"]["fields"]["moves"] == 1


async def test_opening_a_room_of_slow_moves_and_catching_up_with_one_take_turns_with_other_work(redis, monkeypatch):
    turn, turns_of_moves = 0, []

    async def count_turns():
        nonlocal turn
        while True:
            turn += 1
            await asyncio.sleep(0)

    async with services_on(redis.url, Looping) as (_, one), services_on(redis.url, Looping) as (context, other):
        room, mover = await sit(one, made := await one.rooms.create(NewRoom("looping")))
        behind = await other.registry.open(made["room"])
        context.store.stop_listening(made["room"])
        for _ in range(20):
            await play(one, room, mover, go(busy_ms=5))
        apply, counting = Looping.apply, asyncio.create_task(count_turns())
        monkeypatch.setattr(Looping, "apply", lambda *given: turns_of_moves.append(turn) or apply(*given))
        await behind.replica.catch_up()
        behind.replica.close(Close.TRY_LATER, "")
        await other.registry.open(made["room"])
        counting.cancel()
        assert len(turns_of_moves) == len(set(turns_of_moves)) == 40


async def test_a_burst_of_slow_moves_takes_turns_with_other_work(store, monkeypatch):
    async with services_on(store, Looping) as (_, services):
        room, mover = await sit(services, await services.rooms.create(NewRoom("looping")))
        apply, events, loop = Looping.apply, [], asyncio.get_running_loop()

        def noted(*given):
            events.append("move")
            loop.call_soon(events.append, "other work")
            apply(*given)

        monkeypatch.setattr(Looping, "apply", noted)
        burst = [services.moves.quick(room.replica, mover, move(n, go(busy_ms=20))) for n in range(1, 11)]
        await asyncio.gather(*map(room.replica.ask, burst))
        assert events[:19] == ["move", "other work"] * 9 + ["move"]
