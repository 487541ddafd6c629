"""What all parts of one run share: the clock, chance, the record of events, and the first check that failed."""

import asyncio
import traceback
from collections import Counter, deque
from collections.abc import Coroutine
from hashlib import blake2b
from random import Random
from typing import Any

from simulator.loops import Loop, Scheduler

EPOCH_SECONDS = 1_800_000_000
"""The wall clock at the start of every run. It is morning in UTC, so no daily puzzle ends by itself."""
EVENTS_KEPT = 20_000


class World:
    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.scheduler = Scheduler(self.fail)
        self.loop = Loop(self.scheduler)
        """Runs everything but the servers. It never dies."""
        self.events: deque[tuple[float, str]] = deque(maxlen=EVENTS_KEPT)
        self.digest = blake2b(digest_size=8)
        self.faults: Counter[str] = Counter()
        self.last_fault_at: dict[str, float] = {}
        self.failure: str | None = None
        self.skipped_seconds = 0
        """Time that went by on every clock with no timer firing, as if all machines had slept."""

    @property
    def now(self) -> float:
        return self.scheduler.now

    def wall(self) -> float:
        return EPOCH_SECONDS + self.now + self.skipped_seconds

    def note(self, event: str) -> None:
        if self.failure is None:
            self.events.append((self.now, event))
            self.digest.update(f"{self.now} {event}".encode())

    def count_fault(self, kind: str, where: str) -> None:
        """Call this when a fault takes effect, and not when it is only planned."""
        self.faults[kind] += 1
        self.last_fault_at[kind] = self.now
        self.note(f"FAULT {kind}: {where}")

    def fail(self, failure: str) -> None:
        self.failure = self.failure or failure

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def latency(self, usual_seconds: float) -> float:
        """Now and then ten times the usual, which reorders messages on different links."""
        return self.random.uniform(0.2, 1.8) * usual_seconds * (10 if self.chance(0.03) else 1)

    async def sleep(self, shortest: float, longest: float) -> None:
        await asyncio.sleep(self.random.uniform(shortest, longest))

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = self.loop.create_task(work)
        task.add_done_callback(self._finished)
        return task

    def _finished(self, task: asyncio.Task[None]) -> None:
        if not task.cancelled() and (error := task.exception()):
            self.fail(f"The simulator's own code raised: {describe(error)}")


def describe(error: BaseException) -> str:
    return "".join(traceback.format_exception(error)).rstrip()
