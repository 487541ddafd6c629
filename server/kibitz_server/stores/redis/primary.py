"""One primary of a cluster. A script may touch one bucket there, so the buckets' scripts share a pipeline."""

import asyncio
from typing import Any, NamedTuple

from redis.exceptions import NoScriptError

from kibitz_server.runtime.tasks import Job, Tasks
from kibitz_server.stores.backend import Op
from kibitz_server.stores.errors import StoreError, StoreUnavailable
from kibitz_server.stores.redis import problems, script
from kibitz_server.stores.redis.backend import RedisBackend

Reply = list[Any]


class SlotRange(NamedTuple):
    first: int
    last: int
    address: str


class _Call(NamedTuple):
    sha: str
    bucket: str
    packed: bytes
    replicas: int
    reply: asyncio.Future[Reply]


class Primary(RedisBackend):
    def __init__(self, url: str, replicas: int) -> None:
        super().__init__(url, replicas)
        self._tasks = Tasks()
        self._flushing = Job(self._tasks)
        self._queued: list[_Call] = []
        self._sent: list[_Call] = []

    async def close(self) -> None:
        await self._tasks.cancel()
        for call in self._sent + self._queued:
            _answer(call, StoreUnavailable(f"{self.description} is no longer a primary."))
        await super().close()

    async def slots(self) -> list[SlotRange]:
        with problems.store_errors(self.description):
            ranges = await self._redis.execute_command("CLUSTER", "SLOTS")  # type: ignore[no-untyped-call]
        # A node that does not know its own address leaves it out.
        own_host = self._pool.connection_kwargs.get("host", "localhost")
        return [
            SlotRange(first, last, problems.address_of(host.decode() if host else own_host, port))
            for first, last, (host, port, *_), *_ in ranges
        ]

    async def run(self, ops: list[Op], now: int, *, even_if_full: bool) -> list[Any]:
        return await self.send(self._addressed(ops), now, even_if_full=even_if_full)

    def send(self, ops: list[Op], now: int, *, even_if_full: bool) -> asyncio.Future[Reply]:
        """Takes ops whose second item is their one bucket."""
        chosen = script.script_for(ops, even_if_full)
        packed = script.pack(ops, now, self._channel_suffix, self._replicas)
        replicas = self._replicas if ops[0][0] in script.WAITS_FOR_REPLICAS else 0
        call = _Call(chosen.sha, ops[0][1], packed, replicas, asyncio.get_running_loop().create_future())
        self._queued.append(call)
        self._flushing.request(self._flush)
        return call.reply

    async def _flush(self) -> None:
        self._sent, self._queued = self._queued, []
        try:
            with problems.store_errors(self.description):
                if unknown := await self._pipeline(self._sent):
                    for each in script.SCRIPTS.values():
                        await self._redis.script_load(each.text)
                    if await self._pipeline(unknown):
                        raise StoreUnavailable(f"Cannot use {self.description}: it keeps losing its scripts.")
        except StoreError as error:
            for call in self._sent:
                _answer(call, error)
        self._sent = []

    async def _pipeline(self, calls: list[_Call]) -> list[_Call]:
        """Returns the calls whose script the node does not have."""
        pipeline, unknown = self._redis.pipeline(transaction=False), []
        for call in calls:
            # The declared key never exists. So while a slot moves, both of its nodes refuse the script before it
            # starts, and none runs on half of a room's keys.
            pipeline.evalsha(call.sha, 1, call.bucket, call.packed)
        if waits := any(call.replicas for call in calls):
            pipeline.execute_command("WAIT", self._replicas, script.REPLICA_WAIT_MS)
        replies = await pipeline.execute(raise_on_error=False)
        if isinstance(have_it := replies.pop() if waits else 0, Exception):
            raise have_it
        for call, reply in zip(calls, replies, strict=True):
            if isinstance(reply, NoScriptError):
                unknown.append(call)
            elif isinstance(reply, Exception):
                _answer(call, problems.store_error(self.description, reply))
            elif have_it < call.replicas:
                _answer(call, script.too_few_replicas(have_it, call.replicas))
            else:
                _answer(call, script.unpack(reply))
        return unknown


def _answer(call: _Call, outcome: Reply | StoreError) -> None:
    if call.reply.done():
        return
    if isinstance(outcome, StoreError):
        call.reply.set_exception(outcome)
    else:
        call.reply.set_result(outcome)
