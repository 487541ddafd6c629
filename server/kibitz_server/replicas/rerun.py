"""Plays a journal again from where it begins, and records it: to archive rounds, to seal one, or to show one in play.

So any process can finish what another began.
"""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from math import inf

from msgspec import Raw

from kibitz_server.context import Context
from kibitz_server.replicas.journal import Journals, Loaded, apply_in_turns
from kibitz_server.rooms import commands
from kibitz_server.rooms.change import Sealed
from kibitz_server.rooms.recording import Recorder, Recording
from kibitz_server.rooms.room import lacks_version
from kibitz_server.runtime.pacer import Pause
from kibitz_server.stores.backend import Entry

log = logging.getLogger("kibitz")

NO_RULES = "No process has the game %s in version %s. In room %s, that round ends without the moves since its seal."


class Reruns:
    def __init__(self, context: Context, journals: Journals) -> None:
        self._context, self._journals = context, journals

    @asynccontextmanager
    async def of(self, room_id: str, pause: Pause) -> AsyncIterator["Rerun"]:
        async with self._context.halts.running(room_id):
            yield Rerun(self._context, await self._journals.oldest(room_id), pause)


class Rerun:
    def __init__(self, context: Context, start: Loaded, pause: Pause) -> None:
        self._store, self._processes, self.pause = context.store, context.processes, pause
        self.room, self.archived_seq = start
        self.recorder = Recorder(self.room, already_archived=self.archived_seq > 0)
        self._needs_seal = self.room.state.sealed_seq == self.room.seq
        """The journal begins at a seal, whose entry has the replay so far."""
        self._ahead: list[Entry] = []

    async def play_to(self, seq: float = inf, *, or_end_of_round_after: float = inf) -> bool:
        """Plays up to an entry, or else to the head. False if the journal was trimmed or lost meanwhile."""
        if self._needs_seal and not await self._resume_from_seal():
            return False
        room, recorder = self.room, self.recorder
        while room.seq < seq and not (recorder.finished and room.seq == room.finished_seq > or_end_of_round_after):
            if not self._ahead:
                head, entries = await self._store.read(room.id, room.seq)
                if not entries and seq == inf and head == room.position:
                    break
                if not entries or not room.is_next(entries[0]):
                    return False
                self._ahead = entries[::-1]
            await apply_in_turns(room, self._ahead.pop(), recorder.on_change, self.pause)
            if not self._ahead:
                await self.pause()  # After the next read, a slow entry would be neither charged nor rested for.
        if room.lacking:
            await self._check_none_could_do_better()
        return True

    async def _check_none_could_do_better(self) -> None:
        game, versions = self.room.profile.game, sorted(self.room.lacking)
        if await self._processes.any_has(game, versions):
            raise lacks_version(game)
        log.warning(NO_RULES, game, ", ".join(map(str, versions)), self.room.id)

    async def _resume_from_seal(self) -> bool:
        _, entries = await self._store.read(self.room.id, self.room.seq - 1, limit=1)
        if not entries or entries[0].id != self.room.position.id:
            return False
        seal = commands.decode(entries[0].command)
        assert isinstance(seal, commands.Seal)
        self.recorder.on_change(Sealed(entries[0].at, replays=seal.replays))
        self._needs_seal = False
        return True


async def written(recording: Recording, pause: Pause, *, masked: bool, most_bytes: float = inf) -> bytes | None:
    """The replay's JSON, or None as soon as it is too large."""
    # Joined once at the end, because a buffer that grows is copied again and again, each time in one long step.
    pieces, size = [], 0
    for piece in recording.pieces(masked=masked):
        pieces.append(piece)
        if (size := size + len(piece)) > most_bytes:
            return None
        await pause()
    return b"".join(pieces)


async def written_both(
    recording: Recording, pause: Pause, *, has_mask: bool, most_bytes: float
) -> tuple[Raw, Raw] | None:
    """The open replay, and the masked one or `null`. None if they are too large together."""
    if (opened := await written(recording, pause, masked=False, most_bytes=most_bytes)) is None:
        return None
    masked = await written(recording, pause, masked=True, most_bytes=most_bytes - len(opened)) if has_mask else b"null"
    return None if masked is None else (Raw(opened), Raw(masked))
