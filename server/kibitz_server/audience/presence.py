"""Who is connected to a room, on all processes. None of it is journaled."""

from collections.abc import Callable

import orjson

from kibitz_server.audience.feed import Audience
from kibitz_server.audience.frames import frame
from kibitz_server.context import Context
from kibitz_server.replicas.journal import Journal
from kibitz_server.runtime.tasks import Job, Timer
from kibitz_server.settings import Settings
from kibitz_server.stores.errors import NewerData, RoomGone

QUIET_SECONDS = 2.0
HEARTBEATS_TO_EXPIRE = 3


def presence_lasts_ms(settings: Settings) -> int:
    """How long a process's viewers are counted after its last visit."""
    return int(max(settings.heartbeat_seconds, QUIET_SECONDS) * HEARTBEATS_TO_EXPIRE * 1000)


class Presence:
    """Each process stores its own share, which expires if it dies. The same visit checks the journal's head."""

    __slots__ = (
        "_audience",
        "_context",
        "_journal",
        "_newcomer",
        "_on_counted",
        "_quiet_until",
        "_soon",
        "_stored",
        "_timer",
        "online",
        "viewers",
        "visit",
    )

    def __init__(self, context: Context, journal: Journal, audience: Audience, on_counted: Callable[[], None]) -> None:
        self._context, self._journal, self._audience, self._on_counted = context, journal, audience, on_counted
        self.viewers = 0
        self.online: list[str] = []
        self.visit = Job(context.tasks, self._visit)
        self._timer = Timer(self.visit.request)
        self._stored = ""
        self._quiet_until = 0.0
        self._newcomer = self._soon = False

    def changed(self, *, newcomer: bool = False) -> None:
        """A newcomer is told the count even where it ends up the same."""
        self._newcomer = self._newcomer or newcomer
        if not self._soon:
            self._soon = True
            self._timer.set_roughly(self._quiet_until - self._context.clock.monotonic())

    @property
    def pending(self) -> bool:
        """Whether the store may still count viewers of this process."""
        return bool(self._stored) or self._soon

    def stop(self) -> None:
        self._timer.cancel()

    def close(self) -> None:
        self._timer.close()
        self.visit.close()
        self._on_counted = lambda: None

    async def _visit(self) -> None:
        audience, heartbeat = self._audience, self._context.settings.heartbeat_seconds
        self._soon = False
        own = orjson.dumps([len(audience.spectators), list(audience.players)]).decode() if audience else ""
        if own or self._stored:
            self._timer.set_roughly(heartbeat)
        lasts_ms = presence_lasts_ms(self._context.settings)
        changed, room_id = own != self._stored, self._journal.room.profile.id
        try:
            head, others = await self._context.store.visit(room_id, own, lasts_ms, announce=changed)
        except (RoomGone, NewerData):
            self._stored = ""
            self._journal.catch_up.request()
            return
        self._stored = own
        if head != self._journal.room.position and not self._journal.in_flight:
            self._journal.catch_up.request()
        self._count([orjson.loads(share) for share in [*others, own] if share])

    def _count(self, shares: list[tuple[int, list[str]]]) -> None:
        viewers = sum(spectators for spectators, _ in shares)
        online = sorted({seat for _, seats in shares for seat in seats}, key=int)
        changed = (viewers, online) != (self.viewers, self.online)
        self.viewers, self.online = viewers, online
        if changed or shares:
            self._on_counted()
        if not (changed or self._newcomer):
            return
        if self._context.clock.monotonic() < self._quiet_until:
            self.changed(newcomer=True)
            return
        self._newcomer, self._quiet_until = False, self._context.clock.monotonic() + QUIET_SECONDS
        self._audience.announce(frame({"type": "presence", "viewers": viewers, "online": online}))
