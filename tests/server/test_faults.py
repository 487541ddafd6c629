"""What players see when a process, a Redis or a disk fails."""

import asyncio
import shutil
import signal
from contextlib import AsyncExitStack, suppress

import psutil
import pytest
from websockets.exceptions import ConnectionClosed

from kibitz_client import Client
from kibitz_protocol import RoomView
from kibitz_server.records.listings import results_table
from kibitz_server.runtime.tasks import Tasks
from kibitz_server.stores.backend import FORMAT, ROOM_FORMAT
from kibitz_server.stores.opening import store_at
from kibitz_server.stores.redis.script import channel_of
from support.clusters import PASSWORD_IN_URL, Node
from support.waiting import until
from support.wire import (
    RESTART,
    create,
    failure,
    flag,
    get,
    guess,
    metric,
    mines_at,
    opened,
    playing,
    request,
    reveal,
    watching,
)

WIDE_OPEN = mines_at((0, 0), (0, 2), (1, 0), (1, 1), (1, 2), rows=100, cols=100)
limits_files = pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="only Linux can limit another's files")


@pytest.fixture
def node(launch, tmp_path):
    return launch(Node(tmp_path / "redis", "--appendfsync", "always"))


async def status_of(url, path):
    return (await request(url, "GET", path)).status_code


async def ready(server):
    async def answers():
        return await status_of(server.url, "/readyz") == 200

    await until(answers)


async def test_sigterm_ends_the_server_within_5_s_despite_a_stalled_viewer_and_a_frozen_redis(serve, node):
    server = serve("--no-rate-limits", "--max-unsent-bytes", 10_000, store=node.url)
    made, skips = await create(server.url, "minesweeper"), []
    async with (
        playing(server.url, made) as player,
        watching(server.url, made, small_buffer=True) as stalled,
        opened(server.url, made["room"]),
    ):
        stalled.connection.transport.pause_reading()
        # Until the system's own buffers are full, the viewer drains and is skipped anew in each round.
        while not (len(skips) > 2 and skips[-1] == skips[-3] > 0):
            await player.play({**RESTART, "options": WIDE_OPEN}, reveal(99, 99))
            skips.append(await metric(server.url, "skipped_viewers_total"))
        node.child.send_signal(signal.SIGSTOP)
        server.child.terminate()
        exited = asyncio.create_task(asyncio.to_thread(server.child.wait, 5))
        assert (await player.closed())[0] == 1012
        assert await exited == 0
        stalled.connection.transport.abort()
    assert "Traceback" not in server.log


async def test_shutdown_ends_a_task_that_swallows_its_first_cancellation():
    async def stubborn():
        with suppress(asyncio.CancelledError):
            await asyncio.Event().wait()
        await asyncio.Event().wait()

    tasks = Tasks()
    task = tasks.spawn(stubborn())
    await asyncio.sleep(0)
    await asyncio.wait_for(tasks.cancel(), 20)
    assert task.cancelled()


async def test_without_redis_nothing_is_acknowledged_and_play_resumes_by_itself(serve, launch, tmp_path):
    node = launch(Node(tmp_path / "redis", "--appendfsync", "always", password=True))
    first, second = serve(store=node.url), serve(store=node.url)
    async with Client(first.url, timeout=60) as client:
        seat = await client.create("wordle", {"answer": "moist"})
        async with client.play(seat) as player, watching(second.url, {"room": seat.room}) as spectator:
            await player.move(guess("crane"))
            node.kill()
            waiting = player.send(guess("plumb"))
            assert [await status_of(first.url, path) for path in ("/healthz", "/readyz")] == [200, 503]
            refused = await request(first.url, "POST", "/api/rooms", json={"game": "wordle"})
            assert failure(refused)[:2] == (503, "unavailable") and str(node.port) not in refused.text
            await player.until(lambda: not player.connected)
            assert not waiting.done() and player.board.fields["guesses"] == 1

            node.start()
            await waiting
            await player.move(guess("dwarf"))
            await spectator.until(lambda: spectator.view == player.view)
            assert player.board.fields["guesses"] == 3
    await ready(first)
    assert "Cannot use Redis" in first.log and "takes writes again" in first.log
    for secret in (seat.token, seat.invite, seat.room, "moist", "s3cret", PASSWORD_IN_URL, "Traceback"):
        assert secret not in first.log + second.log


async def test_a_full_redis_refuses_clearly_and_still_lets_people_look_and_delete(serve, node):
    url = serve(store=node.url).url
    made, unwanted = await create(url, "minesweeper"), await create(url)
    node.call("CONFIG", "SET", "maxmemory", 1)
    async with playing(url, made) as player, watching(url, made) as spectator:
        refused = await player.move(flag(0, 0))
        assert refused["code"] == "unavailable" and "full" in refused["message"]
        status, _, message = failure(await request(url, "POST", "/api/rooms", json={"game": "wordle"}))
        assert status == 503 and "maxmemory" in message
        authorized = {"Authorization": f"Bearer {unwanted['token']}"}
        assert (await request(url, "DELETE", f"/api/rooms/{unwanted['room']}", headers=authorized)).status_code == 204
        node.call("CONFIG", "SET", "maxmemory", 0)
        await player.play(flag(1, 1))
        await spectator.until(lambda: spectator.board.cells)
        assert list(spectator.board.cells) == list(player.board.cells) == [(1, 1)]


