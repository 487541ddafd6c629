"""Turns the changes of a room into replays. Taking them down is quick, and the slow part comes in small pieces."""

from collections.abc import Iterator
from dataclasses import dataclass

import msgspec
import orjson

from kibitz_engines.diffing import Shown, as_json
from kibitz_protocol import RoomView
from kibitz_protocol.views import Json
from kibitz_server.rooms import describing
from kibitz_server.rooms.change import MAIN, Change, Sealed
from kibitz_server.rooms.commands import Plan
from kibitz_server.rooms.replay_boards import board_pieces
from kibitz_server.rooms.room import Room
from kibitz_server.rooms.round import Ending, Round
from kibitz_server.rooms.seats import Seat
from kibitz_server.rooms.standings import Placing, standings
from kibitz_server.rooms.visibility import diff_for

SEAT_BYTES, CELL_BYTES = 1_000, 50


@dataclass(frozen=True)
class _Moment:
    """A copy of the room, for a change that is too large for a diff."""

    at: int
    at_ms: int
    """Since the round began."""
    room: Json
    round: Round

    @classmethod
    def of(cls, room: Room, at: int, at_ms: int) -> "_Moment":
        return cls(at, at_ms, describing.room_view(room), room.round.copy())


class Recording:
    """One round."""

    def __init__(self, room: Room, earlier: tuple[bytes, bytes] | None = None) -> None:
        """`earlier` is the round's replay up to now, open and masked."""
        self._earlier = earlier
        self._start = _Moment.of(room, room.round.state.began_at, 0)
        self._steps: list[bytes | tuple[bytes, bytes] | _Moment] = []
        """A diff is kept as JSON: once, or open and masked. It is empty if it shows nothing."""
        self._at_ms, self._last_moment = 0, -1
        self.size = _moment_size(room)
        """About how many bytes it holds."""

    def add(self, room: Room, change: Change) -> None:
        at_ms = self._at_ms = max(self._at_ms, change.at - self._start.at)
        if change.whole:
            self._last_moment = len(self._steps)
            self._steps.append(_Moment.of(room, change.at, at_ms))
            self.size += _moment_size(room)
            return
        public = _step(at_ms, change)
        opened = b"" if change.masked is None else _step(at_ms, msgspec.structs.replace(change, masked=None))
        self._steps.append(public if change.masked is None else (opened, public))
        self.size += len(opened) + len(public)

    def pieces(self, *, masked: bool) -> Iterator[bytes]:
        """The replay's JSON. Each piece takes little work, and some are empty."""
        seen, last_moment = RoomView(), self._last_moment
        opening = _opening(seen, self._start, masked, is_last=last_moment < 0)
        if self._earlier is None:
            yield from opening
            comma = b""
        else:
            if last_moment >= 0:  # It is compared with what came before.
                yield from (b"" for _ in opening)
            yield (earlier := self._earlier[masked]).removesuffix(b"]}")
            comma = b"" if earlier.endswith(b"[]}") else b","
        for number, step in enumerate(self._steps):
            if isinstance(step, _Moment):
                room = Shown(seen.room, {}).diff_to(Shown(step.room, {})).get("fields", {})
                seen.apply({"room": room})
                yield comma + orjson.dumps({"at_ms": step.at_ms, "room": room} if room else {"at_ms": step.at_ms})[:-1]
                yield from board_pieces(seen, step.round, masked=masked, whole=False, is_last=number == last_moment)
                yield b"}"
            elif text := step[masked] if isinstance(step, tuple) else step:
                yield comma + text
                if number < last_moment:
                    seen.apply(orjson.loads(text))
            else:
                continue
            comma = b","
        yield b"]}"


def _moment_size(room: Room) -> int:
    return SEAT_BYTES * len(room.seats.by_id) + CELL_BYTES * room.cells


def _step(at_ms: int, change: Change) -> bytes:
    diff = diff_for(None, change)
    # Adding the halves also makes a copy that fits, where orjson's own has a kilobyte or more to spare.
    return b'{"at_ms":%d,' % at_ms + as_json(diff)[1:] if diff["boards"] or "room" in diff else b""


def _opening(seen: RoomView, start: _Moment, masked: bool, *, is_last: bool) -> Iterator[bytes]:
    head = {"type": "snapshot", "seq": start.round.state.first_seq, "now": start.at, "elapsed_ms": 0, "you": None}
    yield b'{"start":' + orjson.dumps({**head, "room": start.room})[:-1]
    seen.apply({"room": start.room})
    yield from board_pieces(seen, start.round, masked=masked, whole=True, is_last=is_last)
    yield b'},"steps":['


@dataclass(frozen=True)
class FinishedRound:
    number: int
    plan: Plan
    finished_at: int
    masked_until: int | None
    recording: Recording
    placings: list[Placing]
    seats: dict[str, Seat]
    assisted: bool
    late: bool
    left: list[str]
    ended_by: Ending | None
    guesses: int | None
    """The board's field of that name, in a game that has one."""


class Recorder:
    """Give `on_change` to `Room.apply`, and take the rounds that finish."""

    def __init__(self, room: Room, *, already_archived: bool) -> None:
        self._room = room
        self._number = room.round.number
        self.in_play: Recording | None = None
        self.finished: list[FinishedRound] = []
        if not (already_archived and room.round.phase == "finished"):
            self.in_play = Recording(room)
            self._close_if_finished()

    def on_change(self, change: Change) -> None:
        room = self._room
        if isinstance(change, Sealed):
            # Rounds before a seal's were archived before it was stored, whatever today's code has made of their moves.
            self._number, self.finished = room.round.number, []
            self.in_play = None if room.round.phase == "finished" else Recording(room, change.replays)
        elif room.round.number != self._number:
            self._number, self.in_play = room.round.number, Recording(room)
        elif self.in_play is not None:
            self.in_play.add(room, change)
        self._close_if_finished()

    def take_finished(self) -> list[FinishedRound]:
        taken, self.finished = self.finished, []
        return taken

    def _close_if_finished(self) -> None:
        ended, state = self._room.round, self._room.round.state
        if state.finished_at is None or self.in_play is None:
            return
        guesses = ended.boards[MAIN].fields.get("guesses") if MAIN in ended.boards else None
        self.finished.append(
            FinishedRound(
                state.number,
                state.plan,
                state.finished_at,
                state.masked_until,
                self.in_play,
                standings(ended),
                {
                    seat_id: msgspec.structs.replace(seat)
                    for seat_id, seat in (state.left | self._room.seats.by_id).items()
                },
                any(board.fields.get("assisted") for board in ended.boards.values()),
                ended.late,
                list(state.left),
                state.ended_by,
                guesses if type(guesses) is int else None,
            )
        )
        self.in_play = None
