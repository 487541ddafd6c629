"""Hears what other processes append, over sharded pub/sub."""

import asyncio
import logging
from collections.abc import Callable
from typing import Any

import msgspec
from redis.asyncio.connection import AbstractConnection
from redis.exceptions import NoPermissionError

from kibitz_server.runtime.tasks import Job, Tasks
from kibitz_server.stores.backend import Entry, Listener
from kibitz_server.stores.redis.problems import ACCESS, FAILURES
from kibitz_server.stores.redis.script import channel_of, room_of

log = logging.getLogger("kibitz")

RECONNECT_SECONDS = 0.2
PING_SECONDS = 2.0


class Hints:
    """One connection to one Redis, subscribed to the rooms that have a listener. It reconnects by itself."""

    def __init__(self, connect: Callable[[], AbstractConnection], channel_suffix: str, description: str) -> None:
        self._connect, self._channel_suffix, self._description = connect, channel_suffix, description
        self._tasks = Tasks()
        self._connection: AbstractConnection | None = None
        self._listeners: dict[str, Listener] = {}
        self._changed: set[str] = set()
        self._send_changes = Job(self._tasks)
        self._deadline: asyncio.Timeout | None = None
        self._heard = self._forbidden = False
        self.subscribed: set[str] = set()
        """Rooms, by id."""

    def start(self) -> None:
        self._tasks.spawn(self._keep_connected())

    async def close(self) -> None:
        await self._tasks.cancel()

    def listen(self, room: str, listener: Listener) -> None:
        self._listeners[room] = listener
        self._change(room)

    def stop_listening(self, room: str) -> None:
        self._listeners.pop(room, None)
        self._change(room)

    def reconnect(self) -> None:
        if self._deadline is not None and not self._deadline.expired():
            self._deadline.reschedule(0)

    def _change(self, room: str) -> None:
        self.subscribed.discard(room)
        self._changed.add(room)
        self._send_changes.request(self._subscribe)

    async def _subscribe(self) -> None:
        changed, self._changed = self._changed, set()
        # One command each: a cluster refuses channels of different slots in one.
        verbs = {room: "SSUBSCRIBE" if room in self._listeners else "SUNSUBSCRIBE" for room in changed}
        await self._send([(verb, channel_of(room) + self._channel_suffix) for room, verb in verbs.items()])

    async def _send(self, commands: list[tuple[str, ...]]) -> None:
        connection = self._connection
        if connection is None or not connection.is_connected:
            return
        try:
            await connection.send_packed_command(connection.pack_commands(commands), check_health=False)
        except FAILURES:
            return  # The reader fails too, and subscribes afresh.

    async def _keep_connected(self) -> None:
        while True:
            connection = self._connect()
            try:
                async with asyncio.timeout(None) as self._deadline:
                    await connection.connect()  # type: ignore[no-untyped-call]
                    self._connection = connection
                    self._subscribe_to_all()
                    self._tasks.spawn(self._watch(connection))
                    # A connect can swallow the cancellation with which the deadline would end this.
                    while not self._deadline.expired():
                        await self._read(connection)
            except FAILURES:
                pass
            finally:
                self._connection = self._deadline = None
                self.subscribed.clear()
                await connection.disconnect(nowait=True)
            await asyncio.sleep(RECONNECT_SECONDS)

    def _subscribe_to_all(self) -> None:
        self._changed |= self._listeners.keys() - self.subscribed
        self._send_changes.request(self._subscribe)

    async def _read(self, connection: AbstractConnection) -> None:
        try:
            self._hear(await connection.read_response(timeout=float("inf")))
        except NoPermissionError:
            if not self._forbidden:
                log.warning(
                    "%s forbids this user Kibitz's channels, so moves reach other servers up to a heartbeat late. "
                    "Its access list needs %s.",
                    self._description,
                    ACCESS,
                )
            self._heard = self._forbidden = True

    async def _watch(self, connection: AbstractConnection) -> None:
        """Ends a connection that died without closing. It stops by itself, as a send can swallow a cancellation."""
        self._heard = True
        while self._connection is connection:
            if not self._heard:
                self.reconnect()
                return
            self._heard = False
            if self._forbidden:
                self._subscribe_to_all()  # The access list may have been mended.
            await self._send([("PING",)])
            await asyncio.sleep(PING_SECONDS)

    def _hear(self, message: Any) -> None:
        self._heard = True
        if not isinstance(message, list) or len(message) != 3:
            return
        kind, room = message[0], room_of(message[1].decode().removesuffix(self._channel_suffix))
        listener = self._listeners.get(room)
        if listener is None:
            return
        if kind == b"ssubscribe":
            self.subscribed.add(room)
            listener.on_listening()
        elif kind == b"sunsubscribe":
            self.subscribed.discard(room)  # A cluster says this unasked when the slot moves.
        elif kind == b"smessage":
            if isinstance(hint := msgspec.msgpack.decode(message[2]), str):
                listener.on_signal(hint)
            elif hint:
                listener.on_entry(Entry(*hint))
            else:
                listener.on_presence()
