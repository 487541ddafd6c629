"""Plays a board by logic alone, as a careful person would: from one number, or from two that overlap."""

from collections.abc import Iterator

from kibitz_engines.minesweeper.config import Config
from kibitz_engines.minesweeper.grid import ADJACENT, BORDER, FLAGGED, REVEALED, WRONG_FLAG, offsets

# What a number says: so many mines lie among these hidden cells.
Clue = tuple[int, frozenset[int]]


class Solver:
    """Reveals and flags `cells` in place. It reads a cell's number only once that cell is open."""

    def __init__(self, config: Config, cells: bytearray) -> None:
        self.cells = cells
        self.around = offsets(config)
        self.safe_left = config.safe_cells
        self.clues: dict[int, Clue] = {}
        """The open numbers that still touch a hidden cell."""
        width = config.cols + 2
        self._overlapping = [down * width + right for down in range(-2, 3) for right in range(-2, 3) if down or right]
        # Dicts as ordered sets: the order of work decides which board a seed gives.
        self._to_read: dict[int, None] = {}
        self._to_compare: dict[int, None] = {}

    def deduce(self) -> Iterator[None]:
        """Runs until the board is clear or nothing more follows, and yields after each small step."""
        while self.safe_left:
            if self._to_read:
                self._read(self._to_read.popitem()[0])
            elif self._to_compare:
                self._compare(self._to_compare.popitem()[0])
            else:
                return
            yield

    def open(self, index: int) -> None:
        self.cells[index] |= REVEALED
        self.safe_left -= 1
        self._to_read[index] = None
        self.reread_around(index)

    def reread_around(self, index: int) -> None:
        for offset in self.around:
            if index + offset in self.clues:
                self._to_read[index + offset] = None

    def _read(self, index: int) -> None:
        cells = self.cells
        self.clues.pop(index, None)
        if not cells[index] & REVEALED:
            return
        mines, hidden = cells[index] & ADJACENT, []
        for offset in self.around:
            cell = cells[index + offset]
            if cell < REVEALED:
                hidden.append(index + offset)
            elif cell & (WRONG_FLAG | BORDER) == FLAGGED:
                mines -= 1
        if mines == 0:
            self._settle(safe=hidden, mines=[])
        elif mines == len(hidden):
            self._settle(safe=[], mines=hidden)
        else:
            self.clues[index] = (mines, frozenset(hidden))
            self._to_compare[index] = None

    def _compare(self, index: int) -> None:
        clue = self.clues.get(index)
        if clue is None:
            return
        for offset in self._overlapping:
            other = self.clues.get(index + offset)
            if other is None or other[1] == clue[1]:
                continue
            for (more, more_cells), (fewer, fewer_cells) in ((clue, other), (other, clue)):
                # The first has so many more mines that they fill every cell which the second cannot see.
                if more - fewer == len(more_cells - fewer_cells):
                    self._settle(safe=sorted(fewer_cells - more_cells), mines=sorted(more_cells - fewer_cells))
                    self._to_compare[index] = None
                    return

    def _settle(self, safe: list[int], mines: list[int]) -> None:
        for index in safe:
            self.open(index)
        for index in mines:
            self.cells[index] |= FLAGGED
            self.reread_around(index)
