"""How costs grow."""

import asyncio
import time
from statistics import median

from rig import Figures, Rig, running

from kibitz_client import Room, Seat

FLAG = {"kind": "flag", "row": 0, "col": 0}
GROUP = {"game": "minesweeper", "options": {"difficulty": "intermediate"}, "rooms": 1, "spectators": 2, "rate": 2}


async def flag_often(room: Room, moves: int) -> None:
    for _ in range(moves // 50):
        await asyncio.gather(*(room.send(FLAG) for _ in range(50)))


async def tenfold() -> Figures:
    """CPU of the server and Redis at ten times the size, over CPU at the first size."""

    async def total(ramp: float, **group: int) -> float:
        async with running() as rig:
            return sum(await rig.cpu_per_move({**GROUP, **group}, ramp)) * group.get("rooms", 1)

    async def games(rig: Rig, side: int, moves: int) -> float:
        before = rig.cpu
        for _ in range(10):
            seat = await rig.client.create("minesweeper", {"rows": side, "cols": side, "mines": side * side // 100})
            async with rig.client.play(seat) as room:
                await flag_often(room, moves)
                await room.move({"kind": "reveal", "row": side // 2, "col": side // 2})
                await room.restart()
            await rig.client.results(seat.room)
        return rig.cpu - before

    async with running() as rig:
        await games(rig, 40, 200)
        cells = await games(rig, 127, 200) / await games(rig, 40, 200)
        length = await games(rig, 16, 5_000) / await games(rig, 16, 500)
    return {
        "rooms, 100 to 1,000": await total(8, rooms=1_000) / await total(1, rooms=100),
        "viewers, 500 to 5,000": await total(8, spectators=5_000) / await total(1, spectators=500),
        "cells, 40×40 to 127×127, in a whole game": cells,
        "moves, 500 to 5,000, in a whole game": length,
    }


async def long_game() -> Figures:
    """A room with 500 moves behind it, and one with 50,000."""
    figures = {}
    async with running("--idle-seconds", 0.5) as rig:
        for behind in (500, 50_000):
            seat = await rig.client.create("minesweeper")
            async with rig.client.play(seat) as room:
                await flag_often(room, behind)
            figures[f"opening it after {behind:,} moves, ms"] = median([await _open_ms(rig, seat) for _ in range(7)])
            async with rig.client.play(seat) as room:
                before = rig.cpu
                await flag_often(room, 5_000)
                figures[f"a move after {behind:,}, µs"] = (rig.cpu - before) / 5_000 * 1e6
    return figures


async def _open_ms(rig: Rig, seat: Seat) -> float:
    await rig.until_metric("rooms", 0)
    began = time.perf_counter()
    await rig.client.view(seat.room)
    return (time.perf_counter() - began) * 1000


async def redis() -> Figures:
    """CPU for one move, with 1,000 rooms of three sockets and two moves a second."""
    async with running() as rig:
        server, store = await rig.cpu_per_move({**GROUP, "rooms": 1_000}, ramp=8)
    return {"the server, µs": server, "Redis, µs": store}


async def churn() -> Figures:
    """20,000 rooms are made, played, watched and left, after 1,000 to warm up. Rooms are put away after 2 s."""

    async def visit(rig: Rig, rooms: int) -> None:
        for _ in range(rooms):
            seat = await rig.client.create("minesweeper")
            async with rig.client.play(seat) as room, rig.client.watch(seat.room):
                await room.move({"kind": "reveal", "row": 4, "col": 4})

    figures = {}
    async with running("--idle-seconds", 2) as rig:
        for when, rooms in (("before", 1_000), ("after 10,000", 10_000), ("after 20,000", 10_000)):
            await asyncio.gather(*(visit(rig, rooms // 10) for _ in range(10)))
            await asyncio.sleep(8)  # Until every due mark has been swept.
            await rig.until_metric("rooms", 0)
            await asyncio.sleep(1)
            figures |= {f"memory {when}, MiB": rig.mib, f"tasks {when}": await rig.metric("tasks")}
    return figures
