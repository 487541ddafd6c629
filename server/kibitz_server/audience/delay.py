"""Shows spectators a room as it was, by playing its journal a second time, that much later."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from kibitz_protocol import Close
from kibitz_server.audience.feed import Feed
from kibitz_server.context import Context
from kibitz_server.games.errors import Halted
from kibitz_server.replicas.follower import Follower
from kibitz_server.replicas.journal import Journals, apply_in_turns
from kibitz_server.replicas.replica import LATE_MS
from kibitz_server.rooms import describing
from kibitz_server.rooms.applying import apply
from kibitz_server.rooms.change import Answer, Change, ignore
from kibitz_server.rooms.room import Room, RoomState
from kibitz_server.rooms.round import RoundState
from kibitz_server.rooms.seats import Seats
from kibitz_server.runtime.pacer import Pause
from kibitz_server.runtime.tasks import Job, Timer
from kibitz_server.stores.backend import Entry
from kibitz_server.stores.errors import StoreError, StoreUnavailable

RETRY_SECONDS = 1.0


class _Lost(Exception):
    """The journal no longer follows from the room that is shown."""


class Delay(Follower):
    """The spectators' room begins blank, and takes only entries that are old enough. So no fault can show one early.

    An entry waits for the delay under which it was made, or for today's if that is shorter. A new delay therefore holds
    spectators where they are, and does not take them back.
    """

    def __init__(self, context: Context, journals: Journals, live: Feed) -> None:
        self._context, self._store, self._journals, self._live = context, context.store, journals, live
        self._job, self._timer = Job(context.tasks), Timer()
        self._ahead: deque[Entry] = deque()
        self._is_loaded = self._is_closed = False
        self._own_audience = live.room.profile.audience
        """As of the entry that is shown. Spectators are shown today's."""
        self._shown_at = 0
        self.on_shown: Callable[[], None] = lambda: None
        """Hears that the spectators' room has moved on, which no follower of the live room does."""
        self.on_seats_changed()

    async def catch_up(self) -> None:
        await self._job.run(self._advance)

    async def wait_for_start(self) -> None:
        if not self._is_loaded and not self._timer.is_set:
            await self.catch_up()

    def on_seats_changed(self) -> None:
        """This follows each whole change, before the live feed has sent it."""
        live, delayed = self._live, self._live.delayed
        if live.room.profile.audience.delay_ms and delayed is None:
            live.delayed = Feed(self._context, self._blank(), self._now)
            live.delayed.greeters, self._is_loaded = live.greeters, False
            live.delayed.take_spectators(live)
            self._job.request(self._advance)
        elif delayed is not None and not live.room.profile.audience.delay_ms:
            live.take_spectators(delayed)
            live.delayed = None
            self._timer.cancel()

    def on_applied(self, answer: Answer | None) -> None:
        if (feed := self._live.delayed) is None:
            return
        old, new = feed.room.profile.audience, self._live.room.profile.audience
        if old != new:
            feed.room.profile.audience = new
            is_flood = replace(old, flood_ms=new.flood_ms) == new
            feed.on_change(
                Change(
                    self._now(), room={"slow_ms": describing.audience_view(feed.room)["slow_ms"]}, whole=not is_flood
                )
            )
            feed.on_applied(None)
        if old != new or not self._timer.is_set:
            self._job.request(self._advance)

    def on_reloaded(self) -> None:
        self._is_loaded = False
        self._timer.cancel()

    def on_closed(self, code: Close, reason: str) -> None:
        self._is_closed = True
        self._timer.cancel()
        if (feed := self._live.delayed) is not None:
            feed.now = partial(int, self._now())  # Or the two would keep each other in memory.
            feed.on_closed(code, reason)

    def _now(self) -> int:
        return max(self._shown_at, self._store.now() - self._live.room.profile.audience.delay_ms)

    def _wait_ms(self, entry: Entry, own_delay_ms: int) -> int:
        return entry.at + min(own_delay_ms, self._live.room.profile.audience.delay_ms) - self._store.now()

    def _blank(self) -> Room:
        live = self._live.room
        state = RoomState(replace(live.profile), Seats(), RoundState(1, live.round.plan, 0, 0), live.state.created_at)
        room = Room(state, live.versions)
        room.report_faults(partial(_pass_on_halt, live))
        return room

    def _come_back_in(self, seconds: float) -> None:
        if not self._is_closed:
            self._timer.set(seconds, lambda: self._job.request(self._advance))

    async def _advance(self) -> None:
        if (feed := self._live.delayed) is None or self._is_closed:
            return None
        pause = self._context.pacer.pause_for(None)
        try:
            async with self._context.halts.running(feed.room.id):
                with suppress(_Lost):
                    if self._is_loaded:
                        return await self._play_on(feed, pause)
                self._is_loaded = False
                await self._load(feed, pause)
        except (StoreError, _Lost):
            self._come_back_in(RETRY_SECONDS)

    async def _load(self, feed: Feed, pause: Pause) -> None:
        for start_of in (self._journals.latest, self._journals.oldest):
            past, _ = await start_of(feed.room.id)
            _, entries = await self._store.read(past.id, past.seq - 1, limit=1)
            if not entries or entries[0].id != past.position.id:
                raise _Lost
            if (wait_ms := self._wait_ms(entries[0], past.profile.audience.delay_ms)) <= 0 or past.seq == 1:
                self._ahead.clear()
                await self._jump(feed, past, entries[0].at, pause)
                return
        # A seal has trimmed the journal early.
        self._come_back_in(wait_ms / 1000)
        feed.on_change(Change(self._now(), whole=True))
        feed.on_applied(None)

    async def _jump(self, feed: Feed, past: Room, at: int, pause: Pause) -> None:
        """Brings on a room that nobody sees, and then shows it."""
        self._is_loaded = False
        while entry := await self._next_due(past, past.profile.audience.delay_ms):
            await apply_in_turns(past, entry, ignore, pause)
            at = entry.at
        if past.lacking:
            raise _Lost
        if feed is self._live.delayed:
            feed.room.become(past)
            feed.room.is_shown = self._is_loaded = True
            feed.on_change(Change(at, whole=True))
            self._show(feed, at)

    async def _play_on(self, feed: Feed, pause: Pause) -> None:
        room = feed.room
        while self._is_loaded and (entry := await self._next_due(room, self._own_audience.delay_ms)):
            if entry.at - (room.next_deadline() or entry.at) > LATE_MS:  # It may fire very many.
                self._ahead.appendleft(entry)
                past = room.copy()
                past.profile.audience = self._own_audience
                await self._jump(feed, past, self._shown_at, pause)
                return
            room.profile.audience = self._own_audience
            try:
                apply(room, entry, lambda change: feed.on_change(_without_settings(change)))
            except StoreError:
                room.become(self._blank())  # It may be halfway through the entry.
                feed.on_change(Change(entry.at, whole=True))
                self._is_loaded = False
                raise
            self._show(feed, entry.at)
            await pause()

    def _show(self, feed: Feed, at: int) -> None:
        profile = feed.room.profile
        self._own_audience, profile.audience, self._shown_at = profile.audience, self._live.room.profile.audience, at
        feed.on_applied(None)
        self.on_shown()

    async def _next_due(self, room: Room, own_delay_ms: int) -> Entry | None:
        """If the next entry is too young, it sets the timer for that."""
        if not self._ahead and room.seq < self._live.room.seq:
            _, entries = await self._store.read(room.id, room.seq)
            self._ahead.extend(entries)
            if not entries:
                raise StoreUnavailable
        if not self._ahead or self._live.delayed is None:
            return None
        if not room.is_next(self._ahead[0]):
            raise _Lost
        if (wait_ms := self._wait_ms(self._ahead[0], own_delay_ms)) > 0:
            self._come_back_in(wait_ms / 1000)
            return None
        return self._ahead.popleft()


def _pass_on_halt(live: Room, error: Exception) -> None:
    """The live room has reported the game's exceptions. But time can run out here alone, which must halt it too."""
    if isinstance(error, Halted):
        live.on_fault(error)


def _without_settings(change: Change) -> Change:
    if change.room:
        change.room.pop("slow_ms", None)
    return change
