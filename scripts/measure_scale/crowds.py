"""What a crowd costs, and what it does to players."""

import asyncio

from rig import Figures, running

EXPERT = {"game": "minesweeper", "options": {"difficulty": "expert"}}


async def players_first() -> Figures:
    """One player at 5 moves a second, with 5,000 spectators."""
    async with running() as rig:
        report = await rig.load(
            {**EXPERT, "rooms": 1, "spectators": 5_000, "rate": 5}, ramp=10, duration=40, processes=2
        )
    player, spectators = (report["total"]["times_ms"][name]["p99"] for name in ("move_to_ack", "move_to_viewer"))
    return {"the player's p99, ms": player, "the spectators' p99, ms": spectators, "ratio": player / spectators}


async def sockets() -> Figures:
    """15,000 sockets in 150 rooms, each with a move a second."""
    async with running() as rig:
        idle = rig.mib
        group = {**EXPERT, "rooms": 150, "spectators": 99, "rate": 1}
        loading = asyncio.create_task(rig.load(group, ramp=25, duration=10, processes=2, settle=60))
        await rig.until_metric("connections", 15_000)
        await asyncio.sleep(8)
        held = rig.mib
        times = (await loading)["total"]["times_ms"]
    return {
        "the idle process, MiB": idle,
        "with 15,000 sockets, MiB": held,
        "KiB a socket": (held - idle) * 1024 / 15_000,
        "move to viewer p99, ms": times["move_to_viewer"]["p99"],
    }


async def join_storm() -> Figures:
    """5,000 spectators join one expert game at once, beside a room with 50 moves a second."""
    quiet = {**EXPERT, "name": "quiet", "rooms": 1, "spectators": 0, "rate": 50}
    storm = {**EXPERT, "name": "storm", "rooms": 1, "spectators": 5_000, "rate": 2, "join_at": 3, "join_over": 0}
    async with running() as rig:
        groups = (await rig.load(quiet, storm, ramp=1, duration=15, processes=2))["groups"]
    return {
        "the other room's worst move to ack, ms": groups["quiet"]["times_ms"]["move_to_ack"]["max"],
        "until the last spectator is in, s": groups["storm"]["times_ms"]["connect"]["max"] / 1000,
    }
