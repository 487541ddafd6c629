"""A round as the server would store it, so that it can be played again."""

from typing import Any

import msgspec
from msgspec import Struct

from kibitz_engines import Board, Mode, Randomness
from kibitz_engines.diffing import Json, detached
from kibitz_engines.game import AnyGame, declared_types
from kibitz_testing.choosing import decode_action


class Move(Struct, tag=True):
    now: int
    seat: str
    seats: dict[str, str]
    action: Json
    found: Any

    def __str__(self) -> str:
        return f"seat {self.seat}'s move {self.action}"


class Deadline(Struct, tag=True):
    def __str__(self) -> str:
        return "the deadline"


class Stop(Struct, tag=True):
    now: int

    def __str__(self) -> str:
        return "the end of the round"


Entry = Move | Deadline | Stop


class Script(Struct):
    key: bytes
    mode: Mode
    shared: bool
    seats: dict[str, str]
    now: int
    options: bytes = b"{}"
    entries: list[Entry] = []
    sent: list[Json] = []
    """What clients were sent at the start, and then for each entry."""

    def start(self, game: type[AnyGame], randomness: Randomness | None = None) -> Board:
        options = msgspec.json.decode(self.options, type=declared_types(game)[0])
        randomness = randomness or Randomness(self.key)
        return Board.start(
            game, options, randomness, now=self.now, mode=self.mode, shared=self.shared, seats=self.seats
        )


def perform(board: Board, entry: Entry, seats: dict[str, str]) -> Json:
    """Applies an entry, and returns what clients are sent for it."""
    if isinstance(entry, Stop):
        board.stop(entry.now)
        return snapshots(board, seats)
    if isinstance(entry, Deadline):
        step = board.fire_deadline()
    else:
        action = decode_action(type(board.game), entry.action)
        step = board.play(action, now=entry.now, seat=entry.seat, seats=entry.seats, found=detached(entry.found))
    return _by_view(step.diff, step.masked, step.hands) | {"answer": step.private}


def snapshots(board: Board, seats: dict[str, str]) -> Json:
    return _by_view(board.view(), board.masked_view(), {seat: board.private_view(seat) or {} for seat in seats})


def hand_of(seat: str) -> str:
    return f"private_view('{seat}')"


def _by_view(full: Json, masked: Json, hands: dict[str, Json]) -> Json:
    views: Json = detached({"view": full, "masked_view": masked, **{hand_of(seat): hands[seat] for seat in hands}})
    return views
