"""Starts the next round once every connected person who plays has asked for it."""

from kibitz_engines import Refusal
from kibitz_protocol import Close
from kibitz_server.audience.feed import Feed
from kibitz_server.audience.presence import RETURN_SECONDS, Presence
from kibitz_server.context import Context
from kibitz_server.replicas.follower import Follower, Roll
from kibitz_server.replicas.replica import Replica
from kibitz_server.rooms import starting
from kibitz_server.rooms.change import Answer
from kibitz_server.rooms.commands import Plan
from kibitz_server.runtime.tasks import Job, Timer
from kibitz_server.services.planning import Planner
from kibitz_server.stores.errors import StoreError

RETRY_SECONDS = 5.0
BLINK_SECONDS = 3.0
"""Someone who reloads a page, or moves to another server, is still waited for."""


class Rematches(Follower):
    """Each process with a player tries. Only the first rematch is stored, as each must be the next entry."""

    def __init__(
        self, context: Context, planner: Planner, replica: Replica, feed: Feed, presence: Presence, *, just_opened: bool
    ) -> None:
        """A room that was `just_opened` may have had an outage, from which its people are on their way back."""
        self._planner, self._replica, self._room = planner, replica, replica.room
        self._feed, self._presence, self._now = feed, presence, context.clock.monotonic
        self._job, self._timer, self._retry = Job(context.tasks), Timer(), Timer()
        self._connected: set[str] = set()
        self._has_roll = False
        self._waited_for = dict.fromkeys(self._room.seats.by_id if just_opened else (), self._now() + RETURN_SECONDS)
        """Until when, for seats that are not connected."""
        self._planned: tuple[int, Plan] | None = None
        """The round that it is to follow, and the plan."""

    def on_roll(self, roll: Roll) -> None:
        waited_for = self._waited_for | dict.fromkeys(self._connected, self._now() + BLINK_SECONDS)
        self._waited_for = {seat: until for seat, until in waited_for.items() if seat not in roll.seats}
        self._connected, self._has_roll = roll.seats, True
        self._consider()

    def on_applied(self, answer: Answer | None) -> None:
        self._consider()

    def on_closed(self, code: Close, reason: str) -> None:
        self._timer.cancel()
        self._retry.cancel()

    def _is_agreed(self) -> bool:
        if self._room.round.phase != "finished" or not self._feed.players or self._replica.closed:
            return False
        here = {*self._connected, *self._feed.players}
        if self._room.profile.match is None:
            return starting.all_ask_again(self._room, {*here, *self._waited_for})
        if not self._has_roll:
            here |= self._gone()  # They may be at another process. The roll is called before anything is stored.
        elif self._waited_for.keys() & set(self._room.seats.people()) - here:
            return False
        return starting.all_ask_again(self._room, here)

    def _gone(self) -> set[str]:
        """Those in a match who have asked, and are not known to be connected."""
        asked = {seat_id for seat_id, seat in self._room.seats.by_id.items() if seat.again}
        return asked.difference(self._connected, self._feed.players) if self._room.profile.match else set()

    def _consider(self) -> None:
        if self._waited_for and not self._replica.closed:
            now = self._now()
            self._waited_for = {seat: until for seat, until in self._waited_for.items() if until > now}
            self._timer.set(min(self._waited_for.values(), default=now) - now, self._consider)
        if not self._retry.is_set and self._is_agreed():
            self._job.request(self._start)

    async def _start(self) -> None:
        room, number = self._room, self._room.round.number
        if self._retry.is_set or not self._is_agreed():
            return
        try:
            if self._planned is None or self._planned[0] != number:
                self._planned = number, await self._planner.plan_next(room, None, self._feed.payer, dealt=True)
            await self._presence.call_roll()
            if room.round.number == number and self._is_agreed():
                starting.check_fits(room, self._planned[1])
                await self._replica.ask(starting.rematch_of(room, self._planned[1], self._gone()), only_next=True)
        except (Refusal, StoreError):
            if not self._replica.closed:
                self._retry.set(RETRY_SECONDS, self._consider)
