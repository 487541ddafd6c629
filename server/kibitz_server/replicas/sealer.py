"""Seals a round in play, so that its boards and its replay so far outlast the code that made them."""

import asyncio

from msgspec import Raw

from kibitz_server.context import Context
from kibitz_server.replicas.archive import Archive
from kibitz_server.replicas.journal import BROKEN, READ_TRIES
from kibitz_server.replicas.rerun import Rerun, Reruns, written_both
from kibitz_server.rooms import commands
from kibitz_server.rooms.change import Sealed
from kibitz_server.rooms.commands import Seal
from kibitz_server.rooms.room import Room, lacks_version
from kibitz_server.rooms.round import Ending
from kibitz_server.stores.errors import NewerData, Overtaken, StoreUnavailable

APPEND_TRIES = 5
HANDOVER_SECONDS = 0.5
"""A server that stops closes its sockets first, and says within this time that it is about to seal their rooms."""


def is_exposed(room: Room) -> bool:
    """Whether a change to its game's code would change what people have seen. Archiving covers a finished round."""
    current = room.round
    is_unsealed = room.state.sealed_seq < room.seq and not room.deleted
    return is_unsealed and current.can_change and current.phase == "playing"


class Sealer:
    def __init__(self, context: Context, reruns: Reruns, archive: Archive) -> None:
        self._store, self._processes, self._pacer = context.store, context.processes, context.pacer
        self._most_bytes = context.settings.max_replay_bytes
        self._reruns, self._archive = reruns, archive

    async def put_away(self, room: Room, last_move_was_here: bool | None) -> None:
        """For a room that this process no longer follows. None means that it saw no move."""
        if not (rules := room.round.rules) or not room.round.can_change or room.deleted:
            return
        # Where code differs, the seal must have the boards that the players were shown. In doubt, those are the older.
        rivals = self._processes.with_earlier_code if last_move_was_here is None else self._processes.with_other_code
        if not last_move_was_here and await rivals(rules):
            return
        if is_exposed(room):
            await self.seal(room)
        elif room.finished_seq:
            await self._archive.archive_rounds(room)

    async def check_not_being_sealed(self, room: Room) -> None:
        """For a room that has just been loaded, perhaps with other code than its last viewers had."""
        rules = room.round.rules
        if rules is not None and is_exposed(room) and self._processes.may_differ_on(rules):
            if not await self._processes.with_other_code(rules):
                return
            await asyncio.sleep(HANDOVER_SECONDS)
            if any(process.stopping for process in await self._processes.with_other_code(rules)):
                raise NewerData("This room is being handed over by a server that is stopping. Try again.")

    async def take_over(self, room: Room) -> None:
        """For a room that needs a version which this process lacks. If no living process has it, the round ends."""
        if await self._processes.any_has(room.profile.game, room.lacking):
            raise lacks_version(room.profile.game)
        if room.round.phase == "finished":
            await self._archive.archive_rounds(room)
        else:
            await self.seal(room, "rules_changed" if room.round.lacks_rules else None)

    async def seal(self, room: Room, ending: Ending | None = None) -> None:
        """Seals the room as it is at the head of its journal. `ending` counts only while it has the same round."""
        number = room.round.number
        for _ in range(READ_TRIES):
            if room.finished_seq > room.state.sealed_seq:
                await self._archive.archive_rounds(room)
            async with self._reruns.of(room.id, self._pacer.pause_for(None)) as rerun:
                if await self._seal_head(rerun, number, ending):
                    return
                room = rerun.room
        raise StoreUnavailable(BROKEN)

    async def _seal_head(self, rerun: Rerun, number: int, ending: Ending | None) -> bool:
        """False if the journal has to be read afresh."""
        room = rerun.room
        for _ in range(APPEND_TRIES):
            if not await rerun.play_to() or room.finished_seq > rerun.archived_seq:
                return room.deleted
            ends = ending if room.round.number == number and room.round.phase != "finished" else None
            if room.deleted or (room.state.sealed_seq == room.seq and not ends):
                return True
            seal = await self._seal_of(rerun, ends)
            text, room_format = commands.encode(seal)
            try:
                entry = await self._store.append_and_wait(
                    room.id, text, room_format=room_format, only_after=room.position.id
                )
            except Overtaken:
                # Keep the replay as written, so that the next try has only the new moves to add, and is quick.
                rerun.recorder.on_change(Sealed(self._store.now(), replays=seal.replays))
                continue
            # A round that ends here is trimmed once it is archived.
            if not ends and await rerun.play_to(entry.seq):
                await self._store.archive(
                    room.id, room.position, room.save(), [], self._most_bytes, since=rerun.archived_seq
                )
            return True
        raise StoreUnavailable("The room kept moving on before it could be sealed.")

    async def _seal_of(self, rerun: Rerun, ends: Ending | None) -> Seal:
        current, recording = rerun.room.round, rerun.recorder.in_play
        earlier, current.state.ended_by = current.state.ended_by, ends or current.state.ended_by
        seal, current.state.ended_by = Seal(Raw(rerun.room.save())), earlier
        most = self._most_bytes
        if recording and (both := await written_both(recording, rerun.pause, has_mask=current.masked, most_bytes=most)):
            seal.replay, seal.masked_replay = both
        return seal
