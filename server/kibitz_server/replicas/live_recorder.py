"""Records a small round as it is played, so that archiving it takes no rerun.

This only saves time. Whatever it misses or gives up is still in the journal. So it drops a game's exceptions, which the
rerun will meet and report: to raise one here would stop an entry halfway, on this process alone.
"""

from contextlib import suppress
from typing import NamedTuple

from kibitz_server.replicas.follower import Follower
from kibitz_server.rooms.change import Answer, Change, Sealed
from kibitz_server.rooms.recording import CELL_BYTES, FinishedRound, Recorder
from kibitz_server.rooms.room import Room
from kibitz_server.stores.backend import Position
from kibitz_server.stores.store import Store

MOST_BYTES = 128 * 1024
"""About how much of a round one room holds in memory."""


class Recorded(NamedTuple):
    """The rounds that finished between two entries, and the room at the second."""

    since: int
    position: Position
    checkpoint: str
    rounds: list[FinishedRound]


class LiveRecorder(Follower):
    __slots__ = ("_began_seq", "_finished_seq", "_number", "_recorded", "_recorder", "_room", "_store")

    def __init__(self, store: Store, room: Room) -> None:
        self._store, self._room = store, room
        self._recorder: Recorder | None = None
        self._recorded: Recorded | None = None
        self._number, self._finished_seq, self._began_seq = room.round.number, room.finished_seq, room.seq
        if room.seq == 1:
            self._begin()

    def take(self, archived_seq: int, finished_seq: int) -> Recorded | None:
        """If it has all that finished from one of these entries to the other."""
        recorded = self._recorded
        if recorded is None or recorded.position.seq != finished_seq:
            return None
        self._recorded = None
        return recorded if recorded.since <= archived_seq else None

    def on_change(self, change: Change) -> None:
        recorder = self._recorder
        if recorder is None:
            if self._room.round.state.number != self._number:
                self._begin()
        elif type(change) is Sealed or (change.whole and not self._fits()):
            self._give_up()
        else:
            try:
                recorder.on_change(change)
            except Exception:
                self._give_up()
            if recorder.in_play is not None and recorder.in_play.size > MOST_BYTES:
                self._give_up()

    def on_applied(self, answer: Answer | None) -> None:
        state = self._room.state
        if state.finished_seq == self._finished_seq:
            return
        since, self._finished_seq, self._recorded = self._finished_seq, state.finished_seq, None
        if self._recorder is None:
            return
        rounds = self._recorder.take_finished()
        # The entry at which it began may also have finished a round that it never saw.
        if self._began_seq < state.seq and self._store.appended(state.entry_id) and self._fits():
            with suppress(Exception):
                self._recorded = Recorded(since, self._room.position, self._room.save(), rounds)

    def on_leap(self) -> None:
        self._give_up()
        self._recorded, self._finished_seq = None, self._room.finished_seq

    def _fits(self) -> bool:
        return self._room.cells * CELL_BYTES <= MOST_BYTES // 2

    def _begin(self) -> None:
        self._give_up()
        self._began_seq = self._room.seq
        if self._fits():
            with suppress(Exception):
                self._recorder = Recorder(self._room, already_archived=False)

    def _give_up(self) -> None:
        """Until the next round."""
        self._recorder, self._number = None, self._room.round.number
