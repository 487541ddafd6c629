"""Spreads out the messages of one address, so that its bursts do not hold up the rooms of others."""

from collections import deque
from collections.abc import Callable
from math import ceil

from kibitz_server.runtime.clock import Clock
from kibitz_server.runtime.tasks import Timer

BEAT_SECONDS = 0.002
HEADROOM = 1.5
"""Messages pass this much faster than the address may keep sending them, so only a burst ever waits."""


class Spacing:
    """Lets a few messages through in each beat. The others wait, in the order in which they came."""

    __slots__ = ("_beat_ends", "_left", "_now", "_per_beat", "_timer", "_waiting")

    def __init__(self, clock: Clock, per_second: float) -> None:
        self._now, self._per_beat = clock.monotonic, ceil(per_second * HEADROOM * BEAT_SECONDS)
        self._left, self._beat_ends = 0, self._now()
        self._waiting: deque[Callable[[], None]] = deque()
        self._timer = Timer()

    def lets_through(self) -> bool:
        if self._waiting:
            return False
        if self._now() >= self._beat_ends:
            self._begin_beat()
        self._left -= 1
        return self._left >= 0

    def wait(self, resume: Callable[[], None]) -> None:
        """For a message that was not let through."""
        self._waiting.append(resume)
        if not self._timer.is_set:
            self._timer.set(BEAT_SECONDS, self._resume_some)

    def _begin_beat(self) -> None:
        self._left, self._beat_ends = self._per_beat, self._now() + BEAT_SECONDS

    def _resume_some(self) -> None:
        self._begin_beat()
        try:
            while self._waiting and self._left > 0:
                self._left -= 1
                self._waiting.popleft()()
        finally:
            if self._waiting:
                self._timer.set(BEAT_SECONDS, self._resume_some)
