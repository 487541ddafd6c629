"""Game rules, and the interface that every game implements. Nothing here reads a clock or a socket."""

from kibitz_engines.analysis import Analysis, Judgement
from kibitz_engines.board import Board, Step
from kibitz_engines.bots import Bot, Sight, SightLike
from kibitz_engines.crowd import Crowd
from kibitz_engines.game import Action, Cell, Game, Mode, Options, Prep, Standing, Turn, View
from kibitz_engines.randomness import Randomness, Stream
from kibitz_engines.refusals import BadOptions, IllegalMove, Refusal
from kibitz_engines.seating import Company, Role, Seating
from kibitz_engines.stopwatch import Stopwatch

__all__ = [
    "Action",
    "Analysis",
    "BadOptions",
    "Board",
    "Bot",
    "Cell",
    "Company",
    "Crowd",
    "Game",
    "IllegalMove",
    "Judgement",
    "Mode",
    "Options",
    "Prep",
    "Randomness",
    "Refusal",
    "Role",
    "Seating",
    "Sight",
    "SightLike",
    "Standing",
    "Step",
    "Stopwatch",
    "Stream",
    "Turn",
    "View",
]
