"""Three servers and a Redis on loopback, with a relay in front of each server and one behind it."""

import asyncio
import os
import socket
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from redis.asyncio import Redis
from redis.exceptions import RedisError
from relay import Relay

from kibitz_client import Client

REDIS_CONFIG = Path(__file__).resolve().parents[2] / "deploy" / "redis.conf"
KIBITZ = [sys.executable, "-m", "kibitz_cli"]
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("KIBITZ_")}
SERVERS = 3
START_SECONDS = 60
BACKOFF_SECONDS = 10


class RigError(Exception):
    pass


class Program:
    def __init__(self, command: list[str], log: Path, answers: Callable[[], Awaitable[bool]]) -> None:
        self._command, self.log, self._answers = command, log, answers
        self._child: asyncio.subprocess.Process | None = None

    async def start(self) -> None:
        with self.log.open("a") as log:
            self._child = await asyncio.create_subprocess_exec(
                *self._command, cwd=self.log.parent, env=ENVIRONMENT, stdout=log, stderr=log
            )
        await self.ready()

    async def ready(self) -> None:
        give_up = asyncio.get_running_loop().time() + START_SECONDS
        while not await self._answers():
            if not self._child or self._child.returncode is not None or asyncio.get_running_loop().time() > give_up:
                raise RigError(f"{self.log.stem} does not answer. Its log ends:\n{self.log.read_text()[-2_000:]}")
            await asyncio.sleep(0.05)

    def signal(self, number: int) -> None:
        assert self._child is not None
        self._child.send_signal(number)

    async def kill(self) -> None:
        if self._child is not None:
            with suppress(ProcessLookupError):
                self._child.kill()
            await self._child.wait()


@dataclass
class Server:
    program: Program
    client: Client
    from_clients: Relay
    to_store: Relay

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.from_clients.port}"

    async def connections(self) -> float:
        lines = (await self.client.metrics()).splitlines()
        return next(float(line.split()[1]) for line in lines if line.startswith("kibitz_connections "))


@dataclass
class Rig:
    redis: Program
    redis_client: Redis
    servers: list[Server]
    clients: int
    kills: list[float] = field(default_factory=list)
    """When each server was killed, in Unix time."""

    async def wait_for_clients(self) -> None:
        """Until all of them are connected, or for as long as the longest backoff takes twice."""
        with suppress(TimeoutError):
            async with asyncio.timeout(BACKOFF_SECONDS):
                while sum([await server.connections() for server in self.servers]) < self.clients:
                    await asyncio.sleep(0.1)


@asynccontextmanager
async def running_rig(folder: Path, clients: int) -> AsyncIterator[Rig]:
    async with AsyncExitStack() as stack:
        redis_port = _reserve_port(stack)
        redis_client = await stack.enter_async_context(Redis.from_url(f"redis://127.0.0.1:{redis_port}", protocol=2))

        async def pongs() -> bool:
            with suppress(RedisError):
                return bool(await redis_client.ping())
            return False

        command = ["redis-server", str(REDIS_CONFIG), "--bind", "127.0.0.1", "--port", str(redis_port)]
        redis = Program(command, folder / "redis.log", pongs)
        stack.push_async_callback(redis.kill)
        await redis.start()
        servers = []
        for number in range(1, SERVERS + 1):
            port, to_store = _reserve_port(stack), await stack.enter_async_context(Relay(redis_port))
            client = await stack.enter_async_context(Client(f"http://127.0.0.1:{port}"))
            flags = ["--port", str(port), "--store", f"redis://127.0.0.1:{to_store.port}", "--no-rate-limits"]
            program = Program([*KIBITZ, "serve", *flags], folder / f"server-{number}.log", client.ready)
            stack.push_async_callback(program.kill)
            servers.append(Server(program, client, await stack.enter_async_context(Relay(port)), to_store))
            await program.start()
        yield Rig(redis, redis_client, servers, clients)


def _reserve_port(stack: AsyncExitStack) -> int:
    """Bound and never listening, so that no outgoing connection takes the port while its program is dead."""
    holder = stack.enter_context(socket.socket())
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    return int(holder.getsockname()[1])
