"""Fires an open room's next deadline on time, when no move comes to carry it."""

from kibitz_protocol import Close
from kibitz_server.replicas.follower import Follower
from kibitz_server.replicas.outcome import Outcome
from kibitz_server.replicas.replica import Replica
from kibitz_server.rooms.change import Answer
from kibitz_server.rooms.commands import Wake
from kibitz_server.runtime.tasks import Timer
from kibitz_server.stores.store import Store

RETRY_SECONDS = 1.0
MARGIN_MS = 2
"""This process only estimates the store's clock, and a wake-up that is stored too early does nothing."""


class Waker(Follower):
    """Every process with the room open has one. Only the first wake-up is stored, as each must be the next entry."""

    __slots__ = ("_deadline", "_replica", "_room", "_store", "_timer")

    def __init__(self, store: Store, replica: Replica) -> None:
        self._store, self._replica, self._room = store, replica, replica.room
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
        self._replica.submit(Wake(), self._on_outcome, only_next=True)

    def _on_outcome(self, outcome: Outcome) -> None:
        if self._replica.closed:
            return
        if isinstance(outcome, Answer):
            self._aim()
        else:
            self._timer.set(RETRY_SECONDS, self._aim)
