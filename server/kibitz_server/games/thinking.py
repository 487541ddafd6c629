"""Runs bots on threads of their own, so that one which thinks long, or for ever, holds up no room."""

import asyncio
import threading
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from math import inf
from typing import Any

from kibitz_server.games.watchdog import OutOfTime, Watchdog, in_stretches

THREADS_PER_GAME = 4
"""Python runs one thread at a time, so more would only take turns away from the rooms."""
MOST_STUCK = 64
"""A thread that cannot be interrupted is replaced, unless its game has this many already."""
LATE_SECONDS = 1.0


@dataclass(slots=True)
class Thought:
    work: Callable[[], Awaitable[bytes | None]]
    most_seconds: float
    cpu_seconds: float = 0.0
    """What it has used so far."""


class Thinkers:
    """Each game has its own threads, which start when they are first needed."""

    def __init__(self) -> None:
        self._by_game: dict[str, list[_Thinker]] = defaultdict(list)

    async def think(self, game: str, thought: Thought) -> bytes | None:
        """Raises what the work does, or `TimeoutError`."""
        pool = self._by_game[game]
        usable = [thinker for thinker in pool if not thinker.is_stuck][:THREADS_PER_GAME]
        has_space = len(usable) < THREADS_PER_GAME and len(pool) < THREADS_PER_GAME + MOST_STUCK
        if has_space and all(thinker.thoughts for thinker in usable):
            usable.append(_Thinker(thought.most_seconds))
            pool.append(usable[-1])
        if not usable:
            raise TimeoutError
        return await min(usable, key=lambda each: (each.computing is not None, each.thoughts)).think(thought)

    def stop(self) -> None:
        for pool in self._by_game.values():
            for thinker in pool:
                thinker.stop()
        self._by_game.clear()


class _Thinker:
    """A thread with an event loop, on which any number of bots can wait for something at once."""

    def __init__(self, most_seconds: float) -> None:
        self.thoughts = 0
        self.computing: Thought | None = None
        self._ends_at: list[float] = []
        """Of each thought that has begun. Only the thread changes this, and `computing`."""
        self._loop, self._watchdog, self._stopped = asyncio.new_event_loop(), Watchdog(), asyncio.Event()
        threading.Thread(target=self._run, args=(most_seconds,), name="kibitz-bots", daemon=True).start()

    @property
    def is_stuck(self) -> bool:
        """A thought is long past its time, as one is that waits inside a call to C."""
        return min(self._ends_at.copy(), default=inf) + LATE_SECONDS < time.monotonic()

    async def think(self, thought: Thought) -> bytes | None:
        """The thought that a thread is stuck in is waited for, or its bot would go on to block another thread."""
        self.thoughts += 1
        outcome = asyncio.wrap_future(asyncio.run_coroutine_threadsafe(self._bounded(thought), self._loop))
        try:
            while not outcome.done():
                if self.is_stuck and self.computing is not thought:
                    raise TimeoutError
                await asyncio.wait([outcome], timeout=LATE_SECONDS)
            return outcome.result()
        finally:
            outcome.cancel()
            self.thoughts -= 1

    def stop(self) -> None:
        self._loop.call_soon_threadsafe(self._stopped.set)

    def _run(self, most_seconds: float) -> None:
        watching = self._watchdog.watching(most_seconds, counts_other_threads=True)
        with watching, asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._stopped.wait())

    async def _bounded(self, thought: Thought) -> bytes | None:
        ends_at = time.monotonic() + thought.most_seconds

        def stretch(resume: Callable[[], Any]) -> Any:
            self.computing, began = thought, time.thread_time()
            try:
                return self._watchdog.run(resume, max(0.0, ends_at - time.monotonic()))
            finally:
                self.computing = None
                thought.cpu_seconds += time.thread_time() - began

        self._ends_at.append(ends_at)
        try:
            async with asyncio.timeout(thought.most_seconds):
                action: bytes | None = await in_stretches(thought.work().__await__(), stretch)
        except (OutOfTime, SystemExit, KeyboardInterrupt) as error:  # The last two would end the thread's loop.
            failure = TimeoutError() if isinstance(error, OutOfTime) else RuntimeError("The bot tried to exit.")
            raise failure.with_traceback(error.__traceback__) from None
        finally:
            self._ends_at.remove(ends_at)
        return action
