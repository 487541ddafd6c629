"""Minesweeper: `MinesweeperGame` for a server, and `Minesweeper` to play without one."""

from kibitz_engines.minesweeper.config import DIFFICULTIES, MAX_SIDE, Config, Position, neighbours
from kibitz_engines.minesweeper.game import MinesweeperGame
from kibitz_engines.minesweeper.laying import pick_mine_positions
from kibitz_engines.minesweeper.library import Minesweeper, Square
from kibitz_engines.minesweeper.wire import Chord, Flag, MinesweeperOptions, Place, Reveal

__all__ = [
    "DIFFICULTIES",
    "MAX_SIDE",
    "Chord",
    "Config",
    "Flag",
    "Minesweeper",
    "MinesweeperGame",
    "MinesweeperOptions",
    "Place",
    "Position",
    "Reveal",
    "Square",
    "neighbours",
    "pick_mine_positions",
]
