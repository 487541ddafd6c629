"""Runs bots on threads of their own, so that one which thinks long, or for ever, holds up no room."""

import asyncio
import threading
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from kibitz_server.games.watchdog import OutOfTime, Watchdog, in_stretches

THREADS_PER_GAME = 4
"""Python runs one thread at a time, so more would only take turns away from the rooms."""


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
        if len(pool) < THREADS_PER_GAME and all(thinker.thoughts for thinker in pool):
            pool.append(_Thinker(thought.most_seconds))
        thinker = min(pool, key=lambda each: (each.is_computing, each.thoughts))
        return await thinker.think(thought)

    def stop(self) -> None:
        for pool in self._by_game.values():
            for thinker in pool:
                thinker.stop()
        self._by_game.clear()


class _Thinker:
    """A thread with an event loop, on which any number of bots can wait for something at once."""

    def __init__(self, most_seconds: float) -> None:
        self.thoughts, self.is_computing = 0, False
        self._loop, self._watchdog, self._stopped = asyncio.new_event_loop(), Watchdog(), asyncio.Event()
        threading.Thread(target=self._run, args=(most_seconds,), name="kibitz-bots", daemon=True).start()

    async def think(self, thought: Thought) -> bytes | None:
        self.thoughts += 1
        try:
            return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(self._bounded(thought), self._loop))
        finally:
            self.thoughts -= 1

    def stop(self) -> None:
        self._loop.call_soon_threadsafe(self._stopped.set)

    def _run(self, most_seconds: float) -> None:
        with self._watchdog.watching(most_seconds), asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._stopped.wait())

    async def _bounded(self, thought: Thought) -> bytes | None:
        ends_at = time.monotonic() + thought.most_seconds

        def stretch(resume: Callable[[], Any]) -> Any:
            self.is_computing, began = True, time.thread_time()
            try:
                return self._watchdog.run(resume, max(0.0, ends_at - time.monotonic()))
            finally:
                self.is_computing = False
                thought.cpu_seconds += time.thread_time() - began

        try:
            async with asyncio.timeout(thought.most_seconds):
                action: bytes | None = await in_stretches(thought.work().__await__(), stretch)
        except (OutOfTime, SystemExit) as error:
            failure = TimeoutError() if isinstance(error, OutOfTime) else RuntimeError("The bot called `exit`.")
            raise failure.with_traceback(error.__traceback__) from None
        return action
