"""The rules, on packed cells. Places are indexes, and each change returns those that it touched."""

from collections.abc import Iterable
from typing import Literal, Self

from msgspec import Struct

from kibitz_engines.minesweeper.config import Config
from kibitz_engines.minesweeper.grid import (
    ADJACENT,
    FLAGGED,
    MINE,
    REVEALED,
    WRONG_FLAG,
    empty_cells,
    offsets,
    open_area,
    with_mines,
)

Status = Literal["ready", "playing", "won", "lost"]


class Minefield(Struct):
    config: Config
    cells: bytearray
    status: Status = "ready"
    laid: bool = False
    flags: int = 0
    revealed: int = 0
    exploded: int | None = None

    @classmethod
    def empty(cls, config: Config) -> Self:
        return cls(config, empty_cells(config))

    @property
    def over(self) -> bool:
        return self.status in ("won", "lost")

    def lay(self, mines: Iterable[int]) -> None:
        self.cells = with_mines(self.config, self.cells, mines)
        self.laid = True

    def can_reveal(self, index: int) -> bool:
        return self.cells[index] < REVEALED

    def reveal(self, index: int) -> list[int]:
        cell = self.cells[index]
        if cell >= REVEALED:
            return []
        opened = open_area(self.cells, index, offsets(self.config))
        if cell & MINE:
            self.status, self.exploded = "lost", index
        else:
            self.revealed += len(opened)
            self.status = "won" if self.revealed == self.config.safe_cells else "playing"
        return opened

    def chord(self, index: int) -> list[int]:
        number = self.cells[index] & ADJACENT if self.cells[index] & REVEALED else 0
        around = [index + offset for offset in offsets(self.config)]
        if not number or number != sum(1 for near in around if self.cells[near] & FLAGGED):
            return []
        opened: list[int] = []
        for near in around:
            if not self.over:
                opened += self.reveal(near)
        return opened

    def flag(self, index: int, on: bool | None = None) -> list[int]:
        """Sets or clears a flag, or toggles it if `on` is None."""
        flagged = bool(self.cells[index] & FLAGGED)
        if self.cells[index] & REVEALED or on == flagged:
            return []
        self.cells[index] ^= FLAGGED
        self.flags += -1 if flagged else 1
        return [index]

    def flag_mines(self) -> list[int]:
        """What a win shows."""
        self.flags = self.config.mines
        return self._mark(MINE, FLAGGED)

    def reveal_mines(self) -> list[int]:
        """What a loss shows."""
        return self._mark(MINE, REVEALED)

    def mark_wrong_flags(self) -> list[int]:
        return self._mark(FLAGGED, WRONG_FLAG)

    def _mark(self, kind: int, mark: int) -> list[int]:
        cells = self.cells
        marked = [index for index, cell in enumerate(cells) if kind <= cell <= kind + ADJACENT]
        for index in marked:
            cells[index] |= mark
        return marked
