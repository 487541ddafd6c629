"""The Redis that a group of Sentinels names as the primary, as a store."""

import asyncio
import re
from collections.abc import Hashable
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from redis.asyncio import Redis
from redis.exceptions import RedisError

from kibitz_server.runtime.tasks import Job, Tasks
from kibitz_server.stores.backend import Listener, Names, Op
from kibitz_server.stores.errors import StoreError, StoreMisconfigured, StoreUnavailable
from kibitz_server.stores.redis import problems
from kibitz_server.stores.redis.backend import RedisBackend

DEFAULT_PORT = 26379
ASK_EVERY_SECONDS = 0.5
"""After a planned failover the old primary takes writes for a while, so no error tells of the change."""
TIMEOUT_SECONDS = 1.0


class _Opinion(NamedTuple):
    epoch: int
    """Each failover raises it."""
    address: str


class SentinelBackend:
    def __init__(self, url: str, replicas: int = 0) -> None:
        problems.check_url(url, "HOST[:PORT][,HOST[:PORT]…]/NAME[/DB]", re.compile(r"/[^/@]+(/\d*)?"))
        self.description = f"Redis through the Sentinels at {problems.without_password(url)}"
        parts = urlsplit(url)
        login, at, addresses = parts.netloc.rpartition("@")
        name, _, database = parts.path[1:].partition("/")
        options = dict(parse_qsl(parts.query))
        own_login = {key: options.pop(f"sentinel_{key}", None) for key in ("username", "password")}
        scheme = parts.scheme.removesuffix("+sentinel")
        self._name, self._replicas = unquote(name), replicas
        self._around_address = f"{scheme}://{login}{at}", f"/{database}?{urlencode(options)}"
        tls = urlencode({key: value for key, value in options.items() if key.startswith("ssl_")})
        self._sentinels = [self._sentinel_at(f"{scheme}://{each}?{tls}", own_login) for each in addresses.split(",")]
        RedisBackend(addresses.partition(",")[0].join(self._around_address))  # Only to check the options.
        self._primary: RedisBackend | None = None
        self._believed = _Opinion(-1, "")
        self._failing = False
        self._listeners: dict[str, Listener] = {}
        self._tasks = Tasks()
        self._asking = Job(self._tasks)

    async def start(self) -> None:
        self._tasks.repeat(ASK_EVERY_SECONDS, lambda: self._asking.run(self._ask))

    async def close(self) -> None:
        await self._tasks.cancel()
        for sentinel in self._sentinels:
            await sentinel.aclose()
        if self._primary:
            await self._primary.close()

    async def warnings(self) -> list[str]:
        return await (await self._found()).warnings()

    def lane(self, name: str) -> Hashable:
        return None

    async def run(self, ops: list[Op], now: int, *, even_if_full: bool) -> list[Any]:
        try:
            results = await (self._primary or await self._found()).run(ops, now, even_if_full=even_if_full)
        except StoreUnavailable:
            self._failing = True
            raise
        self._failing = False
        return results

    async def claim_due(self, limit: int, now: int) -> list[str]:
        return await (await self._found()).claim_due(limit, now)

    async def names(self) -> Names:
        return await (await self._found()).names()

    def listen(self, room: str, listener: Listener) -> None:
        self._listeners[room] = listener
        if self._primary:
            self._primary.listen(room, listener)

    def stop_listening(self, room: str) -> None:
        self._listeners.pop(room, None)
        if self._primary:
            self._primary.stop_listening(room)

    def _sentinel_at(self, url: str, login: dict[str, Any]) -> Redis:
        timeouts: dict[str, Any] = {"socket_timeout": TIMEOUT_SECONDS, "socket_connect_timeout": TIMEOUT_SECONDS}
        try:
            sentinel: Redis = Redis.from_url(
                url, port=DEFAULT_PORT, protocol=2, decode_responses=True, **timeouts, **login
            )
            sentinel.connection_pool.make_connection()  # type: ignore[no-untyped-call]  # It checks the options.
        except (ValueError, TypeError, RedisError) as error:
            raise StoreError(f"Cannot use {self.description}: {error}") from None
        return sentinel

    async def _found(self) -> RedisBackend:
        while self._primary is None:
            await self._asking.run(self._ask)
        return self._primary

    async def _ask(self) -> None:
        answers = await asyncio.gather(*map(self._opinion_of, self._sentinels))
        opinions = [answer for answer in answers if isinstance(answer, _Opinion)]
        if not opinions:
            errors = [answer for answer in answers if isinstance(answer, StoreError)]
            raise next((error for error in errors if isinstance(error, StoreMisconfigured)), errors[0])
        latest = max(opinions)
        # A Sentinel that missed a failover has a lower epoch, but so has a group that was set up afresh.
        if latest.epoch > self._believed.epoch or self._failing:
            moved, self._believed = latest.address != self._believed.address, latest
            if moved:
                await self._move_to(latest.address)

    async def _opinion_of(self, sentinel: Redis) -> _Opinion | StoreError:
        questions = sentinel.pipeline(transaction=False)
        # During a failover the first reply has the new epoch with the old address, and the second the new address.
        for question in ("MASTER", "GET-MASTER-ADDR-BY-NAME"):
            questions.execute_command("SENTINEL", question, self._name)
        try:
            fields, (host, port) = await questions.execute()
        except problems.FAILURES as error:
            return problems.store_error(self.description, error)
        return _Opinion(int(fields[fields.index("config-epoch") + 1]), problems.address_of(host, port))

    async def _move_to(self, address: str) -> None:
        old, new = self._primary, RedisBackend(address.join(self._around_address), self._replicas)
        self._primary = new
        await new.start()
        for room, listener in self._listeners.items():
            new.listen(room, listener)
        if old:
            await old.close()
