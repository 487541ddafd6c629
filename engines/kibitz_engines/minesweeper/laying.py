"""Where the mines go."""

import struct
from collections.abc import Iterable
from hashlib import shake_256
from typing import Protocol

from kibitz_engines import BadOptions
from kibitz_engines.minesweeper.config import Config, Position, neighbours
from kibitz_engines.minesweeper.grid import all_indexes, index_of, position_of


class RandomSource(Protocol):
    """A `Stream`, or a `random.Random`."""

    def random(self) -> float: ...


def pick_mine_positions(config: Config, first: tuple[int, int], random: RandomSource) -> list[Position]:
    """A uniformly random layout, in row-major order, on which a first click at `first` is safe."""
    return [position_of(config, index) for index in sorted(pick_mines(config, first, random))]


def pick_mines(config: Config, first: tuple[int, int], random: RandomSource) -> list[int]:
    pool = allowed_indexes(config, first)
    # Drawing the safe cells is the same as drawing the mines, so draw whichever are fewer.
    draws = min(config.mines, len(pool) - config.mines)
    # Three draws (159 bits), stretched: thousands of separate draws would be most of a first click's cost.
    seed = struct.pack(">3d", random.random(), random.random(), random.random())
    noise = shake_256(seed).digest(8 * draws)
    size = len(pool)
    for place, number in enumerate(struct.unpack(f">{draws}Q", noise)):
        other = place + number % (size - place)
        pool[place], pool[other] = pool[other], pool[place]
    return pool[:draws] if draws == config.mines else pool[draws:]


def allowed_indexes(config: Config, first: tuple[int, int]) -> list[int]:
    """Every cell but the first click and, if the mines leave room for it, its neighbours."""
    if not config.contains(*first):
        raise ValueError(f"the first click {tuple(first)} is off the board")
    spared = [first, *neighbours(config, *first)]
    if len(spared) > config.safe_cells:
        spared = [first]
    pool = all_indexes(config)
    for row, col in sorted(spared, reverse=True):
        del pool[row * config.cols + col]
    return pool


def checked_indexes(config: Config, positions: Iterable[tuple[int, int]]) -> set[int]:
    """A chosen layout. A refusal names the item and not its place, which is a secret."""
    indexes: set[int] = set()
    for item, (row, col) in enumerate(positions):
        if not config.contains(row, col):
            raise BadOptions(f"`mine_positions[{item}]` is off the board of {config.rows}×{config.cols}.")
        indexes.add(index_of(config, row, col))
        if len(indexes) <= item:
            raise BadOptions(f"`mine_positions[{item}]` repeats an earlier position.")
    return indexes
