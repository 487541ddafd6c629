from collections.abc import Iterable
from dataclasses import dataclass, field
from math import ceil, exp, log

from kibitz_protocol.views import Json

SMALLEST_MS = 0.01
BUCKETS_PER_E = 100
PERCENTILES = {"p50": 50, "p90": 90, "p95": 95, "p99": 99, "p999": 99.9}


@dataclass(slots=True)
class Histogram:
    """Counts times in buckets 1% wide, so any number of them merge exactly and take little room."""

    buckets: dict[int, int] = field(default_factory=dict)
    count: int = 0
    total: float = 0.0
    max: float = 0.0

    @classmethod
    def of(cls, parts: Iterable["Histogram"]) -> "Histogram":
        whole = cls()
        for part in parts:
            whole.merge(part)
        return whole

    def add(self, ms: float) -> None:
        bucket = ceil(log(ms if ms > SMALLEST_MS else SMALLEST_MS) * BUCKETS_PER_E)
        self.buckets[bucket] = self.buckets.get(bucket, 0) + 1
        self.count += 1
        self.total += ms
        if ms > self.max:
            self.max = ms

    def merge(self, other: "Histogram") -> None:
        for bucket, count in other.buckets.items():
            self.buckets[bucket] = self.buckets.get(bucket, 0) + count
        self.count += other.count
        self.total += other.total
        self.max = max(self.max, other.max)

    def percentile(self, percent: float) -> float | None:
        """Never below the true value, and at most 1% above it. None if nothing was counted."""
        left = ceil(round(self.count * percent / 100, 6))
        for bucket in sorted(self.buckets):
            left -= self.buckets[bucket]
            if left <= 0:
                return round(min(exp(bucket / BUCKETS_PER_E), self.max), 2)
        return None

    def summary(self) -> Json:
        return {
            "count": self.count,
            "mean": round(self.total / self.count, 2) if self.count else None,
            **{name: self.percentile(percent) for name, percent in PERCENTILES.items()},
            "max": self.percentile(100),
        }
