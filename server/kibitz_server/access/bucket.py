"""A token bucket, with the refusal that it gives when it is empty."""

from kibitz_engines import Refusal
from kibitz_server.runtime.clock import Clock


class Bucket:
    __slots__ = ("_at", "_now", "_per_second", "_tokens", "_why", "burst")

    def __init__(self, clock: Clock, per_second: float, burst: float, why: str) -> None:
        self._now, self._per_second, self.burst, self._why = clock.monotonic, per_second, burst, why
        self._tokens, self._at = burst, self._now()

    @property
    def full(self) -> bool:
        return self.take(0) and self._tokens >= self.burst

    def take(self, cost: float = 1, leaving: float = 0) -> bool:
        """A cost above the whole burst is taken from a full bucket, and leaves a debt."""
        now = self._now()
        self._tokens, self._at = min(self.burst, self._tokens + (now - self._at) * self._per_second), now
        if self._tokens < min(cost + leaving, self.burst):
            return False
        self._tokens -= cost
        return True

    def spend(self, cost: float = 1, leaving: float = 0) -> None:
        if not self.take(cost, leaving):
            raise Refusal("rate_limited", self._why)

    def charge(self, cost: float) -> None:
        """For a cost that is known only afterwards. It can leave a debt, which `spend(0)` refuses."""
        self._tokens -= cost
