"""Plays a journal again from its oldest checkpoint, to archive finished rounds or to show one in play.

So a live room records nothing, and any process can finish what another began.
"""

import asyncio
from contextlib import suppress
from typing import NamedTuple

import msgspec
from msgspec import Raw, Struct

from kibitz_engines import Refusal
from kibitz_server.context import Context
from kibitz_server.records import leaderboards, results
from kibitz_server.records.days import day_at
from kibitz_server.records.outbox import Outbox
from kibitz_server.replicas.journal import BROKEN, READ_TRIES, Journals, apply_in_turns
from kibitz_server.rooms.recording import FinishedRound, Recorder, Recording
from kibitz_server.rooms.room import Room
from kibitz_server.rooms.visibility import replay_is_masked
from kibitz_server.runtime.pacer import Pause
from kibitz_server.stores.backend import Position
from kibitz_server.stores.errors import StoreFull, StoreUnavailable

BREATH_SECONDS = 0.02


class StoredReplay(Struct, omit_defaults=True):
    open: Raw
    masked: Raw = Raw(b"null")
    masked_until: int = 0


class _Replayed(NamedTuple):
    room: Room
    recorder: Recorder
    archived_seq: int
    """Where the replaying began."""


class Archive:
    def __init__(self, context: Context, journals: Journals, outbox: Outbox | None) -> None:
        self._store, self._settings, self._pacer = context.store, context.settings, context.pacer
        self._journals, self._outbox = journals, outbox

    async def archive_rounds(self, room_id: str, finished_seq: int, seen_at: Position) -> int:
        """Archives the rounds that finished by an entry. Returns the entry up to which all are archived, or 0.

        `seen_at` is where the caller's room stood when it said that a round finished there.
        """
        # The round's last move may have been slow, and is about to run again. Let the moves that it held up go first.
        await asyncio.sleep(BREATH_SECONDS)
        if (replayed := await self._play_again(room_id, finished_seq, None)) is None:
            return 0
        room, recorder, archived_seq = replayed
        if archived_seq >= finished_seq:
            return archived_seq
        if room.finished_seq != finished_seq and not await self._journals.holds(room_id, seen_at):
            return 0  # That round ended in a tail which the store has lost, and trimming would cut another in two.
        replays = [(each.number, await self._stored_replay(each)) for each in recorder.finished]
        for finished in recorder.finished:
            await self._write_rows(room, finished)
        # Last, because the trim also says that all of the above is done.
        keep = self._settings.max_replay_bytes
        trimmed = await self._store.archive(room_id, room.position, room.save(), replays, keep, since=archived_seq)
        return finished_seq if trimmed else 0

    async def report_rounds(self, room_id: str, finished_seq: int) -> bool:
        """For a deleted room, whose rounds need no archive but are still owed to the site. False to be tried again."""
        if self._outbox is None:
            return True
        if (replayed := await self._play_again(room_id, finished_seq, None)) is None:
            return False
        with suppress(StoreFull):  # A full disk takes nothing at all, and deleting is how it gets space.
            for finished in replayed.recorder.finished:
                await self._outbox.add(replayed.room.profile, finished)
        return True

    async def replay_of(self, room: Room, number: int, address: str | None) -> bytes:
        """A round's replay, as far as this room has got."""
        stored = await self._store.replay(room.id, number)
        if stored is None and number <= room.round.number:
            if unarchived := await self._unarchived_replay(room, number, address):
                return unarchived
            stored = await self._store.replay(room.id, number)
        if stored is None:
            raise Refusal("unknown_round", f"This room has no replay of round {number}.")
        replay = msgspec.json.decode(stored, type=StoredReplay)
        return bytes(replay.masked if replay_is_masked(replay.masked_until, self._store.now()) else replay.open)

    async def _write_rows(self, room: Room, finished: FinishedRound) -> None:
        day = str(day_at(finished.finished_at, self._settings.time_zone))
        await results.add(self._store, room.id, finished)
        await leaderboards.add(self._store, room, finished, day)
        if self._outbox is not None:
            await self._outbox.add(room.profile, finished)

    async def _unarchived_replay(self, room: Room, number: int, address: str | None) -> bytes | None:
        for _ in range(READ_TRIES):
            if replayed := await self._play_again(room.id, room.seq, address):
                break
        else:
            raise StoreUnavailable(BROKEN)
        (again, recorder, _), pause = replayed, self._pacer.pause_for(address)
        if recorder.in_play is not None and number == again.round.number:
            return await _written(recorder.in_play, again.round.masked, pause)
        for finished in recorder.finished:
            if finished.number == number:
                masked = replay_is_masked(finished.masked_until, self._store.now())
                return await _written(finished.recording, masked, pause)
        return None

    async def _play_again(self, room_id: str, up_to: int, address: str | None) -> _Replayed | None:
        """None if the journal was trimmed or lost meanwhile."""
        room, archived_seq = await self._journals.start_of(room_id, oldest=True)
        recorder = Recorder(room, already_archived=archived_seq > 0)
        while room.seq < up_to:
            _, entries = await self._store.read(room_id, room.seq)
            if not entries or not room.is_next(entries[0]):
                return None
            pause = self._pacer.pause_for(address)
            for entry in entries[: up_to - room.seq]:
                await apply_in_turns(room, entry, recorder.on_change, pause)
                await pause()
        return _Replayed(room, recorder, archived_seq)

    async def _stored_replay(self, finished: FinishedRound) -> str:
        pause = self._pacer.pause_for(None)
        replay = StoredReplay(Raw(await _written(finished.recording, False, pause)))
        if finished.masked_until is not None:
            replay.masked = Raw(await _written(finished.recording, True, pause))
            replay.masked_until = finished.masked_until
        return msgspec.json.encode(replay).decode()


async def _written(recording: Recording, masked: bool, pause: Pause) -> bytes:
    written = bytearray()
    for piece in recording.pieces(masked=masked):
        written += piece
        await pause()
    return bytes(written)
