"""What one room's heavy or hostile clients do to another room."""

import asyncio
import json
import multiprocessing
import os
import socket
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from rig import Figures, Rig, p99, running
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from kibitz_client import Client, Seat

FLAG = {"kind": "flag", "row": 0, "col": 0}
LARGEST = {"rows": 128, "cols": 128}
HOSTILE_SECONDS, FILL_SECONDS = 60, 120


def for_seconds(seconds: float) -> Callable[[], bool]:
    end = time.monotonic() + seconds
    return lambda: time.monotonic() < end


async def waits_ms(rig: Rig, going: Callable[[], bool], pause: float) -> list[float]:
    """Each move's time to its ack, in a room of its own."""
    waits = []
    async with rig.client.play(await rig.client.create("minesweeper")) as room:
        while going():
            began = time.perf_counter()
            await room.move(FLAG)
            waits.append((time.perf_counter() - began) * 1000)
            await asyncio.sleep(pause)
    return waits


def apart(work: Callable[[], Coroutine[Any, Any, None]]) -> multiprocessing.process.BaseProcess:
    """Runs in another process, so that the measuring client does not wait for it."""
    process = multiprocessing.get_context("spawn").Process(target=_run, args=(work,), daemon=True)
    process.start()
    return process


def _run(work: Callable[[], Coroutine[Any, Any, None]]) -> None:
    os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
    asyncio.run(work())


async def first_click() -> Figures:
    """Ten first clicks on 128×128 with one mine, each of which opens every cell and wins."""
    async with running() as rig:
        clicking = apart(partial(_click, rig.client.url))
        waits = await waits_ms(rig, clicking.is_alive, 0.002)
    assert clicking.exitcode == 0
    return {"the other room's median move to ack, ms": sorted(waits)[len(waits) // 2], "its worst, ms": max(waits)}


async def _click(url: str) -> None:
    async with Client(url) as client:
        for _ in range(10):
            async with client.play(await client.create("minesweeper", {**LARGEST, "mines": 1})) as room:
                await room.move({"kind": "reveal", "row": 64, "col": 64})
                await asyncio.sleep(0.5)


async def hostile() -> Figures:
    """100 viewers that never read, a client that floods moves, and 1,000 sockets with no hello."""
    # Rate limits are on. The timeouts are long, so that the viewers stay to the end.
    async with running("--stall-seconds", 300, "--ping-seconds", 300, rate_limits=True) as rig:
        quiet = await waits_ms(rig, for_seconds(30), 0.04)
        host = await rig.client.create("minesweeper", {**LARGEST, "mines": 1}, mode="coop")
        pests = apart(partial(_pester, rig.socket_url(host.room), await rig.client.join(host.room, host.invite)))
        try:
            await rig.until_metric("connections", 1_101)
            await _fill_buffers(rig, host)
            waits, memory = [], []
            for _ in range(3):
                waits += await waits_ms(rig, for_seconds(HOSTILE_SECONDS / 3), 0.04)
                memory.append(rig.mib)
            skipped = await rig.metric("skipped_viewers_total")
        finally:
            pests.kill()
    return {
        "the other room's quiet p99, ms": p99(quiet),
        "its p99 meanwhile, ms": p99(waits),
        "ratio": p99(waits) / p99(quiet),
        **{f"memory after {20 * number} s, MiB": mib for number, mib in enumerate(memory, 1)},
        "times that a viewer was skipped": skipped,
    }


async def _fill_buffers(rig: Rig, host: Seat) -> None:
    """The system holds megabytes for each socket, and only then does the server feel one that is not read."""
    async with rig.client.play(host) as room, asyncio.timeout(FILL_SECONDS):
        while await rig.metric("skipped_viewers_total") < 100:
            await room.restart()
            await room.move({"kind": "reveal", "row": 127, "col": 127})
            await asyncio.sleep(6.5)  # Until the seat may do that again.
        await room.restart()


async def _pester(url: str, seat: Seat) -> None:
    async def again_and_again(pest: Callable[[ClientConnection], Coroutine[Any, Any, None]], delay: float) -> None:
        await asyncio.sleep(delay)
        while True:
            link = socket.create_connection(("127.0.0.1", urlsplit(url).port))
            link.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            with suppress(OSError, WebSocketException):
                async with connect(url, sock=link, ping_interval=None, max_size=None, max_queue=None) as connection:
                    await pest(connection)

    async def say_nothing(connection: ClientConnection) -> None:
        await connection.wait_closed()

    async def never_read(connection: ClientConnection) -> None:
        await connection.send('{"type":"hello","protocol":1}')
        connection.transport.pause_reading()
        await connection.wait_closed()

    async def flood(connection: ClientConnection) -> None:
        await connection.send(json.dumps({"type": "hello", "protocol": 1, "token": seat.token}))
        first = json.loads(await connection.recv())["you"]["last_move"] + 1
        for number in range(first, first + 100_000):
            action = {**FLAG, "row": number % 128, "col": number // 128 % 128}
            await connection.send(json.dumps({"type": "move", "id": number, "action": action}))
            if not number % 100:
                await asyncio.sleep(0)

    pests = [say_nothing] * 1_000 + [never_read] * 100 + [flood]
    with suppress(TimeoutError):
        async with asyncio.timeout(HOSTILE_SECONDS + FILL_SECONDS + 30):
            await asyncio.gather(*(again_and_again(pest, number / 500) for number, pest in enumerate(pests)))
