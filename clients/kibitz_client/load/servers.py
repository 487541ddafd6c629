"""HTTP requests to whichever of the addresses answers."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextlib import AsyncExitStack
from typing import Self, TypeVar

from kibitz_client.client import Client
from kibitz_client.errors import KibitzError, Refused, Unreachable
from kibitz_client.load.samples import now
from kibitz_client.load.scenario import Scenario

T = TypeVar("T")
AT_ONCE = 8
RETRY_S = 0.1


async def each(items: Iterable[T], work: Callable[[T], Awaitable[object]]) -> None:
    """Works through the items a few at a time, and stops at the first failure."""
    queue = iter(items)

    async def take_turns() -> None:
        for item in queue:
            await work(item)

    try:
        async with asyncio.TaskGroup() as tasks:
            for _ in range(AT_ONCE):
                tasks.create_task(take_turns())
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None


class Servers:
    def __init__(self, scenario: Scenario) -> None:
        self.clients = [Client(url, headers=scenario.headers, timeout=scenario.timeout) for url in scenario.url]
        self.gone: KibitzError | None = None
        self._patience = scenario.settle
        self._preferred = 0
        self._stack = AsyncExitStack()

    async def __aenter__(self) -> Self:
        for client in self.clients:
            await self._stack.enter_async_context(client)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._stack.aclose()

    async def ask(self, request: Callable[[Client], Awaitable[T]]) -> T:
        """Rides out an outage. After one that outlasts `settle`, every request fails at once."""
        give_up = now() + self._patience
        while not self.gone:
            index = self._preferred
            try:
                return await request(self.clients[index])
            except (Unreachable, Refused) as error:
                if isinstance(error, Refused) and error.code != "unavailable":
                    raise
                self._preferred = (index + 1) % len(self.clients)
                if now() > give_up:
                    self.gone = error
            await asyncio.sleep(RETRY_S)
        raise self.gone
