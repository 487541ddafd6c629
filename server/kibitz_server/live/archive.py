"""Plays a journal again from its oldest checkpoint, to archive finished rounds or to show one in play.

So a live room records nothing, and any process can finish what another began.
"""

import asyncio
import time
from typing import NamedTuple

import msgspec

from kibitz_engines import Refusal
from kibitz_server.context import Context
from kibitz_server.live.journal import read_start
from kibitz_server.puzzles import day_at
from kibitz_server.records import leaderboards, results
from kibitz_server.rooms.recording import Recorder, StoredReplay
from kibitz_server.rooms.room import Room
from kibitz_server.stores.errors import StoreUnavailable

BUSY_SECONDS = 0.002


class _Replayed(NamedTuple):
    room: Room
    recorder: Recorder


async def archive(context: Context, room_id: str, up_to: int) -> int:
    """Archives the rounds that finished by an entry, and returns the entry up to which all are archived."""
    replayed = await _replay(context, room_id, up_to)
    if replayed is None:
        return 0
    room, recorder = replayed
    store = context.store
    for finished in recorder.finished:
        await results.add(store, room_id, finished)
        await leaderboards.add(
            store, room.profile, finished, str(day_at(finished.finished_at, context.settings.time_zone))
        )
        if context.outbox is not None:
            await context.outbox.add(room.profile, finished)
    # Last, because the trim also says that all of the above is done.
    replays = [(finished.number, finished.replay) for finished in recorder.finished]
    archived = await store.archive(room_id, room.position, room.save(), replays, context.settings.max_replay_bytes)
    return room.state.seq if archived else 0


async def replay_of(context: Context, room: Room, number: int) -> bytes:
    store, room_id = context.store, room.profile.id
    stored = await store.replay(room_id, number)
    if stored is None and number <= room.round.state.number:
        if replayed := await _replay(context, room_id, room.state.seq):
            if in_play := replayed.recorder.so_far(number):
                return in_play
            stored = next((found.replay for found in replayed.recorder.finished if found.number == number), None)
        stored = stored or await store.replay(room_id, number)
        if stored is None and replayed is None:
            raise StoreUnavailable("The room was archived while it was read. Try again.")
    if stored is None:
        raise Refusal("unknown_round", f"This room has no replay of round {number}.")
    return msgspec.json.decode(stored, type=StoredReplay).as_of(store.now())


async def _replay(context: Context, room_id: str, up_to: int) -> _Replayed | None:
    """None if the journal was trimmed or lost meanwhile."""
    room, archived_seq = await read_start(context, room_id, oldest=True)
    recorder = Recorder(room, already_archived=archived_seq > 0)
    while room.state.seq < up_to:
        _, entries = await context.store.read(room_id, room.state.seq)
        if not entries or not room.is_next(entries[0]):
            return None
        began = time.monotonic()
        for entry in entries[: up_to - room.state.seq]:
            room.apply(entry, recorder.on_change)
            if (busy := time.monotonic() - began) > BUSY_SECONDS:
                # A move takes several turns of the loop, so one turn's rest would not let it through.
                await asyncio.sleep(busy)
                began = time.monotonic()
    return _Replayed(room, recorder)
