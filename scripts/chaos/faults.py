"""The faults. Each returns once whatever it broke runs again."""

import asyncio
import signal
import time
from collections.abc import Awaitable, Callable
from random import Random

from program import RigError
from rig import Rig

from kibitz_client.connection import STEADY_S

CALM_SECONDS = 2.0
"""Before and after a server is killed, so that the wait for play to resume is that fault's and not another's."""


async def kill_server(rig: Rig, random: Random) -> None:
    program = random.choice(rig.servers).program
    await rig.wait_for_clients()
    await asyncio.sleep(STEADY_S + CALM_SECONDS)  # Until then, clients still back off for the earlier faults.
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
    """The primary is back before Sentinel gives up on it."""
    program = rig.store.primary.program
    await program.kill()
    await asyncio.sleep(random.uniform(0, 2))
    await program.start()
    await rig.store.in_sync()


async def fail_over(rig: Rig, random: Random) -> None:
    await rig.store.fail_over(random.uniform(0, 0.3))


async def cut_store(rig: Rig, random: Random) -> None:
    name = random.choice(rig.servers).name
    await rig.store.primary.relay.cut(random.uniform(0, 0.3), naming=name.encode())


async def flush_scripts(rig: Rig, random: Random) -> None:
    await rig.store.primary.client.script_flush()


async def drop_sockets(rig: Rig, random: Random) -> None:
    await random.choice(rig.servers).from_clients.cut(random.uniform(0, 0.3))


async def deploy_game(rig: Rig, random: Random) -> None:
    """One server at a time restarts with a new version of Minesweeper beside the earlier ones."""
    rig.version += 1
    for place, server in enumerate(random.sample(rig.servers, len(rig.servers))):
        await server.program.stop()
        server.program.flags += ["--game", f"changed_game:Version{rig.version}"]
        await server.program.start()
        if place == 0:
            rig.rounds_across_deploys += await rig.unfinished_rounds_before(rig.version)
        await asyncio.sleep(random.uniform(0.2, 1))
    client = random.choice(rig.servers).client
    view = await client.view((seat := await client.create("minesweeper")).room)
    await client.delete(seat)
    if view.boards["main"].fields.get("version") != rig.version:
        raise RigError(f"A new round does not play version {rig.version}.")


Fault = Callable[[Rig, Random], Awaitable[None]]
FAULTS: list[Fault] = [
    kill_server,
    freeze_server,
    kill_redis,
    fail_over,
    cut_store,
    flush_scripts,
    drop_sockets,
    deploy_game,
]


def schedule(count: int, random: Random) -> list[Fault]:
    """Each kind as often as the others, in a random order."""
    faults = [FAULTS[number % len(FAULTS)] for number in range(count)]
    random.shuffle(faults)
    return faults
