"""Game rules, and the interface that every game implements. Nothing here reads a clock or a socket."""

from kibitz_engines.board import Board, Step
from kibitz_engines.game import Action, Cell, Game, Mode, Options, Prep, Standing, Turn, View
from kibitz_engines.randomness import Randomness, Stream
from kibitz_engines.refusals import BadOptions, IllegalMove, Refusal
from kibitz_engines.stopwatch import Stopwatch

__all__ = [
    "Action",
    "BadOptions",
    "Board",
    "Cell",
    "Game",
    "IllegalMove",
    "Mode",
    "Options",
    "Prep",
    "Randomness",
    "Refusal",
    "Standing",
    "Step",
    "Stopwatch",
    "Stream",
    "Turn",
    "View",
]
