"""Spreads work over turns of the event loop, so that a crowd which arrives at once does not delay the rooms in play."""

import asyncio
from collections import deque
from collections.abc import Callable


class Turnstile:
    """Runs one step in each turn of the event loop."""

    def __init__(self) -> None:
        self._steps: deque[Callable[[], None]] = deque()

    def add(self, step: Callable[[], None]) -> None:
        if not self._steps:
            asyncio.get_running_loop().call_soon(self._turn)
        self._steps.append(step)

    def _turn(self) -> None:
        step = self._steps.popleft()
        if self._steps:
            asyncio.get_running_loop().call_soon(self._turn)
        step()
