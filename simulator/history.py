"""What a room's whole journal says, played once from its first entry with every version and no fault."""

import orjson

from kibitz_protocol import RoomView
from kibitz_server.games.catalogue import Catalogue
from kibitz_server.rooms import commands, phases
from kibitz_server.rooms.applying import apply
from kibitz_server.rooms.recording import FinishedRound, Recorder, Recording
from kibitz_server.stores.backend import Entry
from simulator.game import RELEASES
from simulator.ledger import marks_on

EVERY_VERSION = Catalogue(game for release in RELEASES for game in release)


def marks_in(replay: bytes) -> list[int]:
    """In the order in which they first show. A race board that is removed later still counts."""
    found, view = orjson.loads(replay), RoomView()
    places: dict[tuple[str, int], int] = {}
    for step in [found["start"], *found["steps"]]:
        view.apply(step)
        for name, board in view.boards.items():
            places.update({(name, col): mark for col, mark in enumerate(marks_on(board))})
    return list(places.values())


def _marks_of(recording: Recording | None) -> list[int]:
    return [] if recording is None else marks_in(b"".join(recording.pieces(masked=False)))


class History:
    def __init__(self, journal: list[Entry], *, has_its_rules: bool) -> None:
        self.room = room = phases.create_room(journal[0], EVERY_VERSION)
        self.finished: list[FinishedRound] = []
        self.wrong_entries: list[str] = []
        self.rematches = self.aways = self.polls = 0
        recorder, sealed = Recorder(room, already_archived=False), dict[int, list[int]]()
        for entry in journal[1:]:
            in_play = recorder.in_play is not None and not room.deleted
            command = commands.decode(entry.command)
            is_seal = in_play and isinstance(command, commands.Seal)
            self._check_noticed(command, entry.seq)
            played = _marks_of(recorder.in_play) if is_seal else []
            apply(room, entry, recorder.on_change)
            just_finished = recorder.take_finished()
            self.finished += just_finished
            if is_seal:
                number = room.round.number
                kept = _marks_of(just_finished[0].recording if just_finished else recorder.in_play)
                # Without the rules, a seal cannot add the moves since the last one. It must still keep that one's.
                least = played if has_its_rules else sealed.get(number, [])
                if kept[: len(least)] != least or not set(kept) <= set(played):
                    self.wrong_entries.append(f"Seal {entry.seq} of {room.id} has the marks {kept}, and not {played}.")
                sealed[number] = kept
        self.marks = {each.number: _marks_of(each.recording) for each in self.finished}
        """By round."""
        if recorder.in_play:
            self.marks[room.round.number] = _marks_of(recorder.in_play)

    def _check_noticed(self, command: commands.Command, seq: int) -> None:
        """Several processes notice the same thing, and only one of them may store it."""
        room = self.room
        if isinstance(command, commands.Rematch):
            self.rematches += 1
            is_asked_for = room.mode.takes_votes or any(seat.again for seat in room.seats.by_id.values())
            if room.round.phase != "finished" or not is_asked_for:
                self.wrong_entries.append(f"Entry {seq} of {room.id} is a rematch that nobody asked for.")
        elif isinstance(command, commands.Decision):
            self.polls += 1
        elif isinstance(command, commands.Attendance):
            self.aways += 1
            if (command.seat in room.round.state.away) == command.away:
                self.wrong_entries.append(f"Entry {seq} of {room.id} says again whether seat {command.seat} is away.")
