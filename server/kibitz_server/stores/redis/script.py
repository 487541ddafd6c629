"""The Lua script that runs every op: the names of its keys, its arguments, and how it is called."""

import asyncio
from collections.abc import Callable
from functools import lru_cache
from hashlib import sha1
from importlib.resources import files
from typing import Any, NamedTuple
from zlib import crc32

import msgspec
from hiredis import pack_command
from redis.asyncio.connection import AbstractConnection
from redis.exceptions import NoScriptError, OutOfMemoryError

from kibitz_server.stores.backend import DUE_GRACE_MS, DUE_LEASE_MS, ROOM_FORMAT, Op
from kibitz_server.stores.errors import NotReplicated

REPLICA_WAIT_MS = 1_000
WAITS_FOR_REPLICAS = ("append", "touch", "change")
"""These ops share a batch with no others."""
BUCKETS = [f"kibitz:{{{number:02x}}}:" for number in range(256)]
"""Key prefixes. Each is a hash tag, so a cluster keeps a bucket's rooms and its due marks together."""


class Script(NamedTuple):
    text: str
    sha: str


def _script(first_line: str) -> Script:
    text = f"{first_line}\n{files(__package__).joinpath('ops.lua').read_text('utf-8')}"
    return Script(text, sha1(text.encode(), usedforsecurity=False).hexdigest())


# With this first line a full Redis refuses the script before it starts, and never halfway.
SCRIPT = _script("#!lua")
SCRIPT_EVEN_IF_FULL = _script("#!lua flags=allow-oom")


@lru_cache(4_096)
def bucket_of(name: str) -> str:
    return BUCKETS[crc32(name.encode()) % len(BUCKETS)]


def channel_of(room: str) -> str:
    return f"{bucket_of(room)}room:{room}"


def pack(ops: list[Op], now: int, channel_suffix: str, replicas: int) -> bytes:
    """Takes ops whose second item is their bucket."""
    return msgspec.msgpack.encode((ROOM_FORMAT, DUE_GRACE_MS, DUE_LEASE_MS, now, channel_suffix, replicas, ops))


def unpack(reply: bytes) -> list[Any]:
    results: list[Any] = msgspec.msgpack.decode(reply)
    return results


def too_few_replicas(have_it: int, wanted: int) -> NotReplicated:
    return NotReplicated(f"Only {have_it} of Redis's replicas took a write in time, and wait_for_replicas is {wanted}.")


class ScriptCalls:
    """Runs the script on one Redis, without the task and the timers that redis-py's client makes for each call.

    Each lane has at most one call in flight, so few connections are ever made. Nothing is retried.
    """

    def __init__(self, connect: Callable[[], AbstractConnection], timeout_seconds: float) -> None:
        self._connect, self._timeout_seconds = connect, timeout_seconds
        self._idle: list[AbstractConnection] = []

    async def call(self, script: Script, argument: bytes, replicas: int) -> bytes:
        idle, have_it = self._idle, 0
        connection = idle.pop() if idle else self._new_connection()
        try:
            async with asyncio.timeout(self._timeout_seconds):
                try:
                    reply = await _ask(connection, b"EVALSHA", script.sha, argument)
                except NoScriptError:
                    reply = await _ask(connection, b"EVAL", script.text, argument)
                if replicas:
                    await connection.send_command("WAIT", replicas, REPLICA_WAIT_MS, check_health=False)
                    have_it = await connection.read_response()
        except OutOfMemoryError:
            raise
        except BaseException:
            # The others probably lead to the same trouble. An old primary keeps them open, and answers READONLY.
            await self.close()
            raise
        finally:
            if idle is self._idle:
                idle.append(connection)
            else:
                await connection.disconnect(nowait=True)
        if have_it < replicas:
            raise too_few_replicas(have_it, replicas)
        return reply

    async def close(self) -> None:
        """Connections that are in use close as their calls end. A later call makes a new one."""
        idle, self._idle = self._idle, []
        for connection in idle:
            await connection.disconnect(nowait=True)

    def _new_connection(self) -> AbstractConnection:
        connection = self._connect()
        connection.socket_timeout = None
        return connection


async def _ask(connection: AbstractConnection, verb: bytes, script: str, argument: bytes) -> bytes:
    command = pack_command((verb, script, b"0", argument))  # type: ignore[arg-type]  # Its stub takes one word only.
    await connection.send_packed_command(command, check_health=False)
    reply: bytes = await connection.read_response()
    return reply
