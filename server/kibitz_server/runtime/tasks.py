"""Background work: tasks that end with the server, jobs that run one at a time, and timers."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from math import inf
from typing import Any

from kibitz_server.runtime.clock import Clock
from kibitz_server.runtime.errors import LoggedElsewhere

log = logging.getLogger("kibitz")

CANCEL_AGAIN_SECONDS = 0.1

Work = Callable[[], Awaitable[object]]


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

    def repeat(self, seconds: float, chore: Work) -> None:
        """Runs a chore now, and again that long after each run has ended, even if it failed."""

        async def keep_repeating() -> None:
            while True:
                try:
                    await chore()
                except LoggedElsewhere:
                    pass
                except Exception:
                    log.exception("A chore failed")
                await asyncio.sleep(seconds)

        self.spawn(keep_repeating())

    async def cancel(self) -> None:
        while self._running:
            for task in self._running:
                task.cancel()
            # A cancellation can be swallowed, as by `wait_for` inside redis-py on Python 3.11. So it is repeated.
            await asyncio.wait(self._running, timeout=CANCEL_AGAIN_SECONDS)

    def _finished(self, task: "asyncio.Task[Any]") -> None:
        del self._running[task]
        error = None if task.cancelled() else task.exception()
        if error is not None and not isinstance(error, LoggedElsewhere):
            log.error("A background task failed", exc_info=error)


class Job:
    """Work that runs one at a time. All who ask during a run share the next one.

    It holds the work only while a run is pending. So an owner that passes its own method is in no reference cycle, and
    is freed without waiting for the garbage collector.
    """

    __slots__ = ("_latest", "_tasks", "_waiting")

    def __init__(self, tasks: Tasks) -> None:
        self._tasks = tasks
        self._latest: asyncio.Task[None] | None = None
        self._waiting = False

    def request(self, work: Work) -> "asyncio.Task[None]":
        if self._latest is None or not self._waiting:
            self._waiting = True
            self._latest = self._tasks.spawn(self._run(work, self._latest))
        return self._latest

    async def run(self, work: Work) -> None:
        """Waits for a run that begins after this call."""
        await asyncio.shield(self.request(work))

    async def _run(self, work: Work, previous: "asyncio.Task[None] | None") -> None:
        if previous is not None:
            await asyncio.wait([previous])
        del previous
        self._waiting = False
        try:
            await work()
        finally:
            if not self._waiting:
                self._latest = None


class Timer:
    """Calls back once, and can be set again. Like a `Job`, it holds the callback only while it is set."""

    __slots__ = ("_handle", "is_set")

    def __init__(self) -> None:
        self._handle: asyncio.TimerHandle | None = None
        self.is_set = False

    def set(self, seconds: float, callback: Callable[[], object]) -> None:
        self.cancel()
        self._handle = asyncio.get_running_loop().call_later(max(0.0, seconds), self._fire, callback)
        self.is_set = True

    def cancel(self) -> None:
        if self._handle is not None:
            self._handle.cancel()
            self._handle, self.is_set = None, False

    def _fire(self, callback: Callable[[], object]) -> None:
        self._handle, self.is_set = None, False
        callback()


class Throttle:
    """A `Job` whose runs begin at least some time apart. The first after a quiet time begins at once."""

    __slots__ = ("_began", "_is_stopped", "_job", "_now", "_timer")

    def __init__(self, tasks: Tasks, clock: Clock) -> None:
        self._job, self._timer, self._now = Job(tasks), Timer(), clock.monotonic
        self._began, self._is_stopped = -inf, False

    def request(self, work: Work, seconds_apart: float) -> None:
        if not self._timer.is_set and not self._is_stopped:
            self._timer.set(self._began + seconds_apart - self._now(), lambda: self.run_now(work))

    def run_now(self, work: Work) -> None:
        self._timer.cancel()
        if not self._is_stopped:
            self._began = self._now()
            self._job.request(work)

    def stop(self) -> None:
        self._is_stopped = True
        self._timer.cancel()
