"""Tells viewers the time while a game's clock runs."""

from kibitz_server.audience.feed import Audience
from kibitz_server.audience.frames import frame
from kibitz_server.context import Context
from kibitz_server.replicas.journal import Journal
from kibitz_server.runtime.tasks import Timer

BEAT_SECONDS = 0.01
EARLY_MS = 50
"""A timer can fire a little before the store's clock gets there, which must not give a second tick."""


class Ticks:
    """Each tick falls on a whole step of its own game's clock, which spreads rooms over the second."""

    __slots__ = ("_audience", "_context", "_journal", "timer")

    def __init__(self, context: Context, journal: Journal, audience: Audience) -> None:
        self._context, self._journal, self._audience = context, journal, audience
        self.timer = Timer(self._tick)

    def keep_going(self) -> None:
        if not self.timer.is_set and (clock := self._journal.room.round.clock).running and self._audience:
            step = self._journal.room.profile.tick_ms
            self.timer.set_roughly((step - clock.read(self._context.store.now()) % step) / 1000, BEAT_SECONDS)

    def _tick(self) -> None:
        room, now = self._journal.room, self._context.store.now()
        current, clock, step = room.round, room.round.clock, room.profile.tick_ms
        if not (clock.running and self._audience):
            return
        elapsed_ms = clock.read(now)
        self.timer.set_roughly((EARLY_MS + step - (elapsed_ms + EARLY_MS) % step) / 1000, BEAT_SECONDS)
        tick = {"type": "tick", "now": now, "elapsed_ms": elapsed_ms}
        ends_at = current.state.ends_at
        if ends_at is None and current.mode != "race" and (of_board := current.next_board_deadline()):
            ends_at = of_board[0]
        if ends_at is not None:
            tick["remaining_ms"] = max(0, ends_at - now)
        self._audience.announce(frame(tick))
