"""Keeps long work, such as searching for a board or building a replay, from holding up the rooms in play."""

import asyncio
from collections.abc import Awaitable, Callable

from kibitz_server.runtime.clock import Clock

SLICE_SECONDS = 0.001
TIMER_SECONDS = 0.001
"""uvloop counts in whole milliseconds, so a sleep can end this much early. That would be all of a short rest."""

Pause = Callable[[], Awaitable[None]]


class Pacer:
    """All long work takes turns, and rests as long as it ran. So together it gets at most half of the process."""

    def __init__(self, clock: Clock, charge: Callable[[str, float], None]) -> None:
        """`charge` takes an address and the seconds spent for it, and raises once that address has had too many."""
        self._clock, self._charge = clock, charge
        self._resting = asyncio.Lock()
        self.rests = True
        """False once the server is stopping, when no room is left to make way for."""

    def pause_for(self, address: str | None, on_step: Callable[[float], None] | None = None) -> Pause:
        """What the work awaits between its steps. The address pays for it, and is None for the server's own work.

        `on_step` hears the seconds of each stretch that the work ran without a rest.
        """
        clock, stretch = self._clock, _Stretch(self._clock)

        async def pause() -> None:
            nonlocal stretch
            if not stretch.has_ended:
                if (busy := clock.monotonic() - stretch.began) < SLICE_SECONDS:
                    return
                # CPU time leaves out time in which another process ran. Windows counts it too coarsely to use it alone.
                busy = min(busy, max(SLICE_SECONDS, clock.cpu() - stretch.cpu_then))
                if on_step is not None:
                    on_step(busy)
                if address is not None:
                    self._charge(address, busy)
                # A move takes several turns of the loop, so yielding for one turn would not let it through.
                async with self._resting:
                    await asyncio.sleep(busy + TIMER_SECONDS if self.rests else 0)
            stretch = _Stretch(clock)

        return pause


class _Stretch:
    """Work that has not yet awaited anything. What comes after that is others' time, and must not be rested for."""

    __slots__ = ("began", "cpu_then", "has_ended")

    def __init__(self, clock: Clock) -> None:
        self.began, self.cpu_then, self.has_ended = clock.monotonic(), clock.cpu(), False
        asyncio.get_running_loop().call_soon(setattr, self, "has_ended", True)
