"""What Prometheus reads. No label holds anything that a client chose."""

import os

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5)


class Metrics:
    def __init__(self) -> None:
        self._registry = CollectorRegistry()
        ProcessCollector(registry=self._registry)
        self.connections = self._gauge("connections", "Open sockets")
        self.rooms = self._gauge("rooms", "Rooms in memory, once for each process that has one open")
        self.tasks = self._gauge("tasks", "Background tasks")
        self.moves = self._counter("moves", "Moves stored and acknowledged")
        self.refusals = self._counter("refusals", "Errors sent, over sockets and HTTP", "code")
        self.skipped_viewers = self._counter("skipped_viewers", "Times that a viewer fell behind and was skipped")
        self.game_faults = self._counter("game_faults", "Exceptions that a game raised", "game")
        self.append_seconds = self._histogram("append", "From sending an entry to the store until it answers")
        self.fan_out_seconds = self._histogram("fan_out", "From a change until it is written to a room's last viewer")
        self.loop_lag_seconds = self._histogram("loop_lag", "How late the event loop runs a timer")

    def text(self) -> bytes:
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
