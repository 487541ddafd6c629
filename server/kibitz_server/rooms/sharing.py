"""What a round remembers about a board that several seats play: who moved when, and who made what."""

from msgspec import Struct

from kibitz_engines import Refusal
from kibitz_protocol.views import LOG_LENGTH, Json

SEATS_SHOWN = 8


def stale_move() -> Refusal:
    return Refusal("stale_move", "Another seat has moved since the state that this move was made for.")


class Turns(Struct, omit_defaults=True):
    """When each seat last changed the board with more than a draft."""

    moved_seq: dict[str, int] = {}
    exact_from: int | None = None
    """The round's first entry with a `seen`. From there on every process knows the same moves.

    Before it, a process may have loaded a checkpoint of format 1, which does not keep `moved_seq`.
    """

    def overtaken(self, seat: str, seen: int) -> bool:
        """As far as this process knows. That is enough to refuse a move before it is stored."""
        return any(seq > seen for other, seq in self.moved_seq.items() if other != seat)

    def check(self, seat: str, seen: int, seq: int) -> None:
        """For a move that is being applied, on which every process must agree."""
        if self.exact_from is None:
            self.exact_from = seq
        if self.overtaken(seat, max(seen, self.exact_from - 1)):
            raise stale_move()


class Credits(Struct, omit_defaults=True):
    """Adds `by`, a seat, to what that seat's move made. The game itself knows nothing of it."""

    last_moves: list[Json] = []
    """Of the seats that moved most recently, latest last."""
    cells: dict[str, str] = {}
    lines: list[str | None] = []
    """Lined up with the end of the board's log."""

    def note_move(self, seat: str, place: Json) -> None:
        earlier = [move for move in self.last_moves if move["seat"] != seat]
        self.last_moves = [*earlier, {"seat": seat, **place}][-SEATS_SHOWN:]

    def sign_diff(self, diff: Json, seat: str | None, place: Json) -> Json:
        """Only the cell that the move names and its first line are signed, so a move adds little however large."""
        for cell in diff.get("cells", ()) if self.cells or place else ():
            self.cells.pop(_key(cell), None)
            if seat and place and len(cell) > 2 and _key(cell) == _key(place):
                self.cells[_key(cell)] = seat
        if count := len(diff.get("log", ())):
            self.lines = [*self.lines, seat, *[None] * (count - 1)][-LOG_LENGTH:]
        return self.sign(diff)

    def sign(self, view: Json) -> Json:
        """For a view, or for the latest diff."""
        signed = dict(view)
        if self.cells and "cells" in view:
            signed["cells"] = [_signed(cell, self.cells.get(_key(cell))) for cell in view["cells"]]
        if log := view.get("log"):
            seats = [*[None] * len(log), *self.lines][-len(log) :]
            signed["log"] = [_signed(line, seat) for line, seat in zip(log, seats, strict=True)]
        return signed


def _key(cell: Json) -> str:
    return f"{cell['row']},{cell['col']}"


def _signed(item: Json, seat: str | None) -> Json:
    return item if seat is None else {"by": seat, **item}
