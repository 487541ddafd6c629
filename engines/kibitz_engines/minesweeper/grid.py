"""How cells are packed: a byte each, row by row, inside a border one cell wide.

With the border, a cell's neighbours lie at eight fixed offsets from its index, and need no bounds check.
"""

from collections.abc import Iterable

from kibitz_engines.minesweeper.config import Config, Position

ADJACENT = 0x0F
MINE = 0x10
REVEALED = 0x20
FLAGGED = 0x40
BORDER = 0x80
WRONG_FLAG = REVEALED | FLAGGED
# So a cell below REVEALED is hidden and has no flag, and a cell of 0 is also safe, with no mine beside it.


def index_of(config: Config, row: int, col: int) -> int:
    return (row + 1) * (config.cols + 2) + col + 1


def position_of(config: Config, index: int) -> Position:
    row, col = divmod(index, config.cols + 2)
    return Position(row - 1, col - 1)


def all_indexes(config: Config) -> list[int]:
    indexes: list[int] = []
    for row in range(config.rows):
        first = index_of(config, row, 0)
        indexes += range(first, first + config.cols)
    return indexes


def offsets(config: Config) -> tuple[int, ...]:
    """From a cell's index to its neighbours', in row-major order."""
    width = config.cols + 2
    return (-width - 1, -width, -width + 1, -1, 1, width - 1, width, width + 1)


def empty_cells(config: Config) -> bytearray:
    edge = bytearray([BORDER])
    top = edge * (config.cols + 2)
    return top + (edge + bytes(config.cols) + edge) * config.rows + top


def block_sums(config: Config, marks: int) -> int:
    """Takes a board of zeros and ones, read as one integer, and sums the 3×3 block around every cell at once."""
    row_bits = 8 * (config.cols + 2)
    across = marks + (marks << 8) + (marks >> 8)
    return across + (across << row_bits) + (across >> row_bits)


def with_mines(config: Config, cells: bytearray, mines: Iterable[int]) -> bytearray:
    """Cells that have no mines yet, with these mines and every count of adjacent ones."""
    marks = bytearray(len(cells))
    for index in mines:
        marks[index] = 1
    own = int.from_bytes(marks)
    adjacent = block_sums(config, own) - own
    return bytearray((int.from_bytes(cells) | adjacent | own * MINE).to_bytes(len(cells)))


def open_area(cells: bytearray, start: int, around: tuple[int, ...]) -> list[int]:
    """Reveals a hidden cell, and spreads breadth first from each one with no adjacent mine."""
    cells[start] |= REVEALED
    opened = [start]
    for index in opened:
        if cells[index] == REVEALED:
            for offset in around:
                if cells[index + offset] < REVEALED:
                    near = index + offset
                    cells[near] |= REVEALED
                    opened.append(near)
    return opened
