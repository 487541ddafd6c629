"""Groups ops into round trips."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Any

from kibitz_server.runtime.clock import Clock
from kibitz_server.runtime.tasks import Tasks
from kibitz_server.stores.backend import Op
from kibitz_server.stores.errors import NotReplicated, StoreError, StoreFull, StoreUnavailable

log = logging.getLogger("kibitz")

ENOUGH_OPS, WINDOW_SECONDS = 5, 0.006
"""A batch waits for that many ops, for at most that long. The wait is shorter after a batch of two or three, and there
is none after a batch of one."""
RETRY_SECONDS = (0.0, 0.1, 0.4, 1.0)
GIVE_UP_SECONDS = 3.0
MOST_OPS = 256

Done = Callable[[Any], None]
"""Takes an op's result, or the `StoreError` that took its place."""


class Lane:
    """Keeps one batch in flight, so ops arrive in order. Every op must be safe to run twice."""

    def __init__(self, tasks: Tasks, clock: Clock, send: Callable[[list[Op]], Awaitable[list[Any]]]) -> None:
        self._tasks, self._clock = tasks, clock
        self._send = send
        self._queue: list[tuple[Op, Done]] = []
        self._draining = False
        self._addresses: set[str] = set()
        """Whose moves have been queued since the last batch left."""
        self._busy_address: str | None = None
        """The one whose moves made up all of the last batch."""
        self._gathered: asyncio.Future[None] | None = None
        """What ends the wait for more ops."""

    def add(self, op: Op, done: Done, address: str | None = None) -> None:
        self._queue.append((op, done))
        if address is not None:
            self._addresses.add(address)
        if not self._draining:
            self._draining = True
            self._tasks.spawn(self._drain())
        elif self._gathered is not None and self._has_enough():
            _end(self._gathered)

    async def _drain(self) -> None:
        try:
            while self._queue:
                began, size = self._clock.monotonic(), len(self._queue)
                self._busy_address = self._addresses.pop() if len(self._addresses) == 1 else None
                self._addresses.clear()
                await self._run_batch()
                # A round trip costs as much as two moves. So once ops come together, wait for enough to share the next.
                if size > 1 and not self._has_enough():
                    await self._gather(began + WINDOW_SECONDS * min(1, (size - 1) / 3) - self._clock.monotonic())
        finally:
            self._draining = False

    def _has_enough(self) -> bool:
        """One busy address must not make all others wait, so a move from any other is enough."""
        busy = self._busy_address
        return len(self._queue) >= ENOUGH_OPS or (busy is not None and not self._addresses <= {busy})

    async def _gather(self, seconds: float) -> None:
        loop = asyncio.get_running_loop()
        gathered = self._gathered = loop.create_future()
        timer = loop.call_later(max(0.0, seconds), _end, gathered)
        try:
            await gathered
        finally:
            self._gathered = None
            timer.cancel()

    async def _run_batch(self) -> None:
        batch, self._queue = self._queue[:MOST_OPS], self._queue[MOST_OPS:]
        try:
            results = await self._send_until_answered([op for op, _ in batch])
        except StoreError as error:
            if not isinstance(error, StoreFull):
                # Later moves must not overtake those whose fate is unknown.
                batch, self._queue = batch + self._queue, []
            results = [error] * len(batch)
        except Exception:
            log.exception("A batch of store ops failed")
            batch, self._queue = batch + self._queue, []
            results = [StoreUnavailable("The store failed.")] * len(batch)
        for (_, done), result in zip(batch, results, strict=True):
            try:
                done(result)
            except Exception:
                # One room's fault must not cost the others their answers.
                log.exception("The answer to a store op could not be used")

    async def _send_until_answered(self, ops: list[Op]) -> list[Any]:
        give_up = self._clock.monotonic() + GIVE_UP_SECONDS
        try:
            return await self._send(ops)
        except NotReplicated:
            raise  # The primary has the batch, so to send it again would only store it twice.
        except StoreUnavailable as error:
            unknown = error
        for pause in RETRY_SECONDS:
            if self._clock.monotonic() > give_up:
                break
            await asyncio.sleep(pause)
            try:
                return await self._send(ops)
            except NotReplicated:
                raise
            except (StoreUnavailable, StoreFull):
                continue  # Even a full store may have taken the first try.
        raise unknown


def _end(wait: "asyncio.Future[None]") -> None:
    if not wait.done():
        wait.set_result(None)
