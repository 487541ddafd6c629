"""A board's size, and the places on it."""

from typing import NamedTuple

from msgspec import Struct

from kibitz_engines import BadOptions

MAX_SIDE = 128


class Position(NamedTuple):
    row: int
    col: int


class Config(Struct, frozen=True):
    """How large a board is, and how many mines it hides."""

    rows: int
    cols: int
    mines: int

    def __post_init__(self) -> None:
        if not (1 <= self.rows <= MAX_SIDE and 1 <= self.cols <= MAX_SIDE):
            raise BadOptions(f"`rows` and `cols` must each be from 1 to {MAX_SIDE}.")
        if not 0 <= self.mines < self.rows * self.cols:
            most = self.rows * self.cols - 1
            raise BadOptions(f"`mines` must be from 0 to {most} on a board of {self.rows}×{self.cols}.")

    @property
    def safe_cells(self) -> int:
        return self.rows * self.cols - self.mines

    @property
    def centre(self) -> Position:
        return Position(self.rows // 2, self.cols // 2)

    def contains(self, row: int, col: int) -> bool:
        return 0 <= row < self.rows and 0 <= col < self.cols


DIFFICULTIES = {
    "beginner": Config(9, 9, 10),
    "intermediate": Config(16, 16, 40),
    "expert": Config(16, 30, 99),
}


def neighbours(config: Config, row: int, col: int) -> list[Position]:
    """The up to eight places around a cell, in row-major order."""
    return [
        Position(near_row, near_col)
        for near_row in (row - 1, row, row + 1)
        for near_col in (col - 1, col, col + 1)
        if (near_row, near_col) != (row, col) and config.contains(near_row, near_col)
    ]
