"""The machine's clocks. No other part of the server reads them, so the simulator can give it virtual ones.

Timers need no such seam: they belong to the event loop that runs the server.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Clock:
    """Each reading is in seconds. Games never see these: their time is the store's."""

    monotonic: Callable[[], float] = time.monotonic
    cpu: Callable[[], float] = time.thread_time
    wall: Callable[[], float] = time.time
