"""Keeps one room in step with its journal, whichever process appends to it."""

from collections import deque
from collections.abc import Callable
from functools import partial

from kibitz_server.context import Context
from kibitz_server.rooms import commands
from kibitz_server.rooms.change import Answer, Change
from kibitz_server.rooms.commands import Command, Delete, Sit, Wake
from kibitz_server.rooms.room import Room
from kibitz_server.runtime.tasks import Job
from kibitz_server.stores.backend import Entry
from kibitz_server.stores.errors import NewerData, RoomGone, StoreError, StoreUnavailable

CHECKPOINT_EVERY = 256
LOAD_TRIES = 10
"""Each restart trims the journal, perhaps under a reader."""
REMEMBERED_ENTRIES = 256
VITAL = {Sit, Wake, Delete}
"""A full store takes these, so that people can see why their moves fail, and can free space."""

Done = Callable[[StoreError | None], None]


class Owner:
    """Hears what the journal does. This base ignores it."""

    def on_change(self, change: Change) -> None: ...

    def on_applied(self, answer: Answer | None) -> None: ...

    def on_reloaded(self) -> None: ...

    def on_lost(self, error: RoomGone | NewerData) -> None: ...


async def read_start(context: Context, room_id: str, *, oldest: bool = False) -> tuple[Room, int]:
    """The room at a checkpoint, or else at its first entry; and the entry up to which it is archived."""
    # The first archiving can trim the journal between the two reads. Then there is a checkpoint.
    for _ in range(2):
        checkpoint = await context.store.checkpoint(room_id, oldest=oldest)
        if checkpoint.state:
            return Room.load(checkpoint.state, context.games), checkpoint.archived_seq
        _, entries = await context.store.read(room_id, 0, limit=1)
        if entries and entries[0].seq == 1:
            return Room.create(entries[0], context.games), 0
    raise StoreUnavailable("The room has neither a checkpoint nor its first entry.")


class Journal:
    __slots__ = ("_applied", "_context", "_id", "_owner", "archived_seq", "catch_up", "in_flight", "room")

    room: Room

    def __init__(self, context: Context, room_id: str, owner: Owner) -> None:
        self._context, self._id = context, room_id
        self._owner = owner
        self._applied: deque[str] | None = None
        self.catch_up = Job(context.tasks, self._catch_up)
        self.archived_seq = 0
        self.in_flight = 0

    async def load(self) -> None:
        """Reads the room aside, so that no viewer sees it halfway."""
        for _ in range(LOAD_TRIES):
            room, archived_seq = await read_start(self._context, self._id)
            if await self._read_on(room, partial(room.apply, emit=lambda change: None)):
                room.report_faults(partial(self._context.report_fault, room.profile.game))
                self.room, self.archived_seq, self._applied = room, archived_seq, None
                return
        raise StoreUnavailable("The room's journal does not follow from its checkpoint.")

    def append(self, command: Command, done: Done) -> None:
        """Calls back with an error, or once the room has caught up with the entry.

        By then its answer has been given, unless a reload passed over the entry or the store lost it.
        """
        appended = partial(self._appended, done, self._context.clock.monotonic())
        self._context.store.append(self._id, commands.encode(command), appended, even_if_full=type(command) in VITAL)
        self.in_flight += 1

    def close(self) -> None:
        self.catch_up.close()
        self._owner = Owner()

    def hear(self, entry: Entry) -> None:
        """Takes a hint. With several processes each entry can come twice, so ids are remembered from now on."""
        if self._applied is None:
            self._applied = deque([self.room.state.entry_id], REMEMBERED_ENTRIES)
        if not self._offer(entry):
            self.catch_up.request()

    def _appended(self, done: Done, sent: float, result: Entry | StoreError) -> None:
        self.in_flight -= 1
        if isinstance(result, StoreError):
            if isinstance(result, RoomGone | NewerData):
                self._owner.on_lost(result)
            done(result)
            return
        if (timing := self._context.metrics.append).due():
            timing.since(sent)
        if self._offer(result):
            done(None)
        else:
            self._context.tasks.spawn(self._catch_up_then(done))
        if result.seq % CHECKPOINT_EVERY == 0:
            self._context.tasks.spawn(self._save_checkpoint())

    def _offer(self, entry: Entry) -> bool:
        """Whether the room has this entry now."""
        if not self.room.is_next(entry):
            return self._applied is not None and entry.id in self._applied
        try:
            self._apply(entry)
        except NewerData as error:
            self._owner.on_lost(error)
        return True

    def _apply(self, entry: Entry) -> None:
        if self._applied is not None:
            self._applied.append(entry.id)
        self._owner.on_applied(self.room.apply(entry, self._owner.on_change))

    async def _catch_up_then(self, done: Done) -> None:
        try:
            await self.catch_up.run()
        except StoreError as error:
            done(error if isinstance(error, RoomGone | NewerData) else StoreUnavailable(str(error)))
        else:
            done(None)

    async def _catch_up(self) -> None:
        try:
            if not await self._read_on(self.room, self._apply):
                await self.load()
                self._owner.on_reloaded()
        except (RoomGone, NewerData) as error:
            self._owner.on_lost(error)
            raise

    async def _read_on(self, room: Room, apply: Callable[[Entry], object]) -> bool:
        """Applies entries up to the head. False if the journal no longer follows from this room."""
        while True:
            before = room.position
            head, entries = await self._context.store.read(self._id, before.seq)
            follows = (entries[0].seq - 1, entries[0].previous_id) == before if entries else head == before
            if not follows:
                if room.position == before:
                    return False
                continue
            for entry in entries:
                if room.is_next(entry):
                    apply(entry)
                elif entry.seq > room.state.seq:
                    return False
            if room.state.seq >= head.seq:
                return True

    async def _save_checkpoint(self) -> None:
        await self._context.store.save_checkpoint(self._id, self.room.position, self.room.save())
