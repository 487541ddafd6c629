"""The simulated game. Each move leaves a mark that no other move has, so a board shows exactly what was played."""

import asyncio
from collections.abc import Iterator
from typing import ClassVar, Self

from kibitz_engines import Action, Bot, Cell, Crowd, Game, IllegalMove, Mode, Options, Prep, Seating, Turn, View

RINGS = 3
"""How often a deadline renews itself."""
BOT_MARKS = 1_000_000
"""People's marks are all below this, and bots' above."""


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
    modes: ClassVar[tuple[Mode, ...]] = ("solo", "coop", "versus", "race")
    crowd = Crowd(despite_private_view=True)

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


class Table(Marks):
    """Shows each hook that it hears. Its bot's marks follow from the views, so a move that counts twice shows twice."""

    name = "table"
    modes = ("coop", "versus")
    seating = Seating(late_join=True, away_seconds=0.4, bot_seconds=0.3)

    salt: int = 0
    heard: list[tuple[str, str]] = []

    @classmethod
    def start(cls, options: Length, turn: Turn) -> Self:
        return cls(
            options.marks, 0, salt=turn.random().between(1, 10**9), heard=[(seat, "join") for seat in turn.seats]
        )

    def on_join(self, turn: Turn) -> None:
        self.heard.append((turn.seat, "join"))

    def on_leave(self, turn: Turn) -> None:
        self.heard.append((turn.seat, "leave"))

    def on_away(self, turn: Turn) -> None:
        self.heard.append((turn.seat, "away"))

    def on_back(self, turn: Turn) -> None:
        self.heard.append((turn.seat, "back"))

    @classmethod
    async def bot_move(cls, bot: Bot) -> Mark:
        await asyncio.sleep(bot.random.random() / 5)
        return Mark(bot.board.fields["salt"] * BOT_MARKS + int(bot.seat) * 100 + len(bot.hand.fields["hand"]))

    def _fields(self) -> dict[str, object]:
        return {**super()._fields(), "salt": self.salt, "heard": self.heard}


Release = tuple[type[Marks], ...]
RELEASES: tuple[Release, ...] = ((Marks, Table, Changing), (Marks, Table, Changing, Changed), (Marks, Table, Changed))
"""What a server can be started with. A deploy goes to any other, so also back."""
