"""3BV: the fewest clicks that clear a board without chords."""

import re

from kibitz_engines.minesweeper.config import Config
from kibitz_engines.minesweeper.grid import ADJACENT, FLAGGED, REVEALED, WRONG_FLAG, block_sums
from kibitz_engines.minesweeper.minefield import Minefield

_ALL_HIDDEN = bytes(cell & ~(REVEALED | FLAGGED) for cell in range(256))
_NO_FLAGS = bytes(cell & ~WRONG_FLAG if cell & FLAGGED else cell for cell in range(256))
_IS_ZERO = bytes(cell == 0 for cell in range(256))
_IS_HIDDEN_NUMBER = bytes(0 < cell <= ADJACENT for cell in range(256))
_RUN = re.compile(b"\x01+")


def bbbv(field: Minefield) -> int:
    return _clicks_to_clear(field.config, field.cells.translate(_ALL_HIDDEN))


def bbbv_left(field: Minefield) -> int:
    """The fewest clicks that clear what is still hidden."""
    return _clicks_to_clear(field.config, field.cells.translate(_NO_FLAGS))


def _clicks_to_clear(config: Config, cells: bytearray) -> int:
    """One for each area that opens by itself, and one for each number that no such area uncovers."""
    blanks = cells.translate(_IS_ZERO)
    far_from_blanks = block_sums(config, int.from_bytes(blanks)).to_bytes(len(cells)).translate(_IS_ZERO)
    lone_numbers = int.from_bytes(cells.translate(_IS_HIDDEN_NUMBER)) & int.from_bytes(far_from_blanks)
    return lone_numbers.bit_count() + _erase_areas(blanks, config.cols + 2)


def _erase_areas(blanks: bytearray, width: int) -> int:
    """Counts the connected areas of ones. It goes a run at a time, as a first click can end the largest board."""
    areas, first = 0, 0
    while (first := blanks.find(1, first)) >= 0:
        areas += 1
        touched = [first]
        for index in touched:
            if blanks[index]:
                left, right = blanks.rfind(0, 0, index), blanks.find(0, index)
                blanks[left:right] = bytes(right - left)
                for shift in (-width, width):
                    touched += [run.start() for run in _RUN.finditer(blanks, left + shift, right + shift + 1)]
    return areas
