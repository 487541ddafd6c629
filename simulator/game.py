"""The simulated game. Each move leaves a mark that no other move has, so a board shows exactly what was played."""

import asyncio
from collections.abc import Iterator
from typing import Self

from kibitz_engines import Action, Cell, Game, IllegalMove, Options, Prep, Turn, View

RINGS = 3
"""How often a deadline renews itself."""


class Length(Options):
    marks: int = 4


class Mark(Action):
    mark: int
    slow: bool = False
    illegal: bool = False
    fuse_ms: int = 0


class Marks(Game[Length, Mark]):
    """It is won when the board is full. Each cell has a `clue`, which the mask hides, and each seat has a hand."""

    name = "marks"
    modes = ("solo", "coop", "versus", "race")

    length: int
    secret: int
    marks: list[tuple[int, str]] = []
    rings: int = 0
    fuse_ms: int = 0

    @classmethod
    def start(cls, options: Length, turn: Turn) -> Self:
        return cls(options.marks, turn.random().below(10**6))

    @classmethod
    def category(cls, options: Length) -> str:
        return "all"

    def needs_look_up(self, action: Mark) -> bool:
        return action.slow

    async def look_up(self, action: Mark, prep: Prep) -> None:
        await asyncio.sleep(0.05)

    def apply(self, action: Mark, turn: Turn) -> None:
        if action.illegal:
            raise IllegalMove("That mark is not allowed.")
        self.marks.append((action.mark, turn.seat))
        turn.log("mark", str(action.mark))
        if action.fuse_ms:
            turn.deadline, self.fuse_ms = turn.now + action.fuse_ms, action.fuse_ms

    def on_deadline(self, turn: Turn) -> None:
        self.rings += 1
        if self.rings % RINGS:
            turn.deadline = turn.now + self.fuse_ms

    def view(self) -> View:
        return View(self._fields(), [{**cell, "clue": self.secret} for cell in self._cells()])

    def masked_view(self) -> View:
        return View(self._fields(), list(self._cells()))

    def private_view(self, seat: str) -> View:
        return View({"hand": [mark for mark, maker in self.marks if maker == seat]})

    def _fields(self) -> dict[str, object]:
        return {"status": "won" if len(self.marks) >= self.length else "playing", "rings": self.rings}

    def _cells(self) -> Iterator[Cell]:
        return ({"row": 0, "col": col, "mark": mark} for col, (mark, _) in enumerate(self.marks))


class Changing(Marks):
    """A game whose next version is deployed during a run."""

    name = "changing"


class Changed(Changing):
    version = 2

    def _fields(self) -> dict[str, object]:
        return {**super()._fields(), "changed": True}


Release = tuple[type[Marks], ...]
RELEASES: tuple[Release, ...] = ((Marks, Changing), (Marks, Changing, Changed), (Marks, Changed))
"""What a server can be started with. A deploy goes to any other, so also back."""
