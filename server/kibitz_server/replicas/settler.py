"""Settles a room: finishes the work that its entries set off, and then moves its due mark.

Any process can do it, at any time, and twice. So if one dies halfway, the mark brings another to finish.
"""

import asyncio
from collections.abc import Collection
from contextlib import suppress

from kibitz_protocol import Close
from kibitz_server.context import Context
from kibitz_server.players import rated_rounds, room_lists
from kibitz_server.records import leaderboards, listings, lobby
from kibitz_server.records.lobby import Headcount
from kibitz_server.replicas.archive import Archive
from kibitz_server.replicas.follower import Follower
from kibitz_server.replicas.live_recorder import LiveRecorder
from kibitz_server.replicas.replica import Replica
from kibitz_server.replicas.sealer import Sealer
from kibitz_server.rooms.change import Change
from kibitz_server.rooms.commands import Delete, Rated
from kibitz_server.rooms.room import Room
from kibitz_server.runtime.beats import RoughTimer
from kibitz_server.runtime.tasks import Job
from kibitz_server.settings import DAY_MS, Settings
from kibitz_server.stores.errors import RoomGone, StoreFull, StoreUnavailable
from kibitz_server.stores.store import Store

QUIET_SECONDS = 2.0
"""A room is settled within twice this of its last entry, which is before the due mark brings another process."""
RETRY_SECONDS = 5.0


def expiry_of(room: Room, settings: Settings, store: Store) -> int | None:
    if not settings.keep_days:
        return None
    if room.state.moved_at is None:
        return store.sure_of(room.state.created_at + int(settings.keep_unplayed_days * DAY_MS))
    return store.sure_of(room.state.moved_at + int(settings.keep_days * DAY_MS))


