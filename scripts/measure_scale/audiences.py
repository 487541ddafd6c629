"""A crowd that votes, talks, and asks for analysis. `AUDIENCE=0.1` runs these at a tenth of their size."""

import asyncio
import os
import sys
import time
from typing import Any

from crowds import EXPERT
from redis.asyncio import Redis
from rig import FLAGS, Figures, Rig, cpu_seconds, running

from kibitz_server.records.chat_log import BURST, LINES_PER_SECOND

STATED_BYTES_A_SECOND = 23_000
SHARE = float(os.environ.get("AUDIENCE", 1))
LONGEST_LINE = "😱" * 200
"""The most bytes that a line can have."""


def some(people: int) -> int:
    return max(1, round(people * SHARE))


async def votes() -> Figures:
    """10,000 people on two processes vote in each 5 s poll of an expert game."""
    async with running(servers=2) as rig:
        report, costs = await _polls(rig, {"voters": some(10_000)}, ramp=1 + some(14), duration=26, processes=2)
    total, (room,) = report["total"], report["rooms"]
    counts, times = total["votes"], total["times_ms"]["poll_to_viewer"]
    return {
        "polls": counts["polls"],
        # The run's end cuts the last one short.
        "the fewest voters in a whole poll": min(poll["counted"] for poll in room["polls"][:-1]),
        **{f"votes {name}": counts[name] for name in ("sent", "counted", "stale")},
        **{f"from a poll's end to a screen, {name}, ms": times[name] for name in ("p50", "p99", "max")},
        **costs,
    }


async def votes_watched() -> Figures:
    """What a 5 s poll of 100 voters costs, beside 10 viewers who only watch, and beside 10,000."""
    figures = {}
    for watchers in (10, some(10_000)):
        async with running(servers=2) as rig:
            crowd = {"voters": 100, "spectators": 100 + watchers}
            _, costs = await _polls(rig, crowd, ramp=1 + watchers / 1_000, duration=21)
        figures |= {f"{watchers:,} watch: {name}": cost for name, cost in costs.items()}
    return figures


async def _polls(rig: Rig, crowd: dict[str, int], **run: Any) -> tuple[Any, Figures]:
    """The report, and the mean cost of a poll, from the end of the first to the end of the last whole one."""
    group, samples = {**EXPERT, "rooms": 1, **crowd}, []
    loading = asyncio.create_task(rig.load(group, url=rig.urls, script=None, keep_rooms=True, **run))

    async def sample_each_poll() -> None:
        async with Redis.from_url(rig.store_url) as redis, rig.client.watch(await _only_room(redis)) as room:
            last = None
            async for _ in room.updates():
                if last != (last := room.view.room.get("last_poll")):
                    samples.append(await _spent(rig, redis) | {"journal entries": room.view.seq})

    sampling = asyncio.create_task(sample_each_poll())
    report = await loading
    sampling.cancel()
    first, *between, last, _ = samples
    return report, {f"a poll's {name}": (last[name] - first[name]) / (len(between) + 1) for name in first}


async def _only_room(redis: Redis) -> str:
    """The tester's rooms are private, so the lobby does not have it."""
    while not (channels := await redis.pubsub_shardchannels("kibitz:*:room:*")):
        await asyncio.sleep(0.2)
    return str(channels[0].decode().rpartition(":")[2])


async def _spent(rig: Rig, redis: Redis) -> Figures:
    stats = await redis.info("all")
    return {
        "calls to Redis": stats["cmdstat_evalsha"]["calls"],
        "Redis traffic, KB": (stats["total_net_input_bytes"] + stats["total_net_output_bytes"]) / 1000,
        "Redis CPU, ms": cpu_seconds(rig.redis) * 1000,
        "CPU of both servers, ms": sum(map(cpu_seconds, rig.servers)) * 1000,
    }


async def talk() -> Figures:
    """One player at 5 moves a second with 5,000 spectators: quiet, and then with 500 who talk and react."""
    figures: Figures = {}
    for name, talkers in (("quiet", 0), ("talking", some(500))):
        group = {**EXPERT, "rooms": 1, "rate": 5, "spectators": some(5_000), "talkers": talkers}
        report, cpu = await _steadily(group, duration=24)
        times = report["total"]["times_ms"]
        figures |= {
            f"{name}: the player's p50, ms": times["move_to_ack"]["p50"],
            f"{name}: the player's p99, ms": times["move_to_ack"]["p99"],
            f"{name}: the same, less the tester's delay in sending, ms": times["send_to_ack"]["p99"],
            f"{name}: the spectators' p99, ms": times["move_to_viewer"]["p99"],
            f"{name}: the server and Redis, % of a core": cpu,
        }
    return figures | {
        "the player's p99, talking over quiet": figures["talking: the player's p99, ms"]
        / figures["quiet: the player's p99, ms"],
        **{name.replace("_", " "): count for name, count in report["total"]["chat"].items()},
        "chat and reactions to one viewer, bytes a second": report["total"]["one_viewer_per_s"]["chat_bytes"],
        **await _longest_lines(),
    }


async def _longest_lines() -> Figures:
    """The bound is for the time after a burst, so the burst is taken off."""
    seconds, group = 8, {**EXPERT, "rooms": 1, "talkers": some(500), "line": LONGEST_LINE}
    async with running() as rig:
        total = (await rig.load(group, ramp=1, duration=seconds, keep_rooms=True))["total"]
    in_all = total["one_viewer_per_s"]["chat_bytes"] * seconds
    return {
        "the same with the longest lines, less the burst": in_all / (seconds + BURST / LINES_PER_SECOND),
        "the bound": STATED_BYTES_A_SECOND,
    }


async def analysis() -> Figures:
    """A room at 50 moves a second, beside a bot's expert game with 5,000 spectators: without analysis, and with it."""
    figures: Figures = {}
    other = {**EXPERT, "name": "other", "rooms": 1, "spectators": 0, "rate": 50, "script": FLAGS}
    for name, is_on in (("without", False), ("with", True)):
        watched = {**EXPERT, "name": "watched", "rooms": 1, "spectators": some(5_000), "rate": 3, "analysis": is_on}
        report, cpu = await _steadily(other, watched, duration=30, script=None, processes=3)
        times = report["groups"]["other"]["times_ms"]["send_to_ack"]
        figures |= {f"{name}: the other room's {at}, ms": times[at] for at in ("p50", "p99", "max")}
        figures[f"{name}: the server and Redis, % of a core"] = cpu
    to_one = report["groups"]["watched"]["one_viewer_per_s"]
    if not to_one["analyses"]:
        sys.exit("No spectator got an analysis, so nothing was measured.")
    return figures | {"analyses to one viewer, a second": to_one["analyses"], "its bytes a second": to_one["bytes"]}


async def _steadily(*groups: dict[str, Any], duration: float, **run: Any) -> tuple[Any, float]:
    """The report, and the share of a core that the server and Redis took during play."""
    async with running() as rig:
        shared = {"ramp": 1 + some(6), "duration": duration, "processes": 2, "keep_rooms": True, **run}
        loading = asyncio.create_task(rig.load(*groups, **shared))
        while not loading.done() and not await rig.metric("moves_total"):
            await asyncio.sleep(0.2)
        cpu, began = rig.cpu, time.monotonic()
        await asyncio.wait([loading], timeout=duration - 1)
        share = 100 * (rig.cpu - cpu) / (time.monotonic() - began)
        return await loading, share
