"""Who is connected to a room, on all processes. None of it is journaled."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import orjson

from kibitz_protocol import Close
from kibitz_server.audience.feed import Feed
from kibitz_server.audience.frames import frame
from kibitz_server.audience.viewer import Viewer
from kibitz_server.context import Context
from kibitz_server.records.lobby import Headcount
from kibitz_server.replicas.follower import Follower, Roll
from kibitz_server.replicas.replica import Replica
from kibitz_server.runtime.beats import RoughTimer
from kibitz_server.runtime.tasks import Job
from kibitz_server.stores.errors import NewerData, RoomGone

QUIET_SECONDS = 2.0
"""The least time between two `presence` messages."""
HEARTBEATS_TO_EXPIRE = 3
RETURN_SECONDS = 10.0
"""How long a client may take to come back after an outage. The bundled ones try at least every 5 s."""

Share = list[Any]
"""One process's viewers: the number of spectators, the seats and, in a game with `away_seconds`, their holders."""


class Presence(Follower):
    """Each process visits the store now and then to renew its own share of the viewers, and to read the others'.

    A share expires if its process dies. A visit also gives the journal's head, which shows if a hint was lost.
    """

    def __init__(self, context: Context, replica: Replica, feed: Feed, on_counted: Callable[[Headcount], None]) -> None:
        self._store, self._monotonic = context.store, context.clock.monotonic
        self._heartbeat_seconds = context.settings.heartbeat_seconds
        self._replica, self._room, self._feed, self._on_counted = replica, replica.room, feed, on_counted
        self._visits, self._rolls, self._timer = Job(context.tasks), Job(context.tasks), RoughTimer(context.beats)
        self._counted: tuple[int, list[str]] = 0, []
        self._stored_share = ""
        self._expected: dict[str, float] = {}
        """Until when, by holder."""
        self._quiet_until = 0.0
        self._must_tell = self._visit_is_near = False

    def join(self, viewer: Viewer) -> None:
        if self._replica.closed:
            viewer.close(*self._replica.closed)
        else:
            self._feed.join(viewer)
            self._share_at_once(viewer)
            self.count_soon(tell_anyway=True)

    def leave(self, viewer: Viewer) -> None:
        self._feed.leave(viewer)
        self._share_at_once(viewer)
        self.count_soon()
        if not self._feed.is_busy():
            self._replica.keep_open()

    def expect_back(self, holder: str) -> None:
        """For a connection that this server cuts, so that its seat is not away meanwhile."""
        if self._has_away_timers:
            self._expected[holder] = self._monotonic() + RETURN_SECONDS

    async def say_goodbye(self) -> None:
        """A share would expire by itself, but until then it would count twice those who reconnect elsewhere."""
        for seat in self._room.seats.by_id.values():
            self.expect_back(seat.holder)
        if self.is_busy() or self._expected:
            await self.count()

    def count_soon(self, *, tell_anyway: bool = False) -> None:
        """Viewers are told only of a change, unless one of them may have missed the last count."""
        self._must_tell = self._must_tell or tell_anyway
        if not self._visit_is_near:
            self._visit_is_near = True
            self._visit_in(self._quiet_until - self._monotonic())

    async def count(self) -> None:
        await self._visits.run(self._visit)

    async def call_roll(self) -> Roll:
        """Asks the store now. The room's followers hear the answer, and its viewers do not."""
        return _roll_of(await self._exchange_shares())

    def on_presence_hint(self) -> None:
        if self._feed.is_busy():
            self.count_soon()

    def on_reloaded(self) -> None:
        self.count_soon(tell_anyway=True)

    def on_closed(self, code: Close, reason: str) -> None:
        self._timer.cancel()

    def is_busy(self) -> bool:
        """Whether the store may still count viewers of this process."""
        return bool(self._stored_share) or self._visit_is_near

    @property
    def _has_away_timers(self) -> bool:
        return self._room.round.away_seconds is not None

    @property
    def _lasts_ms(self) -> int:
        return int(max(self._heartbeat_seconds, QUIET_SECONDS) * HEARTBEATS_TO_EXPIRE * 1000)

    def _share_at_once(self, viewer: Viewer) -> None:
        """Rules turn on whether a seat is connected, so other processes must not wait to learn of it."""
        if (
            viewer.seat is not None
            and (self._room.mode.takes_guests or self._has_away_timers)
            and not self._replica.closed
        ):
            self._rolls.request(self._exchange_shares)

    def _visit_in(self, seconds: float) -> None:
        if not self._replica.closed:
            self._timer.set(seconds, self._request_visit)

    def _request_visit(self) -> None:
        self._visits.request(self._visit)

    def _own_share(self) -> str:
        feed, now = self._feed, self._monotonic()
        share: Share = [len(feed.public.spectators), list(feed.players)]
        self._expected = {holder: until for holder, until in self._expected.items() if holder and until > now}
        if self._has_away_timers:
            share.append([*(player.sender for player in feed.players.values()), *self._expected])
        return orjson.dumps(share).decode() if any(share) else ""

    async def _exchange_shares(self) -> list[Share]:
        share = self._own_share()
        try:
            head, others = await self._store.visit(
                self._room.id, share, self._lasts_ms, announce=share != self._stored_share
            )
        except (RoomGone, NewerData):
            self._stored_share = ""
            self._replica.catch_up_soon()  # Which closes it.
            raise
        self._stored_share = share
        if head != self._room.position and not self._replica.in_flight:
            self._replica.catch_up_soon()
        shares = [orjson.loads(each) for each in [*others, share] if each]
        self._replica.call_roll(_roll_of(shares))
        return shares

    async def _visit(self) -> None:
        self._visit_is_near = False
        if self._feed.is_busy() or self._expected or self._stored_share:
            self._visit_in(self._heartbeat_seconds)
        with suppress(RoomGone, NewerData):
            self._tell(await self._exchange_shares(), self._store.now() + self._lasts_ms)

    def _tell(self, shares: list[Share], good_until: int) -> None:
        viewers, online = sum(share[0] for share in shares), sorted(_roll_of(shares).seats, key=int)
        changed, self._counted = (viewers, online) != self._counted, (viewers, online)
        if changed or shares:
            self._on_counted(Headcount(viewers, len(online), good_until if shares else None))
        if not (changed or self._must_tell):
            return
        if self._monotonic() < self._quiet_until:
            self.count_soon(tell_anyway=True)
            return
        self._must_tell, self._quiet_until = False, self._monotonic() + QUIET_SECONDS
        self._feed.announce_to_all(frame({"type": "presence", "viewers": viewers, "online": online}))


def _roll_of(shares: list[Share]) -> Roll:
    holders = {holder for share in shares for listed in share[2:3] for holder in listed}
    return Roll({seat for share in shares for seat in share[1]}, holders)
