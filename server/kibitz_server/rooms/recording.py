"""Turns the changes of a room into replays."""

from dataclasses import dataclass, replace

import msgspec
import orjson
from msgspec import Raw, Struct

from kibitz_engines.diffing import NOTHING, Shown
from kibitz_protocol import RoomView
from kibitz_protocol.views import Json
from kibitz_server.rooms.change import Change
from kibitz_server.rooms.commands import Plan
from kibitz_server.rooms.room import Room
from kibitz_server.rooms.seats import Seat
from kibitz_server.rooms.standings import Placing, standings


class StoredReplay(Struct, omit_defaults=True):
    open: Raw
    masked: Raw = Raw(b"null")
    masked_until: int = 0

    def as_of(self, now: int) -> bytes:
        return bytes(self.masked if now < self.masked_until else self.open)


@dataclass(frozen=True)
class FinishedRound:
    number: int
    plan: Plan
    finished_at: int
    replay: str
    placings: list[Placing]
    seats: dict[str, Seat]
    assisted: bool


class _Track:
    """One round as seen with or without masks."""

    def __init__(self, room: Room, *, masked: bool) -> None:
        self._room, self._masked = room, masked
        self._began_at, self._at_ms = room.round.state.began_at, 0
        start = {"type": "snapshot", "you": None, "now": self._began_at, "elapsed_ms": 0, **self._whole()}
        self._start = orjson.dumps({**start, "seq": room.round.state.first_seq})
        self._seen, self._steps_seen = RoomView.of(start), 0
        self._steps: list[bytes] = []

    def add(self, change: Change) -> None:
        if change.whole:
            step = self._step_to(self._whole())
        else:
            step = (change if self._masked else replace(change, masked=None)).seen_by(None)
        if step["boards"] or step.get("room"):
            self._at_ms = max(self._at_ms, change.at - self._began_at)
            self._steps.append(orjson.dumps({"at_ms": self._at_ms, **step}))

    def replay(self) -> bytes:
        return b'{"start":%b,"steps":[%b]}' % (self._start, b",".join(self._steps))

    def _whole(self) -> Json:
        return {"room": self._room.view(), "boards": self._room.round.views(masked=self._masked)}

    def _step_to(self, whole: Json) -> Json:
        for step in self._steps[self._steps_seen :]:
            self._seen.apply(orjson.loads(step))
        self._steps_seen = len(self._steps)
        boards: Json = {}
        for name, view in whole["boards"].items():
            old = self._seen.boards.get(name)
            diff = (Shown(old.fields, old.cells) if old else NOTHING).diff_to(Shown.of(view["fields"], view["cells"]))
            if logged := _new_lines(old.log if old else [], view["log"]):
                diff["log"] = logged
            if diff:
                boards[name] = diff
        room = Shown(self._seen.room, {}).diff_to(Shown(whole["room"], {})).get("fields")
        return {"boards": boards, "room": room} if room else {"boards": boards}


def _new_lines(old: list[Json], new: list[Json]) -> list[Json]:
    """A step that comes as a whole view adds lines only where it starts a board."""
    return [] if old else new


class Recorder:
    """Give `on_change` to `Room.apply`, and take rounds from `finished`."""

    def __init__(self, room: Room, *, already_archived: bool) -> None:
        self._room = room
        self._number = room.round.state.number
        self._tracks: dict[bool, _Track] = {}
        self.finished: list[FinishedRound] = []
        if not (already_archived and room.round.state.phase == "finished"):
            self._begin()

    def on_change(self, change: Change) -> None:
        if self._room.round.state.number != self._number:
            self._begin()
            return
        for track in self._tracks.values():
            track.add(change)
        self._close_if_finished()

    def so_far(self, number: int) -> bytes | None:
        """The round in play, as a spectator has seen it."""
        track = self._tracks.get(self._room.round.masked)
        return track.replay() if track is not None and number == self._number else None

    def _begin(self) -> None:
        room = self._room
        self._number = room.round.state.number
        self._tracks = {masked: _Track(room, masked=masked) for masked in {False, room.round.masked}}
        self._close_if_finished()

    def _close_if_finished(self) -> None:
        finished, state = self._room.round, self._room.round.state
        if state.finished_at is None or not self._tracks:
            return
        replay = StoredReplay(Raw(self._tracks[False].replay()))
        if state.masked_until is not None:
            replay.masked, replay.masked_until = Raw(self._tracks[True].replay()), state.masked_until
        self._tracks = {}
        self.finished.append(
            FinishedRound(
                state.number,
                state.plan,
                state.finished_at,
                msgspec.json.encode(replay).decode(),
                standings(finished),
                {seat_id: msgspec.structs.replace(seat) for seat_id, seat in self._room.seats.by_id.items()},
                any(board.fields.get("assisted") for board in finished.boards.values()),
            )
        )