@limits_files
async def test_a_redis_that_cannot_write_to_its_disk_is_a_clear_refusal(serve, launch, tmp_path):
    """With `appendfsync always` it exits instead, which is an outage."""
    node = Node(tmp_path / "redis")
    node.command = ["sh", "-c", 'trap "" XFSZ; exec "$@"', "sh", *node.command]
    url, process = serve("--no-rate-limits", store=launch(node).url).url, psutil.Process(node.child.pid)
    async with playing(url, await create(url, "minesweeper")) as player:
        process.rlimit(psutil.RLIMIT_FSIZE, (1, 1))
        while (answer := await player.move(flag(0, 0)))["type"] == "ack":
            pass
    assert answer["code"] == "unavailable" and "disk" in answer["message"]


@limits_files
async def test_a_disk_that_takes_no_more_refuses_clearly_and_loses_nothing(serve, tmp_path):
    server = serve()
    url, process = server.url, psutil.Process(server.child.pid)
    made, unlimited = await create(url, "minesweeper"), process.rlimit(psutil.RLIMIT_FSIZE)
    async with playing(url, made) as player:
        await player.play(flag(0, 0))
        process.rlimit(psutil.RLIMIT_FSIZE, ((tmp_path / "kibitz.db-wal").stat().st_size, unlimited[1]))
        refused = await player.move(flag(1, 1))
        assert refused["code"] == "unavailable" and "disk" in refused["message"]
        status, _, message = failure(await request(url, "POST", "/api/rooms", json={"game": "wordle"}))
        assert status == 503 and "disk" in message
        assert RoomView.of(await get(url, f"/api/rooms/{made['room']}")).boards == player.view.boards
        process.rlimit(psutil.RLIMIT_FSIZE, unlimited)
        await player.play(flag(2, 2))
    async with watching(server.restart().url, made) as spectator:
        assert sorted(spectator.board.cells) == [(0, 0), (2, 2)]


async def test_a_redis_that_lost_its_tail_and_reuses_the_numbers_leaves_no_board_of_ones_own(serve, node, tmp_path):
    """One server sleeps through it all, and wakes to journals that are shorter, as long, and longer than its own."""
    awake, asleep = serve(store=node.url), serve(store=node.url)
    rooms = {moves: await create(awake.url, "minesweeper") for moves in (0, 1, 3, 6)}
    data, earlier = node.folder / "appendonlydir", tmp_path / "earlier"
    async with AsyncExitStack() as stack:
        players = {n: await stack.enter_async_context(playing(awake.url, made)) for n, made in rooms.items()}
        spectators = {n: await stack.enter_async_context(watching(asleep.url, made)) for n, made in rooms.items()}
        for player in players.values():
            await player.play(flag(0, 0))
        node.child.send_signal(signal.SIGSTOP)
        shutil.copytree(data, earlier)
        node.child.send_signal(signal.SIGCONT)
        forgotten = await stack.enter_async_context(watching(asleep.url, await create(awake.url)))
        for moves, player in players.items():
            await player.play(*(flag(1, col) for col in range(3)))
            await spectators[moves].until(lambda moves=moves: len(spectators[moves].board.cells) == 4)

        asleep.child.send_signal(signal.SIGSTOP)
        node.kill()
        shutil.rmtree(data)
        earlier.rename(data)
        node.start()
        for moves, player in players.items():
            await player.until(lambda player=player: len(player.board.cells) == 1)
            await player.play(*(flag(2, col) for col in range(moves)))
        assert players[3].view.seq == spectators[3].view.seq and players[3].view != spectators[3].view
        asleep.child.send_signal(signal.SIGCONT)

        for moves, player in players.items():
            assert sorted(player.board.cells) == [(0, 0), *((2, col) for col in range(moves))]
            await spectators[moves].until(lambda moves=moves: spectators[moves].view == players[moves].view)
        assert (await forgotten.closed())[0] == 4404


async def test_a_win_stored_just_before_its_process_died_is_archived_though_nobody_comes_back(serve, node, tmp_path):
    async def on(address):
        doomed = serve("--game", "support.doomed_game:Doomed", store=address, env={"DOOMED": "1"})
        made = await create(doomed.url, "doomed")
        async with playing(doomed.url, made) as player:
            await player.send_move({"kind": "finish"})
            await player.closed()
        assert doomed.child.wait() == -signal.SIGKILL and player.board.status == "playing"
        async with store_at(address) as store:
            assert await store.replay(made["room"], 1) is None
            serve("--game", "support.doomed_game:Doomed", store=address)
            assert '"won"' in await until(lambda: store.replay(made["room"], 1))
            assert '"won"' in await store.get(results_table(made["room"]), "1")

    await asyncio.gather(on(node.url), on(str(tmp_path / "kibitz.db")))


async def test_data_of_a_later_version_is_left_alone(serve, node):
    server = serve(store=node.url)
    url, later_format, later_entry = server.url, await create(server.url), await create(server.url)

    def journal(made):
        return node.call("XRANGE", f"{channel_of(made['room'])}:journal", "-", "+")

    async with store_at(node.url) as store, playing(url, later_format) as one, playing(url, later_entry) as other:
        node.call("HSET", channel_of(later_format["room"]), "format", ROOM_FORMAT + 1)
        await store.append_and_wait(later_entry["room"], '{"do":"teleport"}')
        before = journal(later_format), journal(later_entry)
        with suppress(ConnectionClosed):  # The server's count of viewers may have met the format first.
            await one.send_move(guess("crane"))
        assert (await one.closed())[0] == (await other.closed())[0] == 1012
        for made in (later_format, later_entry):
            async with opened(url, made["room"]) as again:
                await again.hello(made["token"])
                assert (await again.closed())[0] == 1012
            authorized = {"Authorization": f"Bearer {made['token']}"}
            status, _, message = failure(await request(url, "DELETE", f"/api/rooms/{made['room']}", headers=authorized))
            assert status == 503 and "later version" in message
        assert (journal(later_format), journal(later_entry)) == before

        await store.put("meta", "format", str(FORMAT + 1))
        assert await status_of(url, "/readyz") == 503
