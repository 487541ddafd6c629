"""3BV: the fewest clicks that clear a board without chords."""

from kibitz_engines.minesweeper.grid import ADJACENT, FLAGGED, MINE, REVEALED, WRONG_FLAG, offsets, open_area
from kibitz_engines.minesweeper.minefield import Minefield

_ALL_HIDDEN = bytes(cell & ~(REVEALED | FLAGGED) for cell in range(256))
_NO_FLAGS = bytes(cell & ~WRONG_FLAG if cell & FLAGGED else cell for cell in range(256))
_IS_HIDDEN_NUMBER = bytes(0 < cell <= ADJACENT and not cell & MINE for cell in range(256))


def bbbv(field: Minefield) -> int:
    return _clicks_to_clear(field, field.cells.translate(_ALL_HIDDEN))


def bbbv_left(field: Minefield) -> int:
    """The fewest clicks that clear what is still hidden."""
    return _clicks_to_clear(field, field.cells.translate(_NO_FLAGS))


def _clicks_to_clear(field: Minefield, cells: bytearray) -> int:
    """One for each area that opens by itself, and one for each number that no such area uncovers."""
    around, areas, blank = offsets(field.config), 0, 0
    while (blank := cells.find(0, blank)) >= 0:
        open_area(cells, blank, around)
        areas += 1
    return areas + cells.translate(_IS_HIDDEN_NUMBER).count(1)
