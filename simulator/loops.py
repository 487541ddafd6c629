"""An event loop for each simulated process, all on one virtual clock.

Virtual-time loops from PyPI run everything as one process. Here one server must stop dead, or freeze, while others run.
"""

import asyncio
import heapq
from collections.abc import Callable, Coroutine
from contextvars import Context, copy_context
from itertools import count
from typing import Any

STEP_SECONDS = 1e-6
"""Every callback takes this long, so that a task which only yields cannot stop the clock."""


class Handle:
    __slots__ = ("arguments", "callback", "context", "loop")

    def __init__(self, loop: "Loop", callback: Callable[..., object], arguments: Any, context: Context) -> None:
        self.loop, self.arguments, self.context = loop, arguments, context
        self.callback: Callable[..., object] | None = callback

    def cancel(self) -> None:
        self.callback = self.arguments = None


class Scheduler:
    """Runs the callbacks of all loops, in the order of their times."""

    def __init__(self, on_error: Callable[[str], None]) -> None:
        self.now = 0.0
        self.on_error = on_error
        self._queue: list[tuple[float, int, Handle]] = []
        self._numbers = count()

    def add(self, when: float, handle: Handle) -> None:
        heapq.heappush(self._queue, (max(when, self.now), next(self._numbers), handle))

    def forget_the_dead(self) -> None:
        """A dead process has no memory, so its timers must not keep anything in this one."""
        for _, _, handle in self._queue:
            if not (handle.loop.alive or handle.loop.tasks):
                handle.cancel()

    def run_until(self, is_over: Callable[[], object]) -> None:
        try:
            while self._queue and not is_over():
                when, _, handle = heapq.heappop(self._queue)
                if handle.callback is not None:
                    self.now = max(when, self.now) + STEP_SECONDS
                    handle.loop.run(handle)
        finally:
            asyncio._set_running_loop(None)


class Loop:
    """The part of asyncio's event loop that tasks, futures and timers use."""

    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self.tasks: dict[asyncio.Task[Any], None] = {}
        self.alive = True
        self._held: list[Handle] | None = None
        self._trap: tuple[int, Callable[[], None]] | None = None

    @property
    def paused(self) -> bool:
        return self._held is not None

    def pause(self) -> None:
        self._held = self._held or []

    def resume(self) -> None:
        held, self._held = self._held or [], None
        for handle in held:
            self._scheduler.add(self._scheduler.now, handle)

    def after_steps(self, steps: int, spring: Callable[[], None]) -> None:
        """Calls back between two of this loop's callbacks, so with its tasks at whichever awaits they have reached."""
        self._trap = steps, spring

    def kill(self) -> None:
        """The tasks are cancelled only to free them. Whatever links this loop to others must check `alive`."""
        self.alive, self._trap = False, None
        self.resume()
        self._reap()

    def run(self, handle: Handle) -> None:
        if self._held is not None:
            self._held.append(handle)
            return
        if handle.callback is None or not (self.alive or self.tasks):
            return
        asyncio._set_running_loop(self)  # type: ignore[arg-type]
        try:
            handle.context.run(handle.callback, *handle.arguments)
        except Exception as error:
            self.call_exception_handler({"message": "A callback raised", "exception": error})
        if self._trap is not None:
            steps, spring = self._trap
            self._trap = (steps - 1, spring) if steps else None
            if not steps:
                spring()

    def time(self) -> float:
        return self._scheduler.now

    def call_at(
        self, when: float, callback: Callable[..., object], *arguments: Any, context: Context | None = None
    ) -> Handle:
        handle = Handle(self, callback, arguments, copy_context() if context is None else context)
        self._scheduler.add(when, handle)
        return handle

    def call_later(
        self, delay: float, callback: Callable[..., object], *arguments: Any, context: Context | None = None
    ) -> Handle:
        return self.call_at(self._scheduler.now + delay, callback, *arguments, context=context)

    def call_soon(self, callback: Callable[..., object], *arguments: Any, context: Context | None = None) -> Handle:
        return self.call_at(self._scheduler.now, callback, *arguments, context=context)

    def create_future(self) -> asyncio.Future[Any]:
        return asyncio.Future(loop=self)  # type: ignore[arg-type]

    def create_task(self, work: Coroutine[Any, Any, Any], **options: Any) -> asyncio.Task[Any]:
        task = asyncio.Task(work, loop=self, **options)  # type: ignore[arg-type]
        self.tasks[task] = None
        task.add_done_callback(self._finished)
        return task

    def get_debug(self) -> bool:
        return False

    def call_exception_handler(self, details: dict[str, Any]) -> None:
        if self.alive:
            self._scheduler.on_error(f"{details['message']}: {details.get('exception')!r}")

    def _finished(self, task: asyncio.Task[Any]) -> None:
        # Later, so that the task's other callbacks still run on a dead loop.
        self.call_soon(self.tasks.pop, task)

    def _reap(self) -> None:
        for task in self.tasks:
            task.cancel()
        self.call_soon(self._reap)
