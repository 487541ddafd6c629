"""Minesweeper with no server."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from kibitz_engines import Stopwatch
from kibitz_engines.minesweeper.config import DIFFICULTIES, Config, Position
from kibitz_engines.minesweeper.grid import ADJACENT, FLAGGED, MINE, REVEALED, index_of, position_of
from kibitz_engines.minesweeper.laying import RandomSource, checked_indexes, pick_mines
from kibitz_engines.minesweeper.minefield import Minefield, Status


class Square(NamedTuple):
    """All there is to know about a cell, hidden or not."""

    state: Literal["hidden", "flagged", "revealed"]
    mine: bool
    adjacent: int


class Minesweeper:
    """One game after another. Give it randomness, and pass `now` in milliseconds if you want it timed."""

    def __init__(self, config: Config = DIFFICULTIES["beginner"], random: RandomSource | None = None) -> None:
        self._random = random
        self.new_game(config)

    def new_game(self, config: Config | None = None) -> None:
        self._field = Minefield.empty(config or self.config)
        self._clock = Stopwatch()

    def lay_mines(self, positions: Iterable[tuple[int, int]]) -> None:
        """Starts a new game on exactly this layout, so its first click can lose."""
        mines = checked_indexes(self.config, positions)
        self.new_game(Config(self.config.rows, self.config.cols, len(mines)))
        self._field.lay(mines)

    def reveal(self, row: int, col: int, now: int = 0) -> list[Position]:
        """Returns the newly revealed positions, which after a loss include the mines."""
        index = self._playable(row, col)
        if index is None or not self._field.can_reveal(index):
            return []
        if not self._field.laid:
            if self._random is None:
                raise ValueError("pass `random` to Minesweeper(), or call lay_mines() before the first reveal")
            self._field.lay(pick_mines(self.config, (row, col), self._random))
        self._clock.start(now)
        return self._settle(self._field.reveal(index), now)

    def chord(self, row: int, col: int, now: int = 0) -> list[Position]:
        index = self._playable(row, col)
        return [] if index is None else self._settle(self._field.chord(index), now)

    def toggle_flag(self, row: int, col: int) -> bool:
        """Returns whether anything changed."""
        index = self._playable(row, col)
        return index is not None and bool(self._field.flag(index))

    def cell(self, row: int, col: int) -> Square:
        if not self.config.contains(row, col):
            raise IndexError(f"({row}, {col}) is off the board")
        cell = self._field.cells[index_of(self.config, row, col)]
        return Square(
            "flagged" if cell & FLAGGED else "revealed" if cell & REVEALED else "hidden",
            bool(cell & MINE),
            cell & ADJACENT,
        )

    @property
    def board(self) -> list[list[Square]]:
        """A copy of every cell, row by row. It shows the hidden mines."""
        return [[self.cell(row, col) for col in range(self.config.cols)] for row in range(self.config.rows)]

    @property
    def config(self) -> Config:
        return self._field.config

    @property
    def status(self) -> Status:
        return self._field.status

    @property
    def exploded(self) -> Position | None:
        return None if self._field.exploded is None else position_of(self.config, self._field.exploded)

    @property
    def remaining_mines(self) -> int:
        return self.config.mines - self._field.flags

    @property
    def score(self) -> int:
        """How many safe cells are open."""
        return self._field.revealed

    def elapsed_ms(self, now: int) -> int:
        return self._clock.read(now)

    def _playable(self, row: int, col: int) -> int | None:
        return index_of(self.config, row, col) if self.config.contains(row, col) and not self._field.over else None

    def _settle(self, opened: list[int], now: int) -> list[Position]:
        if self._field.over:
            self._clock.stop(now)
        if self.status == "won":
            self._field.flag_mines()
        elif self.status == "lost":
            opened += self._field.reveal_mines()
        return [position_of(self.config, index) for index in opened]
