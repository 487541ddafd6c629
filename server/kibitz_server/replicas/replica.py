"""One room in this process's memory, kept in step with its journal whichever process appends to it."""

import asyncio
from collections import deque
from collections.abc import Callable
from functools import partial

from kibitz_protocol import Close
from kibitz_server.access.allowance import LARGE_BOARD_CELLS
from kibitz_server.context import Context
from kibitz_server.games.errors import Halted
from kibitz_server.replicas.follower import Follower, Roll
from kibitz_server.replicas.journal import Journals, apply_in_turns
from kibitz_server.replicas.outcome import Outcome, Refused, Unknown, close_for
from kibitz_server.rooms import commands
from kibitz_server.rooms.applying import apply
from kibitz_server.rooms.change import Answer, Change, Receipt
from kibitz_server.rooms.commands import Command, Delete, Sit, Wake
from kibitz_server.rooms.room import Room, ignore_fault, lacks_version
from kibitz_server.runtime.pacer import Pause
from kibitz_server.runtime.tasks import Job, Timer
from kibitz_server.stores.backend import Entry
from kibitz_server.stores.errors import NewerData, Overtaken, StoreError, StoreFull, StoreUnavailable

CHECKPOINT_EVERY = 256
REMEMBERED_ENTRIES = 256
STORED_WHEN_FULL = {Sit, Wake, Delete}
"""Commands that are stored even when the store is full, so that people can see why moves fail, and can free space."""
LATE_MS = 250
"""An entry that comes this long after a game's deadline may fire very many, so it is applied in turns."""
MOST_LATE_DIFFS = 100
SLOW_SECONDS = 0.01
"""After an entry that takes this long to apply, the next waits its turn with other long work."""
WAKE_TRIES = 3
PUT_AWAY = "The room was put away. Open it again."

Done = Callable[[Outcome], None]


