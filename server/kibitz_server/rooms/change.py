"""What applying an entry gives: changes for the viewers, and an answer for whoever sent it."""

from collections.abc import Callable

from msgspec import Struct

from kibitz_engines import Refusal
from kibitz_protocol import Close
from kibitz_protocol.views import Json

MAIN, PRIVATE = "main", "private"


class Change(Struct):
    at: int
    boards: Json = {}
    """Diffs by board, with nothing masked."""
    masked: Json | None = None
    """While the round is masked, what everyone but a board's owner gets in its place."""
    owner: str | None = None
    hands: dict[str, Json] | None = None
    """Diffs of private views, by seat."""
    room: Json | None = None
    whole: bool = False
    """Too much changed for a diff, so everyone needs a snapshot."""


class Sealed(Change):
    """The room was replaced by a seal's. It is `whole` only if that made a difference."""

    replays: tuple[bytes, bytes] | None = None
    """The round's replay so far, open and masked."""


Emit = Callable[[Change], None]


def ignore(change: Change) -> None:
    """The `Emit` for a room that nobody sees."""


Receipt = tuple[str, int]
"""Matches an answer to its command: the sender's id, and the move's id or 0."""


class Answer(Struct):
    receipt: Receipt | None = None
    seat: str = ""
    refusal: Refusal | None = None
    duplicate: bool = False
    private: Json | None = None
    cells: int = 0
    """How many cells the move changed."""
    evicts: tuple[str, Close] | None = None
    """A seat whose earlier connection must close, and the code to close it with."""

    @property
    def is_to_move(self) -> bool:
        return self.receipt is not None and self.receipt[1] > 0
