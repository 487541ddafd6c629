"""One Redis as a store, for any number of processes."""

from collections.abc import Hashable
from contextlib import suppress
from typing import Any

from redis.asyncio import BlockingConnectionPool, Redis
from redis.exceptions import OutOfMemoryError, RedisError, ResponseError

from kibitz_server.stores.backend import Listener, Names, Op
from kibitz_server.stores.errors import StoreError, StoreMisconfigured
from kibitz_server.stores.redis import problems, script
from kibitz_server.stores.redis.calls import ScriptCalls
from kibitz_server.stores.redis.hints import Hints

TIMEOUT_SECONDS = 2.0
SAFE_SETTINGS = {
    "appendonly": ("yes", "a restart of Redis loses every game since its last dump"),
    "appendfsync": ("always", "a crash of Redis can lose the last acknowledged moves"),
    "maxmemory-policy": ("noeviction", "a full Redis deletes parts of rooms"),
}


class RedisBackend:
    def __init__(self, url: str, replicas: int = 0) -> None:
        problems.check_url(url)
        self.description = f"Redis at {problems.without_password(url)}"
        try:
            # A client made from a pool never retries, so only `Lane` decides what is sent twice.
            self._pool = BlockingConnectionPool.from_url(
                url,
                max_connections=16,
                timeout=TIMEOUT_SECONDS,
                socket_timeout=TIMEOUT_SECONDS,
                socket_connect_timeout=TIMEOUT_SECONDS,
                protocol=2,
            )
            self._pool.make_connection()  # type: ignore[no-untyped-call]  # Connects nothing, but checks the options.
        except (ValueError, TypeError, RedisError) as error:
            raise StoreError(f"Cannot use {self.description}: {error}") from None
        self._redis = Redis.from_pool(self._pool)
        self._calls = ScriptCalls(self._pool.make_connection, TIMEOUT_SECONDS)
        self._replicas = replicas
        # All the databases of a Redis share its channels.
        database = int(self._pool.connection_kwargs.get("db", 0))
        self._channel_suffix = f":db{database}" if database else ""
        self._hints = Hints(self._pool.make_connection, self._channel_suffix, self.description)
        self._known_alone = self._may_have_moved = False

    async def start(self) -> None:
        self._hints.start()

    async def close(self) -> None:
        await self._hints.close()
        await self._calls.close()
        await self._redis.aclose()

    async def warnings(self) -> list[str]:
        return [*await self._risky_settings(), *await self._missing_replicas()]

    async def _missing_replicas(self) -> list[str]:
        with problems.store_errors(self.description), suppress(ResponseError):
            if (found := (await self._redis.info("replication")).get("connected_slaves", 0)) < self._replicas:
                return [f"wait_for_replicas is {self._replicas} and Redis has {found}, so no move is acknowledged."]
        return []

    async def _risky_settings(self) -> list[str]:
        with problems.store_errors(self.description):
            try:
                settings = await self._redis.config_get(*SAFE_SETTINGS)
            except ResponseError:
                return []  # Hosted services often forbid CONFIG.
        return [
            f"Redis has {name} {settings[name]}, so {risk}. Set {name} {safe}."
            for name, (safe, risk) in SAFE_SETTINGS.items()
            # No key of Kibitz's expires, so a volatile policy evicts none.
            if not str(settings.get(name, safe)).startswith((safe, "volatile-"))
        ]

    def lane(self, name: str) -> Hashable:
        return None

    async def run(self, ops: list[Op], now: int, *, even_if_full: bool) -> list[Any]:
        return await self._evaluate(self._addressed(ops), now, even_if_full)

    async def claim_due(self, limit: int, now: int) -> list[str]:
        each = max(1, limit // len(script.BUCKETS))
        claimed = await self._evaluate([("claim_due", bucket, "", each) for bucket in script.BUCKETS], now, True)
        return [room for rooms in claimed for room in rooms]

    async def names(self) -> Names:
        names = Names(set(), set())
        with problems.store_errors(self.description):
            async for key in self._redis.scan_iter("kibitz:*", count=1_000, _type="hash"):
                kind, _, name = key.decode()[len(script.BUCKETS[0]) :].partition(":")
                if kind == "table":
                    names.tables.add(name)
                elif kind == "room" and ":" not in name:
                    names.rooms.add(name)
        return names

    def listen(self, room: str, listener: Listener) -> None:
        self._hints.listen(room, listener)

    def stop_listening(self, room: str) -> None:
        self._hints.stop_listening(room)

    def _addressed(self, ops: list[Op]) -> list[Op]:
        """As the scripts take them. The last item, which only a hint needs, is whether this process listens for it."""
        subscribed = self._hints.subscribed
        return [(op[0], script.bucket_of(op[1]), *op[1:], int(op[1] in subscribed)) for op in ops]

    async def _evaluate(self, ops: list[Op], now: int, even_if_full: bool) -> list[Any]:
        chosen = script.script_for(ops, even_if_full)
        packed = script.pack(ops, now, self._channel_suffix, self._replicas)
        try:
            if not self._known_alone:
                await self._refuse_a_cluster()
            reply = await self._calls.call(
                chosen, packed, self._replicas if ops[0][0] in script.WAITS_FOR_REPLICAS else 0
            )
        except problems.FAILURES as error:
            # Hints notice silence by themselves, and a Redis that is only slow must not get every subscription again.
            self._may_have_moved |= not isinstance(error, TimeoutError | OutOfMemoryError)
            raise problems.store_error(self.description, error) from None
        if self._may_have_moved:
            # Only now does the address surely lead to the primary. An old one would keep the hints' connection open.
            self._may_have_moved = False
            self._hints.reconnect()
        return script.unpack(reply)

    async def _refuse_a_cluster(self) -> None:
        """A node of one would serve its own share of the rooms, and fail on the others."""
        with suppress(ResponseError):  # An ACL may forbid INFO.
            if (await self._redis.info("cluster")).get("cluster_enabled"):
                raise StoreMisconfigured(f"{self.description} is part of a cluster. Use a redis+cluster:// URL.")
        self._known_alone = True