class Replica:
    def __init__(self, context: Context, journals: Journals, room: Room) -> None:
        self._store, self._tasks, self._pacer, self._journals = context.store, context.tasks, context.pacer, journals
        self._timing, self._idle_seconds = context.metrics.append, context.settings.idle_seconds
        self._faults, self._halts, self._limits = context.faults, context.halts, context.limits
        self.room, room.is_shown = room, True
        room.report_faults(self._on_fault)
        self._halted = False
        """The room may then be halfway through an entry."""
        self._now, self._is_timed, self._is_slow = context.clock.monotonic, room.can_change, False
        self.closed: tuple[Close, str] | None = None
        self.in_flight = 0
        """Commands that the store has yet to answer."""
        self.payer: str | None = None
        """The address that last moved here. It pays for the long steps of a large board."""
        self._set_followers([])
        self._waiting: dict[Receipt, Done] = {}
        self._applied_ids: deque[str] | None = None
        self._catching_up, self._idle_timer = Job(context.tasks), Timer()
        self._store.listen(room.id, self)
        self.keep_open()

    def follow(self, follower: Follower) -> None:
        self._set_followers([*self._followers, follower])

    def submit(self, command: Command, done: Done, *, only_next: bool = False, address: str | None = None) -> None:
        """Appends a command, and calls back once with its outcome. An answer comes as its entry is applied.

        With `only_next`, the command is dropped if any entry that this room lacks is in the journal.
        """
        text, room_format = commands.encode(command)
        if (receipt := command.receipt) is not None:
            self._waiting[receipt] = done
        self.in_flight += 1
        self.payer = address or self.payer
        self._store.append(
            self.room.id,
            text,
            partial(self._on_stored, receipt, done, self._timing.begin() if self._timing.due() else None),
            even_if_full=type(command) in STORED_WHEN_FULL,
            room_format=room_format,
            only_after=self.room.position.id if only_next else "",
            address=address,
        )

    async def ask(self, command: Command, *, only_next: bool = False) -> Answer:
        """`submit`, for a caller that waits. Any outcome but an answer is raised."""
        ended: asyncio.Future[Outcome] = asyncio.get_running_loop().create_future()
        self.submit(command, lambda outcome: None if ended.done() else ended.set_result(outcome), only_next=only_next)
        if not isinstance(outcome := await ended, Answer):
            raise outcome.error
        return outcome

    async def catch_up(self) -> None:
        """Applies every entry that was stored before this call."""
        await self._catching_up.run(self._catch_up)

    def catch_up_soon(self) -> None:
        self._catching_up.request(self._catch_up)

    async def fire_overdue(self) -> None:
        """Fires any deadline that has passed."""
        self._check_not_halted()
        room, now = self.room, self._store.now()
        # An entry that overtakes the wake-up may be from just before the deadline.
        for _ in range(WAKE_TRIES):
            if room.deleted or (deadline := room.next_deadline()) is None or deadline > now:
                return
            await self.ask(Wake(), only_next=True)

    def keep_open(self) -> None:
        """Starts the idle time again."""
        if not self.closed:
            self._idle_timer.set(self._idle_seconds, self._close_if_idle)

    def close(self, code: Close, reason: str) -> None:
        """Commands that are on their way still get their outcomes."""
        if not self.closed:
            self.closed, followers = (code, reason), self._followers
            self._set_followers([])
            self._idle_timer.cancel()
            self._store.stop_listening(self.room.id)
            self.room.report_faults(ignore_fault)  # Or the two would keep each other in memory.
            for follower in followers:
                follower.on_closed(code, reason)

    def call_roll(self, roll: Roll) -> None:
        for follower in self._followers:
            follower.on_roll(roll)

    # These four hear the store's hints.

    def on_entry(self, entry: Entry) -> None:
        if self._applied_ids is None:
            # Another process has the room open, so from now on an entry can come both as a hint and as an answer.
            self._applied_ids = deque([self.room.position.id], REMEMBERED_ENTRIES)
        if not self._offer(entry):
            self.catch_up_soon()

    def on_presence(self) -> None:
        for follower in self._followers:
            follower.on_presence_hint()

    def on_signal(self, signal: str) -> None:
        for follower in self._followers:
            follower.on_signal(signal)

    def on_listening(self) -> None:
        self.catch_up_soon()
        self.on_signal("")
        self.on_presence()

    def _set_followers(self, followers: list[Follower]) -> None:
        self._followers: list[Follower] = followers
        # Every move has these three events, so they skip the followers that would ignore them.
        self._hearing_changes, self._hearing_applied, self._hearing_appended = (
            [follower for follower in followers if follower.hears(event)]
            for event in ("on_change", "on_applied", "on_appended")
        )

    def _on_stored(self, receipt: Receipt | None, done: Done, sent: float | None, result: Entry | StoreError) -> None:
        self.in_flight -= 1
        if sent is not None:
            self._timing.end(sent)
        if isinstance(result, Entry) and self._offer(result):
            self._conclude(receipt, done, result)
        elif isinstance(result, Entry | Overtaken):
            self._tasks.spawn(self._conclude_after_catching_up(receipt, done, result))
        else:
            self._close_if_lost(result)
            self._conclude(receipt, done, result)

    async def _conclude_after_catching_up(self, receipt: Receipt | None, done: Done, result: Entry | Overtaken) -> None:
        try:
            await self.catch_up()
        except StoreError as error:
            # Reading can fail on a full store too, but the command was not refused.
            self._conclude(receipt, done, StoreUnavailable(str(error)) if isinstance(error, StoreFull) else error)
        else:
            self._conclude(receipt, done, result)

    def _conclude(self, receipt: Receipt | None, done: Done, result: Entry | StoreError) -> None:
        """The store has answered and the room has caught up, so a command that has no outcome yet gets it now."""
        if isinstance(result, Entry):
            if result.seq % CHECKPOINT_EVERY == 0:
                self._tasks.spawn(self._save_checkpoint())
            for follower in self._hearing_appended:
                follower.on_appended()
        if receipt is not None and self._waiting.pop(receipt, None) is None:
            return
        if isinstance(result, StoreFull):
            done(Refused(result))
        elif not isinstance(result, Entry | Overtaken):
            done(Unknown(result))
        elif receipt is None:
            done(Answer())
        else:
            # The room was reloaded past the entry, or ignored it, or the store has lost it since.
            done(Unknown(StoreUnavailable("The store's answer was lost. Try again.")))

    def _offer(self, entry: Entry) -> bool:
        """Applies an entry if it is the next, and quick to apply. Returns whether the room has it now."""
        if self._halted:
            return False
        if not self.room.is_next(entry):
            return self._applied_ids is not None and entry.id in self._applied_ids
        if self._is_slow or (self.room.round.has_deadlines and self._is_late(entry)):
            return False
        try:
            if self._is_timed or self.room.round.state.plan.cells > LARGE_BOARD_CELLS:
                self._play_timed(entry)
            else:
                self._announce(entry, apply(self.room, entry, self._emit))
        except (NewerData, Halted) as error:
            self._close_if_lost(error)
            return False
        return True

    def _play_timed(self, entry: Entry) -> None:
        with self._limits.step_on(self.room.round.plan.cells, self.payer):
            began = self._now()
            answer = apply(self.room, entry, self._emit)
            self._is_slow = self._is_timed and self._now() - began > SLOW_SECONDS
            self._announce(entry, answer)

    def _is_late(self, entry: Entry) -> bool:
        return (deadline := self.room.next_deadline()) is not None and entry.at - deadline > LATE_MS

    def _emit(self, change: Change) -> None:
        for follower in self._hearing_changes:
            follower.on_change(change)
        if change.whole or (change.room and "seats" in change.room):
            for follower in self._followers:
                follower.on_seats_changed()

    def _announce(self, entry: Entry, answer: Answer | None) -> None:
        if self._applied_ids is not None:
            self._applied_ids.append(entry.id)
        if self.room.deleted:
            self.close(Close.NO_ROOM, "This room was deleted.")
        # The sender comes first, so that a mover gets its diff and its ack in one write.
        if answer is not None and answer.receipt and (done := self._waiting.pop(answer.receipt, None)):
            done(answer if answer.refusal is None else Refused(answer.refusal))
        for follower in self._hearing_applied:
            follower.on_applied(answer)

    async def _catch_up(self) -> None:
        try:
            self._check_not_halted()
            if not await self._journals.read_on(self.room, partial(self._take, self._pacer.pause_for(None))):
                await self._reload()
            self._check_not_halted()
        except StoreError as error:
            self._close_if_lost(error)
            raise

    async def _take(self, pause: Pause, entry: Entry) -> None:
        await pause()
        self._check_not_halted()
        if not self.room.is_next(entry):
            return
        if not self._is_late(entry):
            self._play_timed(entry)
            await pause()
            return
        # On a copy, because viewers and checkpoints must never meet a room that is halfway through an entry.
        aside, changes = self.room.copy(), list[Change]()
        answer = await apply_in_turns(aside, entry, changes.append, pause)
        if self.room.is_next(entry):
            self.room.become(aside)
            for change in changes if len(changes) <= MOST_LATE_DIFFS else [Change(entry.at, whole=True)]:
                self._emit(change)
            for follower in self._followers:
                follower.on_leap()
            self._announce(entry, answer)

    async def _reload(self) -> None:
        loaded, _ = await self._journals.load(self.room.id)
        if loaded.lacking:
            raise lacks_version(loaded.profile.game)
        self.room.become(loaded)
        self._applied_ids = None
        if self.room.deleted:
            self.close(Close.NO_ROOM, "This room was deleted.")
        self._emit(Change(self._store.now(), whole=True))
        for follower in self._followers:
            follower.on_leap()
            follower.on_reloaded()
        for follower in self._hearing_applied:
            follower.on_applied(None)

    async def _save_checkpoint(self) -> None:
        self._check_not_halted()
        await self._store.save_checkpoint(self.room.id, self.room.position, self.room.save())

    def _on_fault(self, error: Exception) -> None:
        if isinstance(error, Halted):
            self._close_if_lost(error)
        else:
            self._faults.report(self.room.profile.game, error)

    def _check_not_halted(self) -> None:
        if self._halted:
            raise Halted

    def _close_if_lost(self, error: StoreError) -> None:
        if isinstance(error, Halted):
            self._halted = True
            self._halts.record(self.room.id, error)
        if (code := close_for(error)) is not None:
            self.close(code, str(error))

    def _close_if_idle(self) -> None:
        if self.in_flight or any(follower.is_busy() for follower in self._followers):
            self.keep_open()
        else:
            self.close(Close.TRY_LATER, PUT_AWAY)
