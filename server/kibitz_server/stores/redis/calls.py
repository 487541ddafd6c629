"""Runs the scripts on one Redis. redis-py connects and logs in, and the calls then go straight over its transport.

Its own way to read a reply, with a stream and a timer for each call, costs as much as a move.
"""

import asyncio
from collections.abc import Callable
from typing import Any

import hiredis
from redis import exceptions
from redis.asyncio.connection import AbstractConnection, DefaultParser

from kibitz_server.stores.redis.script import REPLICA_WAIT_MS, Script, too_few_replicas


class _Line(asyncio.Protocol):
    """One connection, with at most one command in flight."""

    def __init__(self, connection: AbstractConnection, timeout_seconds: float) -> None:
        self._connection, self._timeout_seconds = connection, timeout_seconds
        self._loop, self._reader = asyncio.get_running_loop(), hiredis.Reader(protocolError=exceptions.InvalidResponse)
        self._reply: asyncio.Future[Any] | None = None
        self._deadline = 0.0
        self._timer: asyncio.TimerHandle | None = None
        assert connection._writer is not None
        self._transport = connection._writer.transport
        self._transport.set_protocol(self)

    def ask(self, *words: bytes | str | int) -> "asyncio.Future[Any]":
        if self._transport.is_closing():
            raise _closed()
        reply = self._reply = self._loop.create_future()
        self._deadline = self._loop.time() + self._timeout_seconds
        self._timer = self._timer or self._loop.call_at(self._deadline, self._check_deadline)
        self._transport.write(hiredis.pack_command(words))  # type: ignore[arg-type]  # Its stub takes one word only.
        return reply

    async def close(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self._transport.abort()
        await self._connection.disconnect(nowait=True)

    def data_received(self, data: bytes) -> None:
        self._reader.feed(data)
        if isinstance(reply := self._reader.gets(), hiredis.ReplyError):
            self._answer(DefaultParser.parse_error(str(reply)))  # type: ignore[no-untyped-call]
        elif reply is not False:
            self._answer(reply)

    def connection_lost(self, exc: Exception | None) -> None:
        self._answer(_closed())

    def _answer(self, outcome: Any) -> None:
        reply, self._reply = self._reply, None
        if reply is not None and not reply.done():
            (reply.set_exception if isinstance(outcome, Exception) else reply.set_result)(outcome)

    def _check_deadline(self) -> None:
        """One timer serves many calls, as it is only moved on when it fires."""
        self._timer = None
        if self._loop.time() >= self._deadline:
            self._answer(TimeoutError())
        elif self._reply is not None:
            self._timer = self._loop.call_at(self._deadline, self._check_deadline)


def _closed() -> exceptions.ConnectionError:
    return exceptions.ConnectionError("The connection was closed.")


class ScriptCalls:
    """Each lane has at most one call in flight, so few connections are ever made. Nothing is retried."""

    def __init__(self, connect: Callable[[], AbstractConnection], timeout_seconds: float) -> None:
        self._connect, self._timeout_seconds = connect, timeout_seconds
        self._idle: list[_Line] = []

    async def call(self, script: Script, argument: bytes, replicas: int) -> bytes:
        idle, line = self._idle, None
        try:
            line = idle.pop() if idle else await self._new_line()
            try:
                reply: bytes = await line.ask(b"EVALSHA", script.sha, b"0", argument)
            except exceptions.NoScriptError:
                reply = await line.ask(b"EVAL", script.text, b"0", argument)
            have_it = await line.ask(b"WAIT", replicas, REPLICA_WAIT_MS) if replicas else 0
        except exceptions.OutOfMemoryError:
            raise
        except BaseException:
            # The others probably lead to the same trouble. An old primary keeps them open, and answers READONLY.
            await self.close()
            raise
        finally:
            if line is not None and idle is self._idle:
                idle.append(line)
            elif line is not None:
                await line.close()
        if have_it < replicas:
            raise too_few_replicas(have_it, replicas)
        return reply

    async def close(self) -> None:
        """Connections that are in use close as their calls end. A later call makes a new one."""
        idle, self._idle = self._idle, []
        for line in idle:
            await line.close()

    async def _new_line(self) -> _Line:
        connection = self._connect()
        try:
            async with asyncio.timeout(self._timeout_seconds):
                await connection.connect()  # type: ignore[no-untyped-call]
        except BaseException:
            await connection.disconnect(nowait=True)
            raise
        return _Line(connection, self._timeout_seconds)
