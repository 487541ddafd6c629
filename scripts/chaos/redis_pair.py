"""A Redis primary, its replica and a Sentinel. Each of the two nodes is known only by the relay in front of it."""

import asyncio
import shutil
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from program import START_SECONDS, Program, RigError, reserve_port
from redis.asyncio import Redis
from redis.exceptions import RedisError
from relay import Relay

REDIS_CONFIG = Path(__file__).resolve().parents[2] / "deploy" / "redis.conf"
NAME = "games"
PATIENT_MS, HASTY_MS = 60_000, 500
"""How long the Sentinel waits for a silent primary: as a rule, and when a failover is wanted."""


class Node(NamedTuple):
    program: Program
    client: Redis
    relay: Relay

    def follow(self, primary: "Node") -> None:
        self.program.flags = ["--replicaof", "127.0.0.1", str(primary.relay.port)]


class RedisPair:
    def __init__(self, nodes: list[Node], sentinel: Redis, sentinel_port: int) -> None:
        self.primary, self._replica = nodes
        self._sentinel, self._sentinel_port = sentinel, sentinel_port

    def url_for(self, server: str) -> str:
        """The name lets a relay tell that server's connections from the others'."""
        return f"redis+sentinel://127.0.0.1:{self._sentinel_port}/{NAME}?client_name={server}"

    async def in_sync(self) -> None:
        async def replica_confirms() -> bool:
            await self.primary.client.publish("sync", "")
            return bool(await self.primary.client.wait(1, 100))

        await _until("The replica does not catch up.", replica_confirms)

    async def fail_over(self, lag_seconds: float) -> None:
        """The primary dies with writes that never reached its replica, and comes back as the new primary's replica."""
        old, new = self.primary, self._replica

        async def knows_the_replica() -> bool:
            replicas = await self._sentinel.sentinel_slaves(NAME)
            return any(each["port"] == new.relay.port and each["flags"] == "slave" for each in replicas)

        async def has_switched() -> bool:
            return bool((await self._sentinel.sentinel_master(NAME))["port"] == new.relay.port)

        await _until("The Sentinel does not know the replica.", knows_the_replica)
        cut = asyncio.create_task(old.relay.cut(lag_seconds + 0.1, naming=b"REPLCONF"))
        await asyncio.sleep(lag_seconds)
        await asyncio.gather(old.program.kill(), cut)
        await self._sentinel.sentinel_set(NAME, "down-after-milliseconds", HASTY_MS)
        await _until("The Sentinel does not fail over.", has_switched)
        await self._sentinel.sentinel_set(NAME, "down-after-milliseconds", PATIENT_MS)
        self.primary, self._replica, new.program.flags = new, old, []
        old.follow(new)
        await old.program.start()
        await self.in_sync()


async def running_pair(stack: AsyncExitStack, folder: Path) -> RedisPair:
    nodes: list[Node] = []
    for name in ("redis-1", "redis-2"):
        port, data = reserve_port(stack), folder / name
        relay = await stack.enter_async_context(Relay(port))
        data.mkdir()
        config = Path(shutil.copy(REDIS_CONFIG, data))  # A failover rewrites it.
        flags = ["--dir", str(data), "--replica-announce-port", str(relay.port), "--repl-diskless-sync-delay", "0"]
        node = Node(*await _redis(stack, config, flags, port, folder / f"{name}.log"), relay)
        if nodes:
            node.follow(nodes[0])
        nodes.append(node)
        await node.program.start()
    config, port = folder / "sentinel.conf", reserve_port(stack)
    config.write_text(
        f"sentinel monitor {NAME} 127.0.0.1 {nodes[0].relay.port} 1\n"
        f"sentinel down-after-milliseconds {NAME} {PATIENT_MS}\n"
        f"sentinel failover-timeout {NAME} 5000\n"
    )
    sentinel, client = await _redis(stack, config, ["--sentinel"], port, folder / "sentinel.log")
    pair = RedisPair(nodes, client, port)
    await pair.in_sync()
    await sentinel.start()
    return pair


async def _redis(stack: AsyncExitStack, config: Path, flags: list[str], port: int, log: Path) -> tuple[Program, Redis]:
    client = await stack.enter_async_context(Redis.from_url(f"redis://127.0.0.1:{port}", protocol=2))

    async def pongs() -> bool:
        with suppress(RedisError):
            return bool(await client.ping())
        return False

    program = Program(["redis-server", str(config), *flags, "--bind", "127.0.0.1", "--port", str(port)], log, pongs)
    stack.push_async_callback(program.kill)
    return program, client


async def _until(complaint: str, condition: Callable[[], Awaitable[bool]]) -> None:
    give_up = asyncio.get_running_loop().time() + START_SECONDS
    while asyncio.get_running_loop().time() < give_up:
        with suppress(RedisError):
            if await condition():
                return
        await asyncio.sleep(0.05)
    raise RigError(complaint)
