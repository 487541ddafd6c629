"""A Redis Cluster as a store. Each bucket of keys lives on one primary, and has lanes of its own."""

import asyncio
from collections.abc import Hashable
from contextlib import suppress
from itertools import chain
from typing import Any
from urllib.parse import urlsplit

from redis.crc import key_slot

from kibitz_server.runtime.tasks import Job, Tasks
from kibitz_server.stores.backend import Listener, Names, Op
from kibitz_server.stores.errors import StoreError, StoreMisconfigured, StoreUnavailable
from kibitz_server.stores.redis import problems, script
from kibitz_server.stores.redis.primary import Primary, SlotRange

REMAP_SECONDS = 0.05
"""The least time between two questions about who has which slot."""
SLOTS = {bucket: key_slot(bucket.encode()) for bucket in script.BUCKETS}


class ClusterBackend:
    def __init__(self, url: str, replicas: int = 0) -> None:
        problems.check_url(url)
        self.description = f"the Redis Cluster at {problems.without_password(url)}"
        self._url, self._replicas = urlsplit(url), replicas
        self._seeds = [self._node_at(address) for address in self._url.netloc.rpartition("@")[2].split(",")]
        self._primaries: dict[str, Primary] = {}
        self._homes: dict[str, Primary] = {}
        self._listeners: dict[str, Listener] = {}
        self._tasks = Tasks()
        self._remapping = Job(self._tasks)
        self._remap_at = 0.0

    async def start(self) -> None:
        """The first op finds the primaries."""

    async def close(self) -> None:
        await self._tasks.cancel()
        for node in [*self._seeds, *self._primaries.values()]:
            await node.close()

    async def warnings(self) -> list[str]:
        await self._remapping.run(self._remap)
        found = await asyncio.gather(*(primary.warnings() for primary in self._primaries.values()))
        return list(dict.fromkeys(chain(*found)))

    def lane(self, name: str) -> Hashable:
        # Not the node: a room would change lanes when its slot moves, and a later move could overtake an earlier one.
        return script.bucket_of(name)

    async def run(self, ops: list[Op], now: int, *, even_if_full: bool) -> list[Any]:
        if not self._homes:
            await self._remapping.run(self._remap)
        try:
            return await self._homes[script.bucket_of(ops[0][1])].run(ops, now, even_if_full=even_if_full)
        except StoreUnavailable:
            self._remapping.request(self._remap)
            raise

    async def claim_due(self, limit: int, now: int) -> list[str]:
        """Leaves out the buckets that cannot be reached, so that a dead node holds up only its own rooms."""
        if not self._homes:
            await self._remapping.run(self._remap)
        each = max(1, limit // len(self._homes))
        sent = [
            home.send([("claim_due", bucket, "", each)], now, even_if_full=True) for bucket, home in self._homes.items()
        ]
        rooms: list[str] = []
        for reply in await asyncio.gather(*sent, return_exceptions=True):
            if isinstance(reply, BaseException):
                self._remapping.request(self._remap)
            else:
                rooms += reply[0]
        return rooms

    async def names(self) -> Names:
        await self._remapping.run(self._remap)
        homes = self._homes
        found = await asyncio.gather(*(primary.names() for primary in self._primaries.values()))
        await self._remapping.run(self._remap)
        if self._homes != homes:
            raise StoreUnavailable(f"Slots moved in {self.description} while its keys were listed. Try again.")
        return Names(set().union(*(part.rooms for part in found)), set().union(*(part.tables for part in found)))

    def listen(self, room: str, listener: Listener) -> None:
        self._listeners[room] = listener
        if home := self._homes.get(script.bucket_of(room)):
            home.listen(room, listener)

    def stop_listening(self, room: str) -> None:
        self._listeners.pop(room, None)
        if home := self._homes.get(script.bucket_of(room)):
            home.stop_listening(room)

    def _node_at(self, address: str) -> Primary:
        login, at, _ = self._url.netloc.rpartition("@")
        scheme = self._url.scheme.removesuffix("+cluster")
        return Primary(self._url._replace(scheme=scheme, netloc=login + at + address).geturl(), self._replicas)

    async def _remap(self) -> None:
        loop = asyncio.get_running_loop()
        await asyncio.sleep(self._remap_at - loop.time())
        self._remap_at = loop.time() + REMAP_SECONDS
        addresses = await self._ask_for_addresses()
        for address in set(addresses.values()) - self._primaries.keys():
            self._primaries[address] = self._node_at(address)
            await self._primaries[address].start()
        before, self._homes = self._homes, {bucket: self._primaries[address] for bucket, address in addresses.items()}
        if before != self._homes:
            self._move_listeners(before)
        for address in self._primaries.keys() - set(addresses.values()):
            await self._primaries.pop(address).close()

    def _move_listeners(self, before: dict[str, Primary]) -> None:
        for room, listener in self._listeners.items():
            bucket = script.bucket_of(room)
            if before.get(bucket) is not self._homes[bucket]:
                if bucket in before:
                    before[bucket].stop_listening(room)
                self._homes[bucket].listen(room, listener)

    async def _ask_for_addresses(self) -> dict[str, str]:
        """The primary of each bucket, as the quickest node has it."""
        asked = [self._tasks.spawn(node.slots()) for node in [*self._seeds, *self._primaries.values()]]
        failure: StoreError | None = None
        try:
            for answer in asyncio.as_completed(asked):
                try:
                    ranges = await answer
                except StoreError as error:
                    failure = failure if isinstance(failure, StoreMisconfigured) else error
                    continue
                with suppress(LookupError):
                    return {bucket: _address_of(slot, ranges) for bucket, slot in SLOTS.items()}
        finally:
            for task in asked:
                task.cancel()
        raise failure or StoreUnavailable(f"Cannot use {self.description}: some of its slots have no node.")


def _address_of(slot: int, ranges: list[SlotRange]) -> str:
    for first, last, address in ranges:
        if first <= slot <= last:
            return address
    raise LookupError(slot)
