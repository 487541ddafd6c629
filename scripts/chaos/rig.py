"""Three servers on loopback, each with a relay in front of it, and their store."""

import asyncio
import shutil
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from subprocess import PIPE

from program import ENVIRONMENT, Program, RigError, reserve_port
from redis_pair import RedisPair, running_pair
from relay import Relay

from kibitz_client import Client

KIBITZ = [sys.executable, "-m", "kibitz_cli"]
SERVERS = 3
BACKOFF_SECONDS = 10


@dataclass
class Server:
    name: str
    program: Program
    client: Client
    from_clients: Relay

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.from_clients.port}"

    async def connections(self) -> float:
        lines = (await self.client.metrics()).splitlines()
        return next(float(line.split()[1]) for line in lines if line.startswith("kibitz_connections "))


@dataclass
class Rig:
    store: RedisPair
    servers: list[Server]
    clients: int
    kills: list[float] = field(default_factory=list)
    """When each server was killed, in Unix time."""
    version: int = 1
    """Of Minesweeper, as last deployed."""
    rounds_across_deploys: int = 0
    """Those of an earlier version that were in play when a deploy had replaced its first server."""

    async def unfinished_rounds_before(self, version: int) -> int:
        command = [*KIBITZ, "versions", "--store", self.store.url_for("census")]
        census = await asyncio.create_subprocess_exec(*command, env=ENVIRONMENT, stdout=PIPE)
        rows = [line.split() for line in (await census.communicate())[0].decode().splitlines()]
        if census.returncode:
            raise RigError("kibitz versions failed.")
        return sum(int(row[2]) for row in rows if row[0] == "minesweeper" and int(row[1]) < version)

    async def wait_for_clients(self) -> None:
        """Until all of them are connected, or for as long as the longest backoff takes twice."""
        with suppress(TimeoutError):
            async with asyncio.timeout(BACKOFF_SECONDS):
                while sum([await server.connections() for server in self.servers]) < self.clients:
                    await asyncio.sleep(0.1)


@asynccontextmanager
async def running_rig(folder: Path, clients: int) -> AsyncIterator[Rig]:
    async with AsyncExitStack() as stack:
        store = await running_pair(stack, folder)
        shutil.copy(Path(__file__).with_name("changed_game.py"), folder)
        servers = []
        for number in range(1, SERVERS + 1):
            name, port = f"server-{number}", reserve_port(stack)
            client = await stack.enter_async_context(Client(f"http://127.0.0.1:{port}"))
            flags = ["--port", str(port), "--store", store.url_for(name), "--wait-for-replicas=1", "--no-rate-limits"]
            program = Program([*KIBITZ, "serve", *flags], folder / f"{name}.log", client.ready)
            stack.push_async_callback(program.kill)
            servers.append(Server(name, program, client, await stack.enter_async_context(Relay(port))))
            await program.start()
        yield Rig(store, servers, clients)
