"""What bots in seats cost the people who play beside them."""

import asyncio
import time
from contextlib import AsyncExitStack
from random import Random

from rig import Figures, Rig, p99, running

from kibitz_client import Room

ROOMS, SECONDS = 500, 40
TYPING_SECONDS = 1.0
ROUND_SECONDS = 30
"""A bot needs about 22 s for a word, so most of them are at work at any time."""


async def bots() -> Figures:
    """500 Wordle races of one person, who types a letter a second, with and without a bot in each."""
    figures = {}
    for name, with_bots in (("no bots", False), ("bots", True)):
        async with running() as rig:
            waits, guesses, cpu = await _race(rig, with_bots)
        figures |= {f"the people's p99 with {name}, ms": p99(waits), f"CPU with {name}, % of a core": cpu}
    alone, beside = (value for name, value in figures.items() if "p99" in name)
    return {**figures, "ratio of the p99s": beside / alone, "the bots' guesses": guesses}


async def _race(rig: Rig, with_bots: bool) -> tuple[list[float], int, float]:
    waits: list[float] = []
    async with AsyncExitStack() as stack:
        rooms = []
        for _ in range(ROOMS):
            rooms.append(
                await stack.enter_async_context(rig.client.play(await rig.client.create("wordle", mode="race")))
            )
            if with_bots:
                await rooms[-1].add_bot()
        cpu, began = rig.cpu, time.monotonic()
        guesses = await asyncio.gather(*(_play(room, Random(number), waits) for number, room in enumerate(rooms)))
        return waits, sum(guesses), 100 * (rig.cpu - cpu) / (time.monotonic() - began)


async def _play(room: Room, random: Random, waits: list[float]) -> int:
    """Returns how many guesses its rival made."""
    ends_at, guesses = time.monotonic() + SECONDS, 0
    await asyncio.sleep(random.uniform(0, 5))
    while time.monotonic() < ends_at:
        await room.start(countdown_ms=0)
        restart_at = min(ends_at, time.monotonic() + ROUND_SECONDS * random.uniform(0.7, 1.3))
        while time.monotonic() < restart_at:
            began = time.perf_counter()
            await room.move({"kind": "type", "text": random.choice("abcdefgh")})
            waits.append((time.perf_counter() - began) * 1000)
            await asyncio.sleep(TYPING_SECONDS * random.uniform(0.5, 1.5))
        guesses += sum(board.fields["guesses"] for board in room.view.boards.values())
        if time.monotonic() < ends_at:
            await room.restart()
    return guesses