class Settler(Follower):
    def __init__(
        self,
        context: Context,
        archive: Archive,
        sealer: Sealer,
        replica: Replica,
        recorder: LiveRecorder,
        archived_seq: int,
    ) -> None:
        self._store, self._settings, self._archive = context.store, context.settings, archive
        self._sealer, self._replica, self._room = sealer, replica, replica.room
        self._recorder = recorder
        self._job, self._retry, self._timer = Job(context.tasks), Job(context.tasks), RoughTimer(context.beats)
        self._archived_seq = archived_seq
        """As far as this process has seen. The store may be further."""
        self._headcount = Headcount()
        self._appended_lately = self._in_lobby = self._erased = False
        self._listed_for: Collection[str] = ()
        """The players in whose lists this process has entered the room."""

    async def settle(self) -> None:
        await self._job.run(self._settle)

    async def settle_overdue(self) -> None:
        """For a room whose due mark has passed. The store may have lost writes, so nothing is taken as done."""
        self.on_reloaded()
        await self.settle()

    async def archive_finished_rounds(self) -> None:
        if self._can_archive():
            await self.settle()

    async def keep_journal_short(self) -> None:
        """Before an entry that is no move, as nothing else limits how many of those a round has."""
        if self._room.needs_seal(self._settings):
            await self.settle()

    async def list_for(self, seats: dict[str, str | None]) -> None:
        """Brings the room up to date in some players' lists. `seats` is by player."""
        await room_lists.enter(self._store, self._room, new := [each for each in seats if each not in self._listed_for])
        self._listed_for = {*self._listed_for, *new}
        await room_lists.update(self._store, self._room, seats)

    def on_counted(self, headcount: Headcount) -> None:
        self._headcount = headcount
        if self._room.profile.public and not self._replica.closed:
            self._job.request(self._settle)

    def on_change(self, change: Change) -> None:
        """The lobby and the leaderboards follow the host's changes at once."""
        if change.room and ("public" in change.room or ("seats" in change.room and self._room.mode.ranked)):
            self._job.request(self._settle)

    def on_appended(self) -> None:
        self._appended_lately = True
        if self._can_archive() or self._room.needs_seal(self._settings):
            self._job.request(self._settle)
        elif self._timer.beat is None:
            self._settle_when_quiet()

    def on_reloaded(self) -> None:
        self._archived_seq, self._in_lobby, self._listed_for = 0, False, ()

    def on_closed(self, code: Close, reason: str) -> None:
        self._timer.cancel()

    def _can_archive(self) -> bool:
        room, archived_seq = self._room, self._archived_seq
        return room.finished_seq > archived_seq and room.archivable(self._store.now())[0] > archived_seq

    def _settle_when_quiet(self) -> None:
        """Each append puts the due mark off, so a busy room needs no settling unless the lobby shows it."""
        if not self._appended_lately or self._room.profile.public:
            self._job.request(self._settle)
        if self._appended_lately:
            self._appended_lately = False
            self._timer.set(QUIET_SECONDS, self._settle_when_quiet)

    async def _try_to_settle(self) -> None:
        if self._erased:
            return
        try:
            await self._replica.fire_overdue()
            await self._delete_if_expired()
            await self._seal_if_needed()
            await (self._finish_deleting() if self._room.deleted else self._finish_work())
        except RoomGone:
            # Another process erased it, perhaps before the rows that this one has just written.
            if self._room.profile.public or self._room.state.unlisted:
                await lobby.remove(self._store, self._room)
            await room_lists.remove(self._store, self._room)
            await self._erase()

    async def _settle(self) -> None:
        try:
            await self._try_to_settle()
        except StoreUnavailable:
            # A row may have been written for a room that was erased meanwhile. No due mark would bring anyone to it.
            self._retry.request(self._settle_later)
            raise

    async def _settle_later(self) -> None:
        await asyncio.sleep(RETRY_SECONDS)
        self._job.request(self._settle)

    async def _delete_if_expired(self) -> None:
        expiry = expiry_of(self._room, self._settings, self._store)
        if not self._room.deleted and expiry is not None and expiry <= self._store.now():
            await self._replica.ask(Delete(only_after=self._room.seq))

    async def _seal_if_needed(self) -> None:
        if self._room.needs_seal(self._settings) and not self._room.deleted:
            with suppress(StoreFull):
                await self._sealer.seal(self._room, "abandoned" if self._room.is_abandoned(self._settings) else None)
            await self._replica.catch_up()

    async def _finish_deleting(self) -> None:
        finished_seq = self._room.finished_seq
        if finished_seq <= self._archived_seq or await self._archive.report_rounds(self._room):
            await self._erase()

    async def _erase(self) -> None:
        await listings.erase_room(self._store, self._room.id)
        self._erased = True

    async def _archive_up_to(self, finished_seq: int) -> int:
        if (recorded := self._recorder.take(self._archived_seq, finished_seq)) is None:
            return await self._archive.archive_rounds(self._room, self._replica.payer, finished_seq)
        if not (archived_seq := await self._archive.archive_recorded(self._room, recorded)):
            # The store has lost something, perhaps that very ending. So look at the room afresh.
            self._job.request(self._settle)
        return archived_seq

    async def _finish_work(self) -> None:
        # The room moves on during each await. Whoever appends those entries settles it again.
        room, position = self._room, self._room.position
        finished_seq, more_to_archive_at = room.archivable(self._store.now())
        due = [more_to_archive_at, room.unwatched_deadline(), expiry_of(room, self._settings, self._store)]
        if finished_seq > self._archived_seq:
            self._archived_seq = await self._archive_up_to(finished_seq)
            if self._archived_seq < finished_seq:
                return  # The mark stays, so this is tried again.
        if finished_seq and room.awaits_ratings:
            await self._replica.ask(Rated(await rated_rounds.changes_in(self._store, room.id)))
        if (seats := room.seats.by_player()) and not room.deleted:
            await self.list_for(seats)
        if room.mode.ranked and not room.deleted and (name := room.seats.last_names.get(room.host)):
            await leaderboards.rename(self._store, room.id, name)
        if room.state.unlisted:
            await lobby.remove(self._store, room)
        elif room.profile.public and not room.deleted:
            if not self._in_lobby:
                await lobby.enter(self._store, room)
                self._in_lobby = True
            headcount = self._headcount
            await lobby.update(self._store, room, headcount)
            # If the viewers' process dies, someone must come and count again.
            due.append(headcount.good_until)
        next_due = min((time for time in due if time is not None), default=None)
        # Even if the room has moved on, because this is what tells of an erasure that the rows above came too late for.
        is_settled = await self._store.settle(room.id, position, next_due, archived=finished_seq)
        if not is_settled and finished_seq and room.position == position:
            # The store may have lost the archive. Each try puts the due mark off, so no sweep would come to find that.
            self._archived_seq = (await self._store.checkpoint(room.id)).archived_seq
