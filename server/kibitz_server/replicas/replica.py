"""A room that this process has open: its journal, its audience and its timers, wired together."""

import asyncio
from collections.abc import Callable
from functools import partial

from kibitz_protocol import Close
from kibitz_server.access.limits import Bucket
from kibitz_server.audience.feed import Audience
from kibitz_server.audience.presence import Presence
from kibitz_server.audience.ticks import Ticks
from kibitz_server.audience.viewer import Viewer
from kibitz_server.context import Context
from kibitz_server.replicas.journal import Done, Journal, Owner
from kibitz_server.replicas.settler import settle
from kibitz_server.rooms.change import Answer, Change
from kibitz_server.rooms.commands import Command, Join, Retire, Sit, Wake
from kibitz_server.rooms.room import Room
from kibitz_server.runtime.tasks import Job, Timer
from kibitz_server.stores.backend import Entry
from kibitz_server.stores.errors import NewerData, RoomGone, StoreError, StoreUnavailable

SETTLE_SECONDS = 2.0
"""A room is settled within twice this of its last entry, which is within the store's grace."""
WAKE_RETRY_SECONDS = 1.0
WHY_EVICTED = {Close.SEAT_TAKEN: "This seat was opened elsewhere.", Close.FORBIDDEN: "The host has closed this seat."}


