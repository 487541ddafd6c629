"""A round as the server would store it, so that it can be played again."""

from typing import Any, Literal

import msgspec
from msgspec import Struct

from kibitz_engines import Board, Company, Mode, Randomness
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


class Passing(Struct, tag=True):
    """A seat that comes or goes."""

    now: int
    seat: str
    event: Literal["join", "leave", "away", "back"]
    role: str | None = None

    def __str__(self) -> str:
        return f"`on_{self.event}` for seat {self.seat}"


Entry = Move | Deadline | Stop | Passing


class Script(Struct):
    key: bytes
    mode: Mode
    shared: bool
    seats: dict[str, str]
    now: int
    company: Company
    options: bytes = b"{}"
    entries: list[Entry] = []
    sent: list[Json] = []
    """What clients were sent at the start, and then for each entry."""

    def start(self, game: type[AnyGame]) -> Board:
        options = msgspec.json.decode(self.options, type=declared_types(game)[0])
        randomness = Randomness(self.key)
        return Board.start(
            game,
            options,
            randomness,
            now=self.now,
            mode=self.mode,
            shared=self.shared,
            seats=self.seats,
            company=self.company,
        )


def perform(board: Board, entry: Entry) -> Json:
    """Applies an entry, and returns what clients are sent for it."""
    match entry:
        case Stop():
            board.stop(entry.now)
            return snapshots(board)
        case Deadline():
            step = board.fire_deadline()
        case Passing(now, seat, "join", role):
            step = board.join(seat, "Latecomer", role=role, now=now)
        case Passing(now, seat, event):
            step = getattr(board, event)(seat, now=now)
        case Move():
            action = decode_action(type(board.game), entry.action)
            step = board.play(action, now=entry.now, seat=entry.seat, seats=entry.seats, found=detached(entry.found))
    return _by_view(step.diff, step.masked, step.hands) | {"answer": step.private}


def snapshots(board: Board) -> Json:
    hands = {seat: board.private_view(seat) or {} for seat in everyone_at(board)}
    return _by_view(board.view(), board.masked_view(), hands)


def everyone_at(board: Board) -> list[str]:
    """The seats that play, and the host of a hosted game."""
    return [*board.seats, *filter(None, [board.company.host])]


def hand_of(seat: str) -> str:
    return f"private_view('{seat}')"


def _by_view(full: Json, masked: Json, hands: dict[str, Json]) -> Json:
    views: Json = detached({"view": full, "masked_view": masked, **{hand_of(seat): hands[seat] for seat in hands}})
    for view in views.values():
        # A client keeps cells by their place, so their order means nothing.
        view.get("cells", []).sort(key=lambda cell: (str(cell.get("row")), str(cell.get("col"))))
    return views
