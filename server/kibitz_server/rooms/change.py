"""What applying an entry gives: changes for the viewers, and an answer for whoever sent it."""

from collections.abc import Callable
from dataclasses import dataclass, field

from kibitz_engines import Refusal
from kibitz_protocol import Close
from kibitz_protocol.views import Json

MAIN, PRIVATE = "main", "private"


@dataclass(slots=True)
class Change:
    at: int
    boards: Json = field(default_factory=dict)
    """Diffs by board, with nothing masked."""
    masked: Json | None = None
    """While the round is masked, what everyone but a board's owner gets in its place."""
    owner: str | None = None
    hands: dict[str, Json] | None = None
    room: Json | None = None
    whole: bool = False
    """Too much changed for a diff, so everyone needs a snapshot."""

    def seen_by(self, seat: str | None) -> Json:
        """The diff for a seat or a spectator. With `Round.views`, this is the one place that keeps secrets."""
        boards = self.boards if self.masked is None or (seat is not None and seat == self.owner) else self.masked
        if self.hands and seat in self.hands:
            boards = {**boards, PRIVATE: self.hands[seat]}
        return {"boards": boards, "room": self.room} if self.room else {"boards": boards}


Emit = Callable[[Change], None]


@dataclass(slots=True)
class Answer:
    key: str
    """Names the request or the connection that waits for this."""
    seat: str = ""
    move: int | None = None
    refusal: Refusal | None = None
    duplicate: bool = False
    private: Json | None = None
    cells: int = 0
    """How many cells the move changed."""
    evicts: tuple[str, Close] | None = None
    """A seat whose earlier connection must close."""
