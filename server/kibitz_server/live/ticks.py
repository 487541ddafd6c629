"""Tells viewers the time while a game's clock runs."""

from kibitz_server.context import Context
from kibitz_server.live.audience import Audience
from kibitz_server.live.frames import frame
from kibitz_server.live.journal import Journal
from kibitz_server.tasks import Timer

EARLY_MS = 50
"""A timer can fire a little before the store's clock gets there, which must not give a second tick."""


class Ticks:
    """Each tick falls on a whole step of its own game's clock, which spreads rooms over the second."""

    __slots__ = ("_audience", "_context", "_journal", "timer")

    def __init__(self, context: Context, journal: Journal, audience: Audience) -> None:
        self._context, self._journal, self._audience = context, journal, audience
        self.timer = Timer(self._tick)

    def keep_going(self, skip_ms: int = 0) -> None:
        room = self._journal.room
        if not self.timer.is_set and room.round.clock.running and self._audience:
            elapsed_ms, step = room.round.clock.read(self._context.store.now()), room.profile.tick_ms
            self.timer.set((skip_ms + step - (elapsed_ms + skip_ms) % step) / 1000)

    def _tick(self) -> None:
        current, now = self._journal.room.round, self._context.store.now()
        if not current.clock.running:
            return
        tick = {"type": "tick", "now": now, "elapsed_ms": current.clock.read(now)}
        ends_at = current.state.ends_at
        if ends_at is None and current.mode != "race" and (of_board := current.next_board_deadline()):
            ends_at = of_board[0]
        if ends_at is not None:
            tick["remaining_ms"] = max(0, ends_at - now)
        self._audience.add(frame(tick))
        self._audience.deliver()
        self.keep_going(EARLY_MS)
