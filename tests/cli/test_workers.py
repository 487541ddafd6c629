"""`kibitz serve --workers`."""

import asyncio
import signal
import sys
from contextlib import AsyncExitStack, suppress

import psutil
import pytest

from support.clusters import Node
from support.command import kibitz
from support.waiting import until
from support.wire import create, flag, get, metric, playing, request, watching

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="--workers needs Linux")


def sockets_of(worker):
    try:
        return worker.net_connections()
    except psutil.Error:
        return []


def listening(server):
    workers = psutil.Process(server.child.pid).children()
    return {worker for worker in workers if any(found.status == "LISTEN" for found in sockets_of(worker))}


def worker_of(server, wire):
    near_end = wire.connection.local_address
    return next(worker for worker in listening(server) if any(found.raddr == near_end for found in sockets_of(worker)))


def has_ended(worker):
    with suppress(psutil.NoSuchProcess):
        return worker.status() == psutil.STATUS_ZOMBIE
    return True


async def test_workers_share_rooms_and_metrics_and_one_that_is_killed_is_replaced_and_uncounted(serve, redis):
    server = serve("--workers", 2, "--heartbeat-seconds", 0.5, store=redis.url)
    url = server.url
    await until(lambda: "Workers: 2" in server.log, 60)
    made = await create(url, "minesweeper", public=True)

    async def counted(spectator, viewers, online, connections):
        async def in_lobby():
            return [(row["viewers"], row["online"]) for row in (await get(url, "/api/rooms"))["rooms"]] == [
                (viewers, len(online))
            ]

        async def has_all_moves():
            return await metric(url, "moves_total") >= 3  # A worker shares its count a few times a second.

        presence = {"type": "presence", "viewers": viewers, "online": online}
        await spectator.until(lambda: presence in spectator.messages)
        await until(in_lobby)
        await until(has_all_moves)
        for _ in range(4):  # Whichever worker answers.
            assert [await metric(url, "connections"), await metric(url, "moves_total")] == [connections, 3]

    async with AsyncExitStack() as stack:
        player = await stack.enter_async_context(playing(url, made))
        victim, lost, kept = worker_of(server, player), [], []
        while not (lost and kept):
            spectator = await stack.enter_async_context(watching(url, made))
            (lost if worker_of(server, spectator) == victim else kept).append(spectator)
        await player.play(flag(0, 0), flag(0, 1), flag(0, 2))
        await counted(kept[0], len(lost + kept), ["1"], len(lost + kept) + 1)
        await kept[0].until(lambda: kept[0].view == player.view)

        victim.kill()
        await until(lambda: len(listening(server) - {victim}) == 2, 60)
        await counted(kept[0], len(kept), [], len(kept))
        assert f"Worker {victim.pid} was ended by signal 9" in server.log

        workers = listening(server)
        server.child.terminate()
        exited = asyncio.create_task(asyncio.to_thread(server.child.wait, 5))
        assert (await kept[0].closed())[0] == 1012
        assert await exited == 0 and all(map(has_ended, workers)) and "Traceback" not in server.log


async def test_workers_start_without_redis_keep_their_port_and_end_with_their_parent(serve, launch, tmp_path):
    node, scratch = Node(tmp_path / "redis"), tmp_path / "scratch"
    scratch.mkdir()
    server = serve("--workers", 2, store=node.url, env={"TMPDIR": str(scratch)})

    async def statuses():
        return [(await request(server.url, "GET", path)).status_code for path in ("/healthz", "/readyz")]

    await until(lambda: "/readyz fails until it answers" in server.log, 60)
    assert await statuses() == [200, 503]
    launch(node)
    await create(server.url)
    assert await statuses() == [200, 200]

    rival = await kibitz(server.url, "serve", "--port", server.port, "--workers", 1, "--store", node.url)
    assert rival.status == 1 and f"Port {server.port} is in use" in rival.err

    await until(lambda: len(listening(server)) == 2, 60)
    workers = listening(server)
    assert list(scratch.iterdir())
    server.child.send_signal(signal.SIGKILL)
    await until(lambda: all(map(has_ended, workers)))
    assert not list(scratch.iterdir())


async def test_workers_are_refused_on_a_file_and_with_a_wrong_password(launch, tmp_path):
    node = launch(Node(tmp_path / "redis", password=True))
    for store, named in (("kibitz.db", "--workers needs a Redis"), (f"redis://:wrong@{node.address}", "password")):
        ended = await kibitz("", "serve", "--port", 0, "--workers", 2, "--store", store, cwd=tmp_path)
        assert ended.status == 1 and named in ended.err and ended.err.count("\n") == 1
    assert not (tmp_path / "kibitz.db").exists()
