"""Who is connected to a room, on all processes. None of it is journaled."""

from collections.abc import Callable

import orjson

from kibitz_protocol import Close
from kibitz_server.audience.feed import Feed
from kibitz_server.audience.frames import frame
from kibitz_server.audience.viewer import Viewer
from kibitz_server.context import Context
from kibitz_server.records.lobby import Headcount
from kibitz_server.replicas.follower import Follower
from kibitz_server.replicas.replica import Replica
from kibitz_server.runtime.tasks import Job, Timer
from kibitz_server.stores.errors import NewerData, RoomGone

QUIET_SECONDS = 2.0
"""The least time between two `presence` messages."""
HEARTBEATS_TO_EXPIRE = 3


class Presence(Follower):
    """Each process visits the store now and then to renew its own share of the viewers, and to read the others'.

    A share expires if its process dies. A visit also gives the journal's head, which shows if a hint was lost.
    """

    def __init__(self, context: Context, replica: Replica, feed: Feed, on_counted: Callable[[Headcount], None]) -> None:
        self._store, self._monotonic = context.store, context.clock.monotonic
        self._heartbeat_seconds = context.settings.heartbeat_seconds
        self._replica, self._room, self._feed, self._on_counted = replica, replica.room, feed, on_counted
        self._visits, self._timer = Job(context.tasks), Timer()
        self._counted: tuple[int, list[str]] = 0, []
        self._stored_share = ""
        self._quiet_until = 0.0
        self._must_tell = self._visit_is_near = False

    def join(self, viewer: Viewer) -> None:
        if self._replica.closed:
            viewer.close(*self._replica.closed)
        else:
            self._feed.join(viewer)
            self.count_soon(tell_anyway=True)

    def leave(self, viewer: Viewer) -> None:
        self._feed.leave(viewer)
        self.count_soon()
        if not self._feed:
            self._replica.keep_open()

    def count_soon(self, *, tell_anyway: bool = False) -> None:
        """Viewers are told only of a change, unless one of them may have missed the last count."""
        self._must_tell = self._must_tell or tell_anyway
        if not self._visit_is_near:
            self._visit_is_near = True
            self._visit_in(self._quiet_until - self._monotonic())

    async def count(self) -> None:
        await self._visits.run(self._visit)

    def on_presence_hint(self) -> None:
        if self._feed:
            self.count_soon()

    def on_reloaded(self) -> None:
        self.count_soon(tell_anyway=True)

    def on_closed(self, code: Close, reason: str) -> None:
        self._timer.cancel()

    def is_busy(self) -> bool:
        """Whether the store may still count viewers of this process."""
        return bool(self._stored_share) or self._visit_is_near

    def _visit_in(self, seconds: float) -> None:
        if not self._replica.closed:
            self._timer.set_roughly(seconds, self._request_visit)

    def _request_visit(self) -> None:
        self._visits.request(self._visit)

    async def _visit(self) -> None:
        feed, self._visit_is_near = self._feed, False
        share = orjson.dumps([len(feed.spectators), list(feed.players)]).decode() if feed else ""
        if share or self._stored_share:
            self._visit_in(self._heartbeat_seconds)
        lasts_ms = int(max(self._heartbeat_seconds, QUIET_SECONDS) * HEARTBEATS_TO_EXPIRE * 1000)
        try:
            head, others = await self._store.visit(self._room.id, share, lasts_ms, announce=share != self._stored_share)
        except (RoomGone, NewerData):
            self._stored_share = ""
            self._replica.catch_up_soon()
            return
        self._stored_share = share
        if head != self._room.position and not self._replica.in_flight:
            self._replica.catch_up_soon()
        self._tell([orjson.loads(each) for each in [*others, share] if each], self._store.now() + lasts_ms)

    def _tell(self, shares: list[tuple[int, list[str]]], good_until: int) -> None:
        viewers = sum(spectators for spectators, _ in shares)
        online = sorted({seat for _, seats in shares for seat in seats}, key=int)
        changed, self._counted = (viewers, online) != self._counted, (viewers, online)
        if changed or shares:
            self._on_counted(Headcount(viewers, len(online), good_until if shares else None))
        if not (changed or self._must_tell):
            return
        if self._monotonic() < self._quiet_until:
            self.count_soon(tell_anyway=True)
            return
        self._must_tell, self._quiet_until = False, self._monotonic() + QUIET_SECONDS
        self._feed.announce(frame({"type": "presence", "viewers": viewers, "online": online}))
