"""Runs the script on one Redis, without the task and the timers that redis-py's client makes for each call."""

import asyncio
from collections.abc import Callable

from redis.asyncio.connection import AbstractConnection
from redis.exceptions import NoScriptError, ResponseError

from kibitz_server.stores.redis.script import Script


class ScriptCalls:
    """Each lane has at most one call in flight, so few connections are ever made. Nothing is retried."""

    def __init__(self, connect: Callable[[], AbstractConnection], timeout_seconds: float) -> None:
        self._connect, self._timeout_seconds = connect, timeout_seconds
        self._idle: list[AbstractConnection] = []

    async def call(self, script: Script, argument: bytes) -> bytes:
        connection = self._idle.pop() if self._idle else self._new_connection()
        try:
            async with asyncio.timeout(self._timeout_seconds):
                try:
                    reply = await _ask(connection, b"EVALSHA", script.sha, argument)
                except NoScriptError:
                    reply = await _ask(connection, b"EVAL", script.text, argument)
        except ResponseError:
            self._idle.append(connection)
            raise
        except BaseException:
            # Whatever broke this one has probably broken the idle ones too.
            self._idle.append(connection)
            await self.close()
            raise
        self._idle.append(connection)
        return reply

    async def close(self) -> None:
        idle, self._idle = self._idle, []
        for connection in idle:
            await connection.disconnect(nowait=True)

    def _new_connection(self) -> AbstractConnection:
        connection = self._connect()
        connection.socket_timeout = None
        return connection


async def _ask(connection: AbstractConnection, verb: bytes, script: str, argument: bytes) -> bytes:
    await connection.send_packed_command(connection.pack_command(verb, script, b"0", argument), check_health=False)
    reply: bytes = await connection.read_response()
    return reply
