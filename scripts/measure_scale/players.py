"""Matchmaking, and a player's own lists."""

import asyncio
import time
from collections import Counter
from random import Random
from statistics import median
from urllib.parse import quote

from rig import Figures, Rig, p99, running

from kibitz_client.load.caller import Caller
from kibitz_client.load.servers import each
from kibitz_protocol.views import Json
from kibitz_server.players import ratings
from kibitz_server.players.skill import POINTS_PER_MU, Shift
from kibitz_server.stores.opening import store_at

TICKETS, ARRIVE_SECONDS, WARM_UP = 2_000, 10, 20
RATING_DEVIATION = 250
TERMS = {"game": "wordle", "mode": "race"}
FEW_ROOMS, MANY_ROOMS, READS = 10, 10_000, 500
TIMEOUT_SECONDS = 60


def _caller(url: str, key: str = "") -> Caller:
    return Caller([url], {}, TIMEOUT_SECONDS, key)


async def _new_player(rig: Rig) -> Json:
    with _caller(rig.urls[0]) as caller:
        return await caller.call("POST", "/api/players", {})


async def tickets() -> Figures:
    """200 and 2,000 tickets for one pool, over two processes. They come evenly over 10 s, and then all at once."""
    figures = {}
    for how, seconds in ((f"over {ARRIVE_SECONDS} s", ARRIVE_SECONDS), ("at once", 0)):
        cpu = []
        for count in (TICKETS // 10, TICKETS):
            async with running(servers=2) as rig:
                keys = await _rated_players(rig, WARM_UP + count)
                await _match(rig, keys[:WARM_UP], 0)
                before = rig.cpu
                waits = await _match(rig, keys[WARM_UP:], seconds)
                cpu.append(rig.cpu - before)
            figures |= {
                f"{count:,} {how}: median to a match, ms": median(waits),
                f"{count:,} {how}: p99, ms": p99(waits),
                f"{count:,} {how}: CPU a ticket, µs": cpu[-1] / count * 1e6,
            }
        figures[f"CPU for ten times the tickets, {how}"] = cpu[1] / cpu[0]
    return figures


async def _rated_players(rig: Rig, count: int) -> list[str]:
    """Their keys. Each is given one rated round straight in the store, so that the ratings lie on a bell curve."""
    keys, random = [], Random(1)
    played = ratings.RatedRound(TERMS["game"], 0, 1, 2, [])

    async def make(_: int) -> None:
        shift, made = Shift(random.gauss(0, RATING_DEVIATION) / POINTS_PER_MU, 1), await _new_player(rig)
        await ratings.count(store, made["player"], "earlier", played, shift)
        keys.append(made["key"])

    async with store_at(rig.store_url) as store:
        await each(range(count), make)
    return keys


async def _match(rig: Rig, keys: list[str], seconds: float) -> list[float]:
    """Each one's wait in ms, from when their request was due until they are told of a room."""
    began, rooms = time.perf_counter(), Counter[str]()

    async def ask(number: int, key: str) -> float:
        due = began + seconds * number / len(keys)
        await asyncio.sleep(due - time.perf_counter())
        with _caller(rig.urls[number % len(rig.urls)], key) as caller:
            path = f"/api/tickets/{(await caller.call('POST', '/api/tickets', TERMS))['ticket']}"
            while (answer := await caller.call("GET", path))["state"] != "matched":
                pass
        rooms[answer["room"]] += 1
        return (time.perf_counter() - due) * 1000

    async with asyncio.timeout(TIMEOUT_SECONDS):
        waits = await asyncio.gather(*(ask(*each_one) for each_one in enumerate(keys)))
    if set(rooms.values()) != {2}:
        raise SystemExit("Some room was not given to exactly two tickets.")
    return waits


async def own_rooms() -> Figures:
    """The median time of a request, for a player with ten rooms and for one with 10,000. Twenty fill a page."""
    figures = {}
    async with running("--idle-seconds", 1) as rig:
        keys = {count: await _player_with_rooms(rig, count) for count in (FEW_ROOMS, 20, MANY_ROOMS)}
        await rig.until_metric("rooms", 0)
        await asyncio.sleep(8)  # Until every due mark has been swept.
        for count, key in keys.items():
            if (listed := await _count_listed(rig, key)) != count:
                raise SystemExit(f"A player with {count} rooms has {listed} in their list.")
        for path in ("/api/me/rooms", "/api/me"):
            times: dict[int, list[float]] = {count: [] for count in keys}
            callers = {count: _caller(rig.urls[0], key) for count, key in keys.items()}
            for _ in range(READS):  # By turns, so that the machine's drift falls on all alike.
                for count, caller in callers.items():
                    began = time.perf_counter()
                    await caller.call("GET", path)
                    times[count].append((time.perf_counter() - began) * 1000)
            for count, caller in callers.items():
                caller.close()
                figures[f"GET {path} with {count:,} rooms, ms"] = median(times[count])
    return figures


async def _player_with_rooms(rig: Rig, count: int) -> str:
    key = str((await _new_player(rig))["key"])

    async def make(_: int) -> None:
        with _caller(rig.urls[0], key) as caller:
            await caller.call("POST", "/api/rooms", {"game": "wordle"})

    await each(range(count), make)
    return key


async def _count_listed(rig: Rig, key: str) -> int:
    with _caller(rig.urls[0], key) as caller:
        page = await caller.call("GET", "/api/me/rooms")
        listed = len(page["rooms"])
        while page["cursor"]:
            page = await caller.call("GET", f"/api/me/rooms?cursor={quote(page['cursor'])}")
            listed += len(page["rooms"])
    return listed
