"""What Prometheus reads. No label holds anything that a client chose."""

import asyncio
import os
from collections.abc import Iterable
from itertools import cycle

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

from kibitz_server.runtime.clock import Clock

SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5)
TIMED_ONE_IN = 16
SAMPLE_SECONDS = 0.25


class Timing:
    """Times a sample of something too frequent to time in full."""

    def __init__(self, histogram: Histogram, clock: Clock) -> None:
        self._histogram = histogram
        self.begin = clock.monotonic
        self.due = cycle([True] + [False] * (TIMED_ONE_IN - 1)).__next__

    def end(self, began: float) -> None:
        self._histogram.observe(self.begin() - began)


class Metrics:
    def __init__(self, clock: Clock, games: Iterable[str]) -> None:
        self._clock, self._registry = clock, CollectorRegistry()
        ProcessCollector(registry=self._registry)
        self.connections = self._gauge("connections", "Open sockets")
        self.rooms = self._gauge("rooms", "Rooms in memory, once for each process that has one open")
        self._tasks = self._gauge("tasks", "Background tasks")
        self.moves = 0
        """Since the last `_flush`. A counter takes a lock, which is too slow for each move."""
        self._moves = self._counter("moves", "Moves stored and acknowledged")
        self._refusals = self._counter("refusals", "Errors sent, over sockets and HTTP", "code")
        self.skipped_viewers = self._counter("skipped_viewers", "Times that a viewer fell behind and was skipped")
        self.game_faults = self._counter("game_faults", "Exceptions that a game raised", "game")
        self.game_halts = self._counter("game_halts", "Times that a game's code ran out of time", "game")
        self.matches = self._counter("matches", "Groups of tickets that were matched")
        self.append = Timing(self._histogram("append", "From sending an entry to the store until it answers"), clock)
        self.fan_out = Timing(self._histogram("fan_out", "From a change until it is written to the last viewer"), clock)
        self._loop_lag = self._histogram("loop_lag", "How late the event loop runs a timer")
        # An alert on `increase()` misses the first count of a series, unless the series was there at 0 before it.
        self._refusals.labels("unavailable")
        for game in games:
            self.game_faults.labels(game)
            self.game_halts.labels(game)

    def count_refusal(self, code: str) -> None:
        self._refusals.labels(code).inc()

    async def sample(self, tasks: int) -> None:
        """Takes a moment, and measures how late the event loop ends it."""
        self._flush()
        self._tasks.set(tasks)
        began = self._clock.monotonic()
        await asyncio.sleep(SAMPLE_SECONDS)
        self._loop_lag.observe(max(0.0, self._clock.monotonic() - began - SAMPLE_SECONDS))

    def _flush(self) -> None:
        self._moves.inc(self.moves)
        self.moves = 0

    def text(self) -> bytes:
        self._flush()
        if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
            return generate_latest(self._registry)
        all_workers = CollectorRegistry()
        MultiProcessCollector(all_workers)  # type: ignore[no-untyped-call]
        return generate_latest(all_workers)

    def _gauge(self, name: str, meaning: str) -> Gauge:
        return Gauge(f"kibitz_{name}", meaning, registry=self._registry, multiprocess_mode="livesum")

    def _counter(self, name: str, meaning: str, *labels: str) -> Counter:
        return Counter(f"kibitz_{name}", meaning, labels, registry=self._registry)

    def _histogram(self, name: str, meaning: str) -> Histogram:
        return Histogram(f"kibitz_{name}_seconds", meaning, registry=self._registry, buckets=SECONDS)
