"""Plays a journal again from its oldest checkpoint, to archive finished rounds or to show one in play.

So a live room records nothing, and any process can finish what another began.
"""

import asyncio

import msgspec
from msgspec import Raw, Struct

from kibitz_engines import Refusal
from kibitz_server.context import Context
from kibitz_server.records import leaderboards, results
from kibitz_server.replicas.journal import LOAD_TRIES, read_start
from kibitz_server.rooms.recording import FinishedRound, Recorder, Recording
from kibitz_server.rooms.room import Room
from kibitz_server.runtime.pacer import Pause
from kibitz_server.services.puzzles import day_at
from kibitz_server.stores.errors import StoreUnavailable

BREATH_SECONDS = 0.02


class StoredReplay(Struct, omit_defaults=True):
    open: Raw
    masked: Raw = Raw(b"null")
    masked_until: int = 0


async def archive(context: Context, room_id: str, up_to: int) -> int:
    """Archives the rounds that finished by an entry, and returns the entry up to which all are archived."""
    # The last move may have been a slow one. Those that waited behind it must not wait for it twice.
    await asyncio.sleep(BREATH_SECONDS)
    replayed = await _play_again(context, room_id, up_to, None)
    if replayed is None:
        return 0
    (room, recorder), store, settings = replayed, context.store, context.settings
    replays = []
    for finished in recorder.finished:
        await results.add(store, room_id, finished)
        await leaderboards.add(store, room.profile, finished, str(day_at(finished.finished_at, settings.time_zone)))
        if context.outbox is not None:
            await context.outbox.add(room.profile, finished)
        replays.append((finished.number, await _stored_replay(finished, context.pacer.pause_for(None))))
    # Last, because the trim also says that all of the above is done.
    archived = await store.archive(room_id, room.position, room.save(), replays, settings.max_replay_bytes)
    return room.state.seq if archived else 0


async def replay_of(context: Context, room: Room, number: int, address: str) -> bytes:
    store, room_id = context.store, room.profile.id
    stored = await store.replay(room_id, number)
    if stored is None and number <= room.round.state.number:
        if unarchived := await _unarchived_replay(context, room, number, address):
            return unarchived
        stored = await store.replay(room_id, number)
    if stored is None:
        raise Refusal("unknown_round", f"This room has no replay of round {number}.")
    replay = msgspec.json.decode(stored, type=StoredReplay)
    return bytes(replay.masked if store.now() < replay.masked_until else replay.open)


async def _unarchived_replay(context: Context, room: Room, number: int, address: str) -> bytes | None:
    for _ in range(LOAD_TRIES):
        if replayed := await _play_again(context, room.profile.id, room.state.seq, address):
            break
    else:
        raise StoreUnavailable("The room's journal does not follow from its checkpoint.")
    (again, recorder), pause = replayed, context.pacer.pause_for(address)
    if recorder.in_play is not None and number == again.round.state.number:
        return await _written(recorder.in_play, again.round.masked, pause)
    for finished in recorder.finished:
        if finished.number == number:
            return await _written(finished.recording, context.store.now() < (finished.masked_until or 0), pause)
    return None


async def _play_again(context: Context, room_id: str, up_to: int, payer: str | None) -> tuple[Room, Recorder] | None:
    """None if the journal was trimmed or lost meanwhile."""
    room, archived_seq = await read_start(context, room_id, oldest=True)
    recorder = Recorder(room, already_archived=archived_seq > 0)
    while room.state.seq < up_to:
        _, entries = await context.store.read(room_id, room.state.seq)
        if not entries or not room.is_next(entries[0]):
            return None
        pause = context.pacer.pause_for(payer)
        for entry in entries[: up_to - room.state.seq]:
            room.apply(entry, recorder.on_change)
            await pause()
    return room, recorder


async def _stored_replay(finished: FinishedRound, pause: Pause) -> str:
    replay = StoredReplay(Raw(await _written(finished.recording, False, pause)))
    if finished.masked_until is not None:
        replay.masked, replay.masked_until = Raw(await _written(finished.recording, True, pause)), finished.masked_until
    return msgspec.json.encode(replay).decode()


async def _written(recording: Recording, masked: bool, pause: Pause) -> bytes:
    written = bytearray()
    for piece in recording.pieces(masked=masked):
        written += piece
        await pause()
    return bytes(written)
