import asyncio
import gc
from contextlib import AsyncExitStack

import pytest

from kibitz_protocol import RoomView
from kibitz_server import Settings, create_app
from kibitz_server.audience.feed import SMALL_CROWD
from kibitz_server.audience.frames import frame, payloads
from kibitz_server.replicas.replica import Replica
from kibitz_server.rooms.room import Room
from kibitz_testing.table import serving
from support.waiting import until
from support.wire import RESTART, create, get, metric, mines_at, playing, reveal, watching


async def test_spectators_who_join_between_merged_diffs_get_each_log_line_once(server):
    made = await create(server.url, "roguelike", options={"seed": "crowd"})
    async with AsyncExitStack() as stack:

        async def watch():
            return await stack.enter_async_context(watching(server.url, made))

        crowd = [await watch() for _ in range(SMALL_CROWD + 1)]
        player = await stack.enter_async_context(playing(server.url, made))
        for _ in range(4):
            menu = [item["action"] for item in player.board.fields["actions"] if "input" not in item]
            for _ in range(3):
                await player.send_move(menu[0] if menu else {"kind": "answer", "value": 0})
            for _ in range(3):
                await player.next("ack", "error")
            crowd.append(await watch())
        await player.play({"kind": "room.end"})
        fresh = RoomView.of(await get(server.url, f"/api/rooms/{made['room']}"))
        assert 4 < len(fresh.boards["main"].log) < 100
        for spectator in crowd:
            # The end comes as a snapshot, which would hide a line that a diff had repeated.
            while spectator.view.room["phase"] != "finished":
                log = spectator.board.log
                assert log == fresh.boards["main"].log[: len(log)]
                await spectator.receive()
            assert spectator.view.boards == fresh.boards
            numbers = [message["seq"] for message in spectator.messages if message["type"] == "diff"]
            assert numbers == sorted(set(numbers))


async def test_a_crowd_gets_fewer_diffs_than_the_player_and_the_same_board(server):
    made = await create(server.url, "minesweeper", options={"difficulty": "expert"})
    async with AsyncExitStack() as stack:
        crowd = [await stack.enter_async_context(watching(server.url, made)) for _ in range(SMALL_CROWD + 40)]
        player = await stack.enter_async_context(playing(server.url, made))
        for number in range(120):
            await player.send_move({"kind": "flag", "row": number // 30, "col": number % 30})
        await player.until(lambda: len(player.board.cells) == 120)
        for spectator in crowd:
            await spectator.until(lambda spectator=spectator: spectator.board == player.board)

    def diffs(wire):
        return sum(message["type"] == "diff" for message in wire.messages)

    assert diffs(player) == 120 > max(map(diffs, crowd))


@pytest.fixture(params=["kibitz serve", "mounted"])
async def small_buffers(request, serve, tmp_path):
    """Starts a server of either kind, as each has its own way of writing to sockets."""
    async with AsyncExitStack() as stack:

        async def start(stall_seconds):
            if request.param == "kibitz serve":
                return serve("--no-rate-limits", "--max-unsent-bytes", 10_000, "--stall-seconds", stall_seconds).url
            limits = {"rate_limits": False, "max_unsent_bytes": 10_000, "stall_seconds": stall_seconds}
            return await stack.enter_async_context(
                serving(create_app(Settings(store=str(tmp_path / "k.db"), **limits)))
            )

        yield start


WIDE_OPEN = mines_at((0, 0), (0, 2), (1, 0), (1, 1), (1, 2), rows=100, cols=100)


async def play_until(player, condition):
    for _ in range(200):
        await player.play({**RESTART, "options": WIDE_OPEN}, reveal(99, 99))
        if await condition():
            return
    pytest.fail("the server never felt the viewer that does not read")


async def test_a_viewer_that_stops_reading_is_skipped_and_then_gets_a_snapshot(small_buffers):
    url = await small_buffers(60)
    made = await create(url, "minesweeper")
    skips = []

    async def stuck():
        # Until the system's own buffers are full, it drains and is skipped anew in each round.
        skips.append(await metric(url, "skipped_viewers_total"))
        return skips[-1] > 0 and skips[-3:] == skips[-1:] * 3

    async with playing(url, made) as player, watching(url, made, small_buffer=True) as slow:
        slow.connection.transport.pause_reading()
        await play_until(player, stuck)
        for _ in range(3):
            await player.play(RESTART, {"kind": "flag", "row": 0, "col": 0})
        slow.connection.transport.resume_reading()
        await slow.until(lambda: slow.view == player.view)
    rounds = {message["room"]["round"] for message in slow.messages if message["type"] == "snapshot"}
    assert len(rounds) < player.view.room["round"]


async def test_a_viewer_that_reads_nothing_for_long_is_dropped(small_buffers):
    url = await small_buffers(0.3)
    made = await create(url, "minesweeper")

    async def dropped():
        return await metric(url, "connections") == 1

    async with playing(url, made) as player, watching(url, made, small_buffer=True) as slow:
        slow.connection.transport.pause_reading()
        await play_until(player, dropped)
        await player.play(RESTART)
        slow.connection.transport.abort()


async def test_a_phone_that_vanishes_leaves_presence(serve):
    url = serve("--ping-seconds", 1).url
    made = await create(url)
    async with watching(url, made) as spectator, playing(url, made) as phone:
        await spectator.until(lambda: spectator.messages[-1].get("online") == ["1"])
        phone.connection.transport.pause_reading()
        await spectator.until(lambda: spectator.messages[-1].get("online") == [])
        phone.connection.transport.abort()


@pytest.mark.parametrize("length", [0, 117, 118, 119, 65_527, 65_528, 65_529])
def test_frames_of_every_length_come_apart_again(length):
    text = b'{"a":"%b"}' % (b"x" * length)
    assert list(payloads(frame({"a": "x" * length}) * 2)) == [text, text]


async def test_rooms_that_are_left_free_their_memory_and_tasks(tmp_path, request):
    def live_rooms():
        return sum(type(thing) in (Replica, Room) for thing in gc.get_objects())

    # A full collection is rare in a server, so this must not need one.
    gc.collect()
    gc.disable()
    request.addfinalizer(gc.enable)
    before = live_rooms()
    async with serving(create_app(Settings(store=str(tmp_path / "k.db"), idle_seconds=0.2))) as url:
        await get(url, "/readyz")
        tasks = len(asyncio.all_tasks())
        for _ in range(20):
            made = await create(url, "minesweeper", public=True)
            async with playing(url, made) as player, watching(url, made):
                await player.play(reveal(0, 0))
        assert live_rooms() > before
        await until(lambda: live_rooms() == before and len(asyncio.all_tasks()) <= tasks, timeout=60)
