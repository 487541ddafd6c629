"""Turns finished rounds into replays and results, and finds the replay of any round."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import msgspec
from msgspec import Raw, Struct

from kibitz_engines import Refusal
from kibitz_server.access.allowance import LARGE_BOARD_CELLS
from kibitz_server.context import Context
from kibitz_server.players import attempts, rated_rounds
from kibitz_server.records import leaderboards, results
from kibitz_server.records.days import day_at
from kibitz_server.records.outbox import Outbox
from kibitz_server.replicas.journal import BROKEN, READ_TRIES
from kibitz_server.replicas.live_recorder import Recorded
from kibitz_server.replicas.rerun import Rerun, Reruns, written, written_both
from kibitz_server.rooms.commands import Profile
from kibitz_server.rooms.recording import FinishedRound
from kibitz_server.rooms.room import Room
from kibitz_server.rooms.visibility import replay_is_masked
from kibitz_server.runtime.pacer import Pause
from kibitz_server.stores.backend import Position
from kibitz_server.stores.errors import StoreFull, StoreUnavailable

BREATH_SECONDS = 0.02
STORE_BYTES_PER_SECOND = 50_000_000


class StoredReplay(Struct, omit_defaults=True):
    open: Raw
    masked: Raw = Raw(b"null")
    masked_until: int = 0


class Archive:
    def __init__(self, context: Context, reruns: Reruns, outbox: Outbox | None) -> None:
        self._store, self._settings, self._pacer = context.store, context.settings, context.pacer
        self._reruns, self._outbox = reruns, outbox
        self._limits = context.limits

    async def archive_rounds(self, room: Room, payer: str | None = None, up_to: int = 0) -> int:
        """Archives the rounds that have finished in this room. Returns the entry up to which all are archived, or 0.

        With `up_to`, only those that had finished by that entry. The payer is charged for any long steps, but archiving
        is never refused.
        """
        finished_seq, sealed_seq, seen_at = up_to or room.finished_seq, room.state.sealed_seq, room.position
        # The round's last move may have been slow, and is about to run again. Let the moves that it held up go first.
        await asyncio.sleep(BREATH_SECONDS)
        async with self._reruns.of(room.id, self._pacer.pause_for(None, self._step_charger(room, payer))) as rerun:
            # One round at a time, so that no backlog is too large for memory or for one op.
            while rerun.archived_seq < finished_seq:
                if not await rerun.play_to(finished_seq, or_end_of_round_after=sealed_seq):
                    return 0
                # If that round ended in a tail which the store has lost, trimming would cut another in two.
                if rerun.room.finished_seq != rerun.room.seq and not await self._holds(room.id, seen_at):
                    return 0
                at = rerun.room
                recorded = Recorded(rerun.archived_seq, at.position, at.save(), rerun.recorder.take_finished())
                if not await self._store_rounds(at, recorded, rerun.pause, payer):
                    return 0
                rerun.archived_seq = at.seq
            return rerun.archived_seq

    async def archive_recorded(self, room: Room, recorded: Recorded) -> int:
        """As `archive_rounds`, for rounds that were recorded as they were played."""
        is_stored = await self._store_rounds(room, recorded, self._pacer.pause_for(None), None)
        return recorded.position.seq if is_stored else 0

    async def report_rounds(self, room: Room) -> bool:
        """For a deleted room, whose rounds need no archive but are owed to the site and to players. False to retry."""
        if self._outbox is None and not room.seats.by_player():
            return True
        finished_seq, sealed_seq = room.finished_seq, room.state.sealed_seq
        async with self._reruns.of(room.id, self._pacer.pause_for(None)) as rerun:
            while rerun.room.seq < finished_seq or rerun.recorder.finished:
                if not await rerun.play_to(finished_seq, or_end_of_round_after=sealed_seq):
                    return False
                for finished in rerun.recorder.take_finished():
                    with suppress(StoreFull):  # A full disk takes nothing at all, and deleting is how it gets space.
                        await self._report(rerun.room.profile, finished)
        return True

    async def replay_of(self, room: Room, number: int, address: str | None) -> tuple[bytes, bool]:
        """A round's replay, as far as this room has got, and whether it is masked."""
        if allowance := self._limits.of(address):
            allowance.check_long_steps(room.round.plan.cells)
        stored = await self._stored_so_far(room, number)
        if stored is None and number <= room.round.number:
            if unarchived := await self._unarchived_replay(room, number, address):
                return unarchived
            stored = await self._stored_so_far(room, number)
        if stored is None:
            raise Refusal("unknown_round", f"This room has no replay of round {number}.")
        self._charge_for_moving(room, address, len(stored))
        replay = msgspec.json.decode(stored, type=StoredReplay)
        masked = replay_is_masked(replay.masked_until, self._store.now())
        return bytes(replay.masked if masked else replay.open), masked

    async def _stored_so_far(self, room: Room, number: int) -> str | None:
        """A room that is shown with a delay can be behind the store."""
        is_ahead = room.profile.audience.delay_ms and not room.has_finished(number)
        return None if is_ahead else await self._store.replay(room.id, number)

    def _step_charger(self, room: Room, address: str | None) -> Callable[[float], None] | None:
        return partial(self._limits.took_step, address) if room.round.plan.cells > LARGE_BOARD_CELLS else None

    def _charge_for_moving(self, room: Room, address: str | None, size: int) -> None:
        """A replay goes into the store, or comes out, in one op. Other rooms wait for the store meanwhile."""
        if charge := self._step_charger(room, address):
            charge(size / STORE_BYTES_PER_SECOND)

    async def _holds(self, room_id: str, position: Position) -> bool:
        _, entries = await self._store.read(room_id, position.seq - 1, limit=1)
        return bool(entries) and entries[0].id == position.id

    async def _store_rounds(self, room: Room, recorded: Recorded, pause: Pause, payer: str | None) -> bool:
        rounds, keep = recorded.rounds, self._settings.max_replay_bytes
        replays = [(each.number, replay) for each in rounds if (replay := await self._stored_replay(each, pause))]
        for finished in rounds:
            if not await results.add(self._store, room.id, finished):
                # The store has lost its tail, and the round has ended twice. Only the ending that it kept counts.
                if not await self._holds(room.id, recorded.position):
                    return False
                await results.add(self._store, room.id, finished, replacing=True)
            await leaderboards.add(self._store, room, finished, self._day_of(finished))
            await self._report(room.profile, finished)
        self._charge_for_moving(room, payer, sum(len(replay) for _, replay in replays))
        # Last, because the trim also says that all of the above is done.
        return await self._store.archive(
            room.id, recorded.position, recorded.checkpoint, replays, keep, since=recorded.since
        )

    async def _report(self, profile: Profile, finished: FinishedRound) -> None:
        """Writes the rows that outlast the room."""
        await attempts.finish(self._store, profile, finished)
        await rated_rounds.settle(self._store, profile, finished, self._day_of(finished))
        if self._outbox is not None and finished.ended_by != "no_show":
            await self._outbox.add(profile, finished)

    def _day_of(self, finished: FinishedRound) -> str:
        return str(day_at(finished.finished_at, self._settings.time_zone))

    async def _stored_replay(self, finished: FinishedRound, pause: Pause) -> str | None:
        """None for one that is larger than all that a room may keep."""
        most, until = self._settings.max_replay_bytes, finished.masked_until
        if both := await written_both(finished.recording, pause, has_mask=until is not None, most_bytes=most):
            return msgspec.json.encode(StoredReplay(both[0]) if until is None else StoredReplay(*both, until)).decode()
        return None

    async def _unarchived_replay(self, room: Room, number: int, address: str | None) -> tuple[bytes, bool] | None:
        for _ in range(READ_TRIES):
            pause = self._pacer.pause_for(address, self._step_charger(room, address))
            async with self._reruns.of(room.id, pause) as rerun:
                if room.profile.audience.delay_ms and rerun.room.seq > room.seq:
                    return None
                if await self._play_through(rerun, room, number):
                    return await self._replay_in(rerun, number)
        raise StoreUnavailable(BROKEN)

    async def _play_through(self, rerun: Rerun, room: Room, number: int) -> bool:
        """To the end of that round, or as far as the room has got. Earlier rounds are dropped on the way."""
        up_to, sealed_seq, recorder = room.seq, room.state.sealed_seq, rerun.recorder
        while await rerun.play_to(up_to, or_end_of_round_after=sealed_seq):
            if rerun.room.seq >= up_to or recorder.finished[-1].number >= number:
                return True
            recorder.take_finished()
        return False

    async def _replay_in(self, rerun: Rerun, number: int) -> tuple[bytes, bool] | None:
        recorder, current, now = rerun.recorder, rerun.room.round, self._store.now()
        found = {each.number: (each.recording, replay_is_masked(each.masked_until, now)) for each in recorder.finished}
        if recorder.in_play is not None:
            found[current.number] = recorder.in_play, current.masked
        if number not in found:
            return None
        (recording, masked), most = found[number], self._settings.max_replay_bytes
        if (replay := await written(recording, rerun.pause, masked=masked, most_bytes=most)) is None:
            raise Refusal("unknown_round", f"The replay of round {number} is too large to keep (max_replay_bytes).")
        return replay, masked
