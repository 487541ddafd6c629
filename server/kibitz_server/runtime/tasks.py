"""Background work that belongs to something, and ends with it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from kibitz_server.runtime.errors import LoggedElsewhere

log = logging.getLogger("kibitz")

BEAT_SECONDS = 0.1


class Tasks:
    def __init__(self) -> None:
        self._running: dict[asyncio.Task[Any], None] = {}

    def __len__(self) -> int:
        return len(self._running)

    def spawn(self, work: Coroutine[Any, Any, Any]) -> "asyncio.Task[Any]":
        task = asyncio.create_task(work)
        self._running[task] = None
        task.add_done_callback(self._finished)
        return task

    async def cancel(self) -> None:
        while self._running:
            for task in self._running:
                task.cancel()
            # A cancellation can be swallowed, as by `wait_for` inside redis-py on Python 3.11. So it is repeated.
            await asyncio.wait(self._running, timeout=BEAT_SECONDS)

    def _finished(self, task: "asyncio.Task[Any]") -> None:
        del self._running[task]
        error = None if task.cancelled() else task.exception()
        if error is not None and not isinstance(error, LoggedElsewhere):
            log.error("A background task failed", exc_info=error)


async def _nothing() -> None:
    pass


class Job:
    """Work that runs one at a time. All who ask during a run share the next one."""

    __slots__ = ("_latest", "_tasks", "_waiting", "_work")

    def __init__(self, tasks: Tasks, work: Callable[[], Awaitable[None]]) -> None:
        self._tasks = tasks
        self._work = work
        self._latest: asyncio.Task[None] | None = None
        self._waiting = False

    def request(self) -> "asyncio.Task[None]":
        if self._latest is None or not self._waiting:
            self._waiting = True
            self._latest = self._tasks.spawn(self._run(self._latest))
        return self._latest

    async def run(self) -> None:
        """Waits for a run that begins after this call."""
        await asyncio.shield(self.request())

    def close(self) -> None:
        """Later runs do nothing. This lets go of the work's owner, which refers back here."""
        self._work = _nothing

    async def _run(self, previous: "asyncio.Task[None] | None") -> None:
        if previous is not None:
            await asyncio.wait([previous])
        del previous
        self._waiting = False
        try:
            await self._work()
        finally:
            if not self._waiting:
                self._latest = None


def _ignore() -> None:
    pass


class Timer:
    """Calls back once. It can be set again, and is cheap while it is not set."""

    __slots__ = ("_callback", "_handle", "is_set")

    def __init__(self, callback: Callable[[], object]) -> None:
        self._callback = callback
        self._handle: asyncio.TimerHandle | None = None
        self.is_set = False

    def set(self, seconds: float) -> None:
        if self._handle is not None:
            self._handle.cancel()
        self._handle, self.is_set = asyncio.get_running_loop().call_later(max(0.0, seconds), self._fire), True

    def set_roughly(self, seconds: float, beat: float = BEAT_SECONDS) -> None:
        """Rounds up to a beat that all timers share, so that they take one wake-up, and one round trip."""
        seconds = max(0.0, seconds)
        self.set(seconds + -(asyncio.get_running_loop().time() + seconds) % beat)

    def cancel(self) -> None:
        if self._handle is not None:
            self._handle.cancel()
            self._handle, self.is_set = None, False

    def close(self) -> None:
        """Like `Job.close`."""
        self.cancel()
        self._callback = _ignore

    def _fire(self) -> None:
        self._handle, self.is_set = None, False
        self._callback()
