"""Keeps long work, such as searching for a board or building a replay, from holding up the rooms in play."""

import asyncio
from collections.abc import Awaitable, Callable

from kibitz_server.access.limits import Limits
from kibitz_server.runtime.clock import Clock

SLICE_SECONDS = 0.002

Pause = Callable[[], Awaitable[None]]


class Pacer:
    """All long work takes turns, and rests as long as it ran. So together it gets at most half of the process."""

    def __init__(self, limits: Limits, clock: Clock) -> None:
        self._limits, self._clock = limits, clock
        self._resting = asyncio.Lock()

    def pause_for(self, address: str | None) -> Pause:
        """What the work awaits between its steps. It refuses once the address has used up its time."""
        resumed = self._clock.monotonic(), self._clock.cpu()

        async def pause() -> None:
            nonlocal resumed
            if (busy := self._clock.monotonic() - resumed[0]) < SLICE_SECONDS:
                return
            # The lesser leaves out time spent waiting, and Windows counts a thread's time too coarsely to use alone.
            busy = min(busy, max(SLICE_SECONDS, self._clock.cpu() - resumed[1]))
            if address is not None:
                self._limits.work(address, busy)
            # A move takes several turns of the loop, so one turn's rest would not let it through.
            async with self._resting:
                await asyncio.sleep(busy)
            resumed = self._clock.monotonic(), self._clock.cpu()

        return pause
