"""Minesweeper's options, actions and cells, as clients see them."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Literal

from msgspec import Meta, Struct

from kibitz_engines import Action, BadOptions, Cell, Options
from kibitz_engines.minesweeper.config import DIFFICULTIES, MAX_SIDE, Config
from kibitz_engines.minesweeper.grid import ADJACENT, BORDER, FLAGGED, MINE, REVEALED, WRONG_FLAG
from kibitz_engines.minesweeper.laying import checked_indexes
from kibitz_engines.minesweeper.minefield import Minefield

Side = Annotated[int, Meta(ge=1, le=MAX_SIDE)]
# Far wider than a board, as a click beside one is an illegal move and not a bad message.
Coordinate = Annotated[int, Meta(ge=-(2**31), lt=2**31)]


class Place(Struct, forbid_unknown_fields=True, gc=False):
    row: Coordinate
    col: Coordinate


class MinesweeperOptions(Options):
    difficulty: Literal["beginner", "intermediate", "expert"] = "beginner"
    rows: Side | None = None
    cols: Side | None = None
    mines: Annotated[int, Meta(ge=0, lt=MAX_SIDE**2)] | None = None
    mine_positions: list[Place] | None = None
    no_guess: bool | None = None
    seed: str | None = None

    def config(self) -> Config:
        """The difficulty fills in what a custom board leaves out: its sides, and its density of mines."""
        named = DIFFICULTIES[self.difficulty]
        rows = named.rows if self.rows is None else self.rows
        cols = named.cols if self.cols is None else self.cols
        if self.mine_positions is not None:
            if len(self.mine_positions) >= rows * cols:
                raise BadOptions(f"`mine_positions` must leave a safe cell on a board of {rows}×{cols}.")
            return Config(rows, cols, len(self.mine_positions))
        usual = round(named.mines * rows * cols / (named.rows * named.cols))
        return Config(rows, cols, usual if self.mines is None else self.mines)

    def chosen_mines(self) -> set[int] | None:
        if self.mine_positions is None:
            return None
        return checked_indexes(self.config(), ((place.row, place.col) for place in self.mine_positions))


class Reveal(Action):
    row: Coordinate
    col: Coordinate


class Chord(Action):
    row: Coordinate
    col: Coordinate


class Flag(Action):
    row: Coordinate
    col: Coordinate
    on: bool | None = None


def _look_of(cell: int) -> Cell:
    if cell >= WRONG_FLAG:
        return {"state": "flagged", "wrong": True}
    if cell >= FLAGGED:
        return {"state": "flagged"}
    if cell >= REVEALED + MINE:
        return {"state": "revealed", "mine": True}
    return {"state": "revealed", "adjacent": cell & ADJACENT} if cell >= REVEALED else {}


# Copying one of these is faster than building it, which counts when a click opens 16,384 cells.
_LOOKS: list[Cell] = [{"row": 0, "col": 0, **_look_of(cell)} for cell in range(BORDER)]


def shown_cells(field: Minefield, indexes: Iterable[int]) -> Iterator[Cell]:
    """These cells as a viewer may see them. One that is hidden has only its place."""
    cells, width = field.cells, field.config.cols + 2
    for index in indexes:
        shown = _LOOKS[cells[index]].copy()
        shown["row"], shown["col"] = index // width - 1, index % width - 1
        yield shown


def visible_cells(field: Minefield) -> Iterator[Cell]:
    yield from shown_cells(field, [index for index, cell in enumerate(field.cells) if REVEALED <= cell < BORDER])
