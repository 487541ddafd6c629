"""Begins a crowd's next round by itself, while anyone is there to see it."""

from kibitz_engines import Refusal
from kibitz_protocol import Close
from kibitz_server.audience.feed import Feed
from kibitz_server.context import Context
from kibitz_server.replicas.follower import Follower, Roll
from kibitz_server.replicas.replica import Replica
from kibitz_server.rooms.change import Answer
from kibitz_server.rooms.commands import Rematch
from kibitz_server.runtime.tasks import Job, Timer
from kibitz_server.services.planning import Planner
from kibitz_server.stores.errors import StoreError

LEAST_PAUSE_MS, MOST_PAUSE_MS = 2_000, 10_000
"""A finished board stays for one poll's time, within these."""
RETRY_SECONDS = 5.0


class NextRounds(Follower):
    """Each process with a viewer tries. Only the first is stored, as each must be the next entry."""

    def __init__(self, context: Context, planner: Planner, replica: Replica, feed: Feed) -> None:
        self._store, self._planner, self._replica, self._room, self._feed = (
            context.store,
            planner,
            replica,
            replica.room,
            feed,
        )
        self._job, self._timer = Job(context.tasks), Timer()
        self.payer: str | None = None
        """The address of the last voter."""

    def due_at(self) -> int | None:
        finished_at, vote_ms = self._room.round.state.finished_at, self._room.profile.audience.vote_ms
        return None if finished_at is None else finished_at + min(max(LEAST_PAUSE_MS, vote_ms), MOST_PAUSE_MS)

    def on_applied(self, answer: Answer | None) -> None:
        self._aim()

    def on_roll(self, roll: Roll) -> None:
        if not self._timer.is_set:
            self._aim()

    def on_closed(self, code: Close, reason: str) -> None:
        self._timer.cancel()

    def _aim(self, least_seconds: float = 0) -> None:
        if (due_at := self.due_at()) is None or not self._feed or self._replica.closed:
            self._timer.cancel()
        else:
            seconds = max(least_seconds, (due_at - self._store.now()) / 1000)
            self._timer.set(seconds, lambda: self._job.request(self._begin))

    async def _begin(self) -> None:
        room, number = self._room, self._room.round.number
        try:
            if self.due_at() is not None:
                plan = await self._planner.plan_next(room, None, self._feed.payer or self.payer)
                if room.round.number == number and not self._replica.closed:
                    await self._replica.ask(Rematch(plan), only_next=True)
        except (Refusal, StoreError):
            self._aim(RETRY_SECONDS)
