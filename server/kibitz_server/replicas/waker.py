"""Fires an open room's next deadline on time, when no move comes to carry it."""

from collections.abc import Callable

from kibitz_protocol import Close
from kibitz_server.context import Context
from kibitz_server.replicas.follower import Follower
from kibitz_server.replicas.outcome import Outcome
from kibitz_server.replicas.replica import Replica
from kibitz_server.rooms.change import Answer
from kibitz_server.rooms.commands import Wake
from kibitz_server.runtime.tasks import Timer

RETRY_SECONDS, SEALING_SECONDS = 1.0, 0.1
MARGIN_MS = 2
"""This process only estimates the store's clock, and a wake-up that is stored too early does nothing."""


class Waker(Follower):
    """Every process with the room open has one. Only the first wake-up is stored, as each must be the next entry."""

    __slots__ = ("_deadline", "_is_watched", "_replica", "_room", "_settings", "_store", "_timer")

    def __init__(self, context: Context, replica: Replica, is_watched: Callable[[], bool]) -> None:
        self._store, self._replica, self._room, self._is_watched = context.store, replica, replica.room, is_watched
        self._settings = context.settings
        self._timer = Timer()
        self._aim()

    def on_applied(self, answer: Answer | None) -> None:
        if self._room.next_deadline() != self._deadline:
            self._aim()

    def on_closed(self, code: Close, reason: str) -> None:
        self._timer.cancel()

    def _aim(self) -> None:
        self._deadline = self._room.next_deadline()
        if self._deadline is None:
            self._timer.cancel()
        else:
            self._timer.set((self._deadline + MARGIN_MS - self._store.now()) / 1000, self._wake)

    def _wake(self) -> None:
        unwatched = self._room.unwatched_deadline() or 0
        if self._room.needs_seal(self._settings):
            self._timer.set(SEALING_SECONDS, self._aim)  # An entry would overtake the seal.
        elif self._is_watched() or unwatched == self._deadline or unwatched <= self._store.now():
            self._replica.submit(Wake(), self._on_outcome, only_next=True)
        else:
            self._timer.set(RETRY_SECONDS, self._wake)

    def _on_outcome(self, outcome: Outcome) -> None:
        if self._replica.closed:
            return
        if isinstance(outcome, Answer):
            self._aim()
        else:
            self._timer.set(RETRY_SECONDS, self._aim)
