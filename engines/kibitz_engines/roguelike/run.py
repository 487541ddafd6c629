"""The state of one run."""

from typing import Literal, Self

from msgspec import Struct, field

from kibitz_engines import Stream, Turn
from kibitz_engines.roguelike.book import Book
from kibitz_engines.roguelike.dice import up_to
from kibitz_engines.roguelike.narration import book_title, tell
from kibitz_engines.roguelike.player import Player
from kibitz_engines.roguelike.weapon import Weapon

Phase = Literal["battle", "question", "reward", "offer"]
Cause = Literal["won", "hp", "due_date", "term"]


class Question(Struct):
    a: int
    b: int
    c: int
    d: int

    @classmethod
    def draw(cls, stream: Stream) -> Self:
        return cls(up_to(stream, 1000), up_to(stream, 1000), up_to(stream, 100), up_to(stream, 100))

    @property
    def text(self) -> str:
        return f"{self.a} × {self.d} + {self.b} × {self.c}"

    @property
    def answer(self) -> int:
        return self.a * self.d + self.b * self.c


class Plan(Struct):
    """What the player chose for today. A question pauses the day, so it is part of the state."""

    roll: int | None = None
    guarding: bool = False


class Run(Struct):
    term_days: int
    book: Book
    player: Player = field(default_factory=Player)
    weapon: Weapon = field(default_factory=Weapon)
    phase: Phase = "battle"
    stage: int = 1
    flees: int = 0
    """In this stage only, so that fleeing does not change the books of later stages."""
    days_used: int = 0
    plan: Plan = field(default_factory=Plan)
    question: Question | None = None
    offer: Weapon | None = None
    crammed: int = 0
    """The weapon's damage that is only lent for this book."""
    levels_gained: int = 0
    """By the latest reward."""
    pages_solved: int = 0
    peak_level: int = 1
    cause: Cause | None = None

    @classmethod
    def begin(cls, term_days: int, turn: Turn) -> Self:
        run = cls(term_days, Book.draw(1, _stream(turn, "book", 1, 0)))
        tell(turn, "start", term_days=term_days)
        run._announce_book(turn)
        return run

    def stream(self, turn: Turn, purpose: str) -> Stream:
        """Draws that are the same for every racer who reaches this book, however they fought."""
        return _stream(turn, purpose, self.stage, self.flees)

    def open_book(self, turn: Turn) -> None:
        self.phase = "battle"
        self.book = Book.draw(self.stage, self.stream(turn, "book"))
        self._announce_book(turn)

    def attack_roll(self, turn: Turn) -> int:
        return turn.random("rolls").between(*self.player.damage) + self.weapon.damage

    def sleep_roll(self, stream: Stream) -> int:
        return stream.between(*self.player.heal) + self.weapon.heal

    def end(self, turn: Turn, cause: Cause) -> None:
        self.cause = cause
        tell(turn, "end", cause, cause=cause, stage=self.stage, days=self.days_used)

    def _announce_book(self, turn: Turn) -> None:
        book = self.book
        title = book_title(book.subject, self.stage)
        tell(turn, "book", stage=self.stage, subject=book.subject, title=title, pages=book.pages, days=book.max_days)


def _stream(turn: Turn, purpose: str, stage: int, flees: int) -> Stream:
    return turn.random(f"{purpose}:{stage}:{flees}")