class LiveRoom(Owner):
    def __init__(self, context: Context, room_id: str, on_closed: Callable[["LiveRoom"], None]) -> None:
        self.context, self.id, self._on_closed = context, room_id, on_closed
        self.journal = Journal(context, room_id, self)
        self.audience = Audience(context, self.journal)
        self.presence = Presence(context, self.journal, self.audience, self._on_counted)
        self.settling = Job(context.tasks, partial(settle, self))
        self.waiting: dict[str, Callable[[Answer], None]] = {}
        """Who gets the answers, by the key of a request or a connection."""
        self.seat_buckets: dict[str, Bucket | None] = {}
        self.closed: tuple[Close, str] | None = None
        self.in_lobby = False
        self._ticks = Ticks(context, self.journal, self.audience)
        self._settle_timer = Timer(self._settle_when_quiet)
        self._busy = False
        self._idle_timer = Timer(self._close_if_idle)
        self._wake_timer = Timer(self._wake)
        self._wake_at: int | None = None

    @property
    def room(self) -> Room:
        return self.journal.room

    def start(self) -> None:
        """Call this once the journal is loaded."""
        self.context.store.backend.listen(self.id, self)
        self.keep_open()
        self.on_applied(None)

    def keep_open(self) -> None:
        if not self.audience and not self.closed:
            self._idle_timer.set(self.context.settings.idle_seconds)

    def close(self, code: Close, reason: str) -> None:
        if self.closed:
            return
        self.closed = code, reason
        for viewer in self.audience.everyone():
            viewer.close(code, reason)
        for timer in self._timers:
            timer.cancel()
        self._idle_timer.set(self.context.settings.idle_seconds)
        self.presence.stop()
        self.context.store.backend.stop_listening(self.id)
        self._on_closed(self)

    def join(self, viewer: Viewer) -> None:
        self._idle_timer.cancel()
        self.audience.join(viewer)
        self.presence.changed(newcomer=True)
        self._ticks.keep_going()

    def leave(self, viewer: Viewer) -> None:
        self.audience.leave(viewer)
        if not self.closed:
            self.presence.changed()
            self.keep_open()

    def submit(self, command: Command, done: Done) -> None:
        """`Journal.append`, and then whatever the entry leaves to do."""
        self.journal.append(command, partial(self._submitted, done))

    async def append(self, command: Command) -> None:
        outcome: asyncio.Future[StoreError | None] = asyncio.get_running_loop().create_future()
        self.submit(command, lambda error: None if outcome.done() else outcome.set_result(error))
        if error := await outcome:
            raise error

    async def ask(self, command: Join | Sit) -> str:
        """Returns the seat, or raises the refusal."""
        answers: list[Answer] = []
        self.waiting[command.key] = answers.append
        try:
            await self.append(command)
        finally:
            del self.waiting[command.key]
        if not answers:
            raise StoreUnavailable("The store's answer was lost. Try again.")
        if answers[0].refusal:
            raise answers[0].refusal
        return answers[0].seat

    async def refresh(self) -> None:
        """Makes the room show all that has happened before this call."""
        await self.journal.catch_up.run()
        if self.room.state.deleted:
            raise RoomGone
        await self.fire_overdue()

    async def fire_overdue(self) -> None:
        room, current = self.room, self.room.round
        if room.state.deleted:
            return
        if current.outdated and current.state.phase != "finished":
            await self.append(Retire(current.state.number, room.rules.game.version))
        if (deadline := room.next_deadline()) is not None and deadline <= self.context.store.now():
            await self.append(Wake())

    # What the store hints at.

    def on_entry(self, entry: Entry) -> None:
        self.journal.hear(entry)

    def on_presence(self) -> None:
        if self.audience:
            self.presence.changed()

    def on_listening(self) -> None:
        self.journal.catch_up.request()
        self.on_presence()

    # What the journal reports.

    def on_change(self, change: Change) -> None:
        if change.whole:
            self._ticks.timer.cancel()
        self.audience.add(change)

    def on_applied(self, answer: Answer | None) -> None:
        room = self.journal.room
        if room.state.deleted:
            self.close(Close.NO_ROOM, "This room was deleted.")
        if answer is not None:
            if answer.evicts and (evicted := self.audience.players.get(answer.evicts[0])):
                evicted.close(answer.evicts[1], WHY_EVICTED[answer.evicts[1]])
            if tell := self.waiting.get(answer.key):
                tell(answer)
        self.audience.deliver()
        if not self.closed:
            self._ticks.keep_going()
            if (deadline := room.next_deadline()) != self._wake_at:
                self._wake_for(deadline)

    def on_reloaded(self) -> None:
        for seat_id, player in list(self.audience.players.items()):
            seat = self.room.seats.by_id.get(seat_id)
            if seat is None or seat.holder != player.key:
                player.close(Close.TRY_LATER, "The room was reloaded. Take the seat again.")
        self.on_change(Change(self.context.store.now(), whole=True))
        self.on_applied(None)
        self.presence.changed(newcomer=True)

    def on_lost(self, error: RoomGone | NewerData) -> None:
        self.close(Close.NO_ROOM if isinstance(error, RoomGone) else Close.RESTARTING, str(error))

    def _submitted(self, done: Done, error: StoreError | None) -> None:
        state = self.journal.room.state
        self._busy = True
        if error is None and (state.deleted or state.finished_seq > self.journal.archived_seq):
            self.settling.request()
        elif not self._settle_timer.is_set:
            self._settle_when_quiet()
        done(error)

    def _settle_when_quiet(self) -> None:
        """Each append puts the due mark off, so a busy room needs no settling unless the lobby shows it."""
        if self.closed:
            return
        if not self._busy or self.room.profile.public:
            self.settling.request()
        if self._busy:
            self._busy = False
            self._settle_timer.set_roughly(SETTLE_SECONDS)

    def _on_counted(self) -> None:
        if self.room.profile.public and not self.closed:
            self.settling.request()

    def _wake_for(self, deadline: int | None) -> None:
        self._wake_at = deadline
        if deadline is None:
            self._wake_timer.cancel()
        else:
            self._wake_timer.set((deadline + 2 - self.context.store.now()) / 1000)

    def _wake(self) -> None:
        self._wake_timer.set(WAKE_RETRY_SECONDS)
        self.submit(Wake(), self._woke)

    def _woke(self, error: StoreError | None) -> None:
        if error is None and not self.closed:
            # The store's clock may have been just short of the deadline.
            self._wake_for(self.room.next_deadline())

    def _close_if_idle(self) -> None:
        if self.journal.in_flight or (self.presence.pending and not self.closed):
            self._idle_timer.set(self.context.settings.idle_seconds)
            return
        self.close(Close.TRY_LATER, "The room was put away. Open it again.")
        # Each part refers back here. Without those cycles the memory is free now, and not at the next full collection.
        self.journal.close()
        self.presence.close()
        self.settling.close()
        for timer in self._timers:
            timer.close()

    @property
    def _timers(self) -> tuple[Timer, ...]:
        return self._settle_timer, self._idle_timer, self._wake_timer, self._ticks.timer
