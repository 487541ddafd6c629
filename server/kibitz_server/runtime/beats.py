"""Timers that need not be exact. Those due in the same beat share one wake-up, and one round trip to the store."""

import asyncio
import logging
from collections.abc import Callable

from kibitz_server.runtime.clock import Clock

log = logging.getLogger("kibitz")

Beat = dict["RoughTimer", Callable[[], object]]


class Beats:
    """Has one timer of the event loop for each beat, because one for each room costs as much as a write."""

    def __init__(self, clock: Clock) -> None:
        self._now = clock.monotonic
        self._by_ms: dict[int, Beat] = {}

    def first_after(self, seconds: float, beat_ms: int) -> Beat:
        now = self._now()
        at_ms = (int((now + max(0.0, seconds)) * 1000) // beat_ms + 1) * beat_ms
        if (beat := self._by_ms.get(at_ms)) is None:
            beat = self._by_ms[at_ms] = {}
            asyncio.get_running_loop().call_later(at_ms / 1000 - now, self._strike, at_ms)
        return beat

    def _strike(self, at_ms: int) -> None:
        beat = self._by_ms.pop(at_ms)
        while beat:
            timer, callback = beat.popitem()
            timer.beat = None
            try:
                callback()
            except Exception:
                log.exception("A timer failed")  # The others in its beat must still fire.


class RoughTimer:
    """Calls back once, at the first beat after its time. It holds the callback only while it is set."""

    __slots__ = ("_beat_ms", "_beats", "beat")

    def __init__(self, beats: Beats, beat_ms: int = 100) -> None:
        self._beats, self._beat_ms = beats, beat_ms
        self.beat: Beat | None = None
        """None unless it is set."""

    def set(self, seconds: float, callback: Callable[[], object]) -> None:
        self.cancel()
        self.beat = self._beats.first_after(seconds, self._beat_ms)
        self.beat[self] = callback

    def cancel(self) -> None:
        if self.beat is not None:
            del self.beat[self]
            self.beat = None
