"""The clock that all games share."""

from msgspec import Struct


class Stopwatch(Struct):
    """Measures milliseconds. It is given the time, so a stored game's clock runs on."""

    banked_ms: int = 0
    started_at: int | None = None

    @property
    def running(self) -> bool:
        return self.started_at is not None

    def start(self, now: int) -> None:
        if self.started_at is None:
            self.started_at = now

    def stop(self, now: int) -> None:
        self.reset(self.read(now))

    def reset(self, initial_ms: int = 0) -> None:
        self.banked_ms = initial_ms
        self.started_at = None

    def read(self, now: int) -> int:
        if self.started_at is None:
            return self.banked_ms
        return self.banked_ms + max(0, now - self.started_at)
