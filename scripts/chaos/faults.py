"""The faults. Each returns once whatever it broke runs again."""

import asyncio
import signal
import time
from collections.abc import Awaitable, Callable
from random import Random

from rig import Rig

CALM_SECONDS = 2.0
"""Before and after a server is killed, so that the wait for play to resume is that fault's and not another's."""


async def kill_server(rig: Rig, random: Random) -> None:
    program = random.choice(rig.servers).program
    await rig.wait_for_clients()
    await asyncio.sleep(CALM_SECONDS)
    rig.kills.append(time.time())
    await program.kill()
    await asyncio.sleep(CALM_SECONDS)  # Its players must move to another server, and not just wait for this one.
    await program.start()


async def freeze_server(rig: Rig, random: Random) -> None:
    """Some freezes outlast the timeouts, so the server wakes with moves that were since sent elsewhere."""
    program = random.choice(rig.servers).program
    program.signal(signal.SIGSTOP)
    await asyncio.sleep(random.uniform(0.2, 4))
    program.signal(signal.SIGCONT)
    await program.ready()


async def kill_redis(rig: Rig, random: Random) -> None:
    await rig.redis.kill()
    await asyncio.sleep(random.uniform(0, 2))
    await rig.redis.start()


async def cut_store(rig: Rig, random: Random) -> None:
    await random.choice(rig.servers).to_store.cut(random.uniform(0, 0.3))


async def flush_scripts(rig: Rig, random: Random) -> None:
    await rig.redis_client.script_flush()


async def drop_sockets(rig: Rig, random: Random) -> None:
    await random.choice(rig.servers).from_clients.cut(random.uniform(0, 0.3))


Fault = Callable[[Rig, Random], Awaitable[None]]
FAULTS: list[Fault] = [kill_server, freeze_server, kill_redis, cut_store, flush_scripts, drop_sockets]


def schedule(count: int, random: Random) -> list[Fault]:
    """Each kind as often as the others, in a random order."""
    faults = [FAULTS[number % len(FAULTS)] for number in range(count)]
    random.shuffle(faults)
    return faults
