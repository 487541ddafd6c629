"""The machine's clocks. No other part of the server reads them, so the simulator can give it virtual ones.

Timers need no such seam: they belong to the event loop that runs the server.
"""

import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

# Only on Windows does `time.monotonic` count the time for which a laptop sleeps.
if sys.platform == "win32":
    _since_boot = time.monotonic
else:
    _since_boot = partial(time.clock_gettime, getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC))


@dataclass(frozen=True, slots=True)
class Clock:
    """Each reading is in seconds. Games never see these: their time is the store's."""

    monotonic: Callable[[], float] = time.monotonic
    cpu: Callable[[], float] = time.thread_time
    wall: Callable[[], float] = time.time
    since_boot: Callable[[], float] = _since_boot
