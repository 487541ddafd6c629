"""Notices that a seat has had no connection for its round's `away_seconds`, and stores an entry that says so."""

from math import inf
from typing import NamedTuple

from kibitz_protocol import Close
from kibitz_server.audience.presence import QUIET_SECONDS, RETURN_SECONDS, Presence
from kibitz_server.context import Context
from kibitz_server.replicas.follower import Follower, Roll
from kibitz_server.replicas.replica import Replica
from kibitz_server.rooms.change import Answer
from kibitz_server.rooms.commands import Attendance
from kibitz_server.runtime.tasks import Job, Timer
from kibitz_server.stores.errors import StoreError

RETRY_SECONDS = 1.0


class _Absence(NamedTuple):
    """A new connection or a new round begins the count again."""

    round: int
    seat: str
    holder: str


class AwayTimer(Follower):
    """Every process with the room open keeps one, and counts only the time for which it has watched.

    After a stretch in which it could not, whoever is missing may be on the way back, and is given time for that.
    """

    def __init__(self, context: Context, replica: Replica, presence: Presence) -> None:
        self._replica, self._room, self._presence, self._now = replica, replica.room, presence, context.clock.monotonic
        self._longest_gap = 2 * max(context.settings.heartbeat_seconds, QUIET_SECONDS)
        self._job, self._timer = Job(context.tasks), Timer()
        self._roll: Roll | None = None
        self._rolled_at = self._not_before = -inf
        self._missing_since: dict[_Absence, float] = {}
        self._review()

    def on_roll(self, roll: Roll) -> None:
        now = self._now()
        grace = RETURN_SECONDS if now - self._rolled_at > self._longest_gap else 0
        self._roll, self._rolled_at = roll, now
        self._review(grace)

    def on_applied(self, answer: Answer | None) -> None:
        self._review()

    def on_presence_hint(self) -> None:
        """A process with no viewers calls no roll by itself, and would miss that the seat came back for a while."""
        if self._timer.is_set and self._not_before <= self._now():
            self._request_check()

    def on_closed(self, code: Close, reason: str) -> None:
        self._timer.cancel()

    def is_busy(self) -> bool:
        return self._timer.is_set

    def _review(self, grace: float = 0) -> None:
        current, roll, now = self._room.round, self._roll, self._now()
        is_timed = current.phase == "playing" and current.away_seconds is not None
        seats = {seat: self._room.seats.by_id[seat] for seat in current.players} if is_timed else {}
        missing = [
            _Absence(current.number, seat_id, seat.holder)
            for seat_id, seat in seats.items()
            if roll is not None and not seat.bot and seat.holder not in roll.holders
        ]
        self._missing_since = {absence: self._missing_since.get(absence, now + grace) for absence in missing}
        due_at = now if is_timed and roll is None else self._next_due()[0]
        if due_at == inf or self._replica.closed:
            self._timer.cancel()
        else:
            self._timer.set(max(due_at, self._not_before) - now, self._request_check)

    def _next_due(self) -> tuple[float, Attendance | None]:
        current, roll = self._room.round, self._roll
        for seat in current.state.away:
            if roll is not None and seat in roll.seats and self._room.seats.by_id[seat].holder in roll.holders:
                return -inf, Attendance(seat, away=False)  # Its process was out of touch, and it never left.
        waiting = [
            (since, each.seat) for each, since in self._missing_since.items() if each.seat not in current.state.away
        ]
        if not waiting:
            return inf, None
        since, seat = min(waiting)
        return since + (current.away_seconds or inf), Attendance(seat, away=True)

    def _request_check(self) -> None:
        self._job.request(self._check)

    async def _check(self) -> None:
        try:
            await self._presence.call_roll()
            due_at, entry = self._next_due()
            if entry is not None and due_at <= self._now() and not self._replica.closed:
                await self._replica.ask(entry, only_next=True)
        except StoreError:
            self._roll, self._rolled_at, self._not_before = None, -inf, self._now() + RETRY_SECONDS
        self._review()
