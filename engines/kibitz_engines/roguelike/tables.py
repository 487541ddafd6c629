"""The numbers of the rules. Changing one changes how stored runs replay, so raise `RoguelikeGame.version` too."""

from enum import IntEnum
from typing import Literal, NamedTuple

Difficulty = Literal["easy", "normal", "hard"]
Subject = Literal["philosophy", "maths", "english", "korean", "pe"]
Intent = Literal["attack", "heal", "shield", "skill"]
Grade = Literal["E", "D", "C", "B", "A", "S", "H"]

TERM_DAYS: dict[Difficulty, int] = {"easy": 365, "normal": 100, "hard": 60}

LAST_STAGE = 10
EXAM_PAGES = 4000
EXAM_DAYS = 60
MOST_DAMAGE = 999_999
FLEE_COST = 10
DRAW_COST = 2

SUBJECT_ODDS: dict[Subject, int] = {"philosophy": 5, "maths": 15, "english": 25, "korean": 35, "pe": 20}
# `v` in the rules: a heavier subject has thicker books and better rewards.
SUBJECT_WEIGHT: dict[Subject, int] = {"philosophy": 10, "maths": 7, "english": 5, "korean": 3, "pe": 1}
INTENT_ODDS: dict[Intent, int] = {"attack": 45, "heal": 25, "shield": 20, "skill": 10}


class Growth(IntEnum):
    """A weapon's type: what its damage grows with."""

    UNDERSTANDING = 0
    CRAMMING = 1
    WILLPOWER = 2
    IGNORANCE = 3


class Gain(NamedTuple):
    per_stage: int
    flat: int

    def at(self, stage: int) -> int:
        return self.per_stage * stage + self.flat


class Enhancement(NamedTuple):
    damage: Gain
    heal: Gain
    chance_kept: int
    """The percentage of its chance that a weapon keeps after a success."""


ENHANCEMENTS: dict[Grade, Enhancement] = {
    "E": Enhancement(Gain(3, 2), Gain(3, 2), 90),
    "D": Enhancement(Gain(3, 8), Gain(3, 5), 70),
    "C": Enhancement(Gain(4, 15), Gain(3, 10), 75),
    "B": Enhancement(Gain(4, 35), Gain(4, 20), 60),
    "A": Enhancement(Gain(5, 40), Gain(5, 30), 40),
    "S": Enhancement(Gain(8, 70), Gain(8, 70), 20),
    "H": Enhancement(Gain(20, 0), Gain(20, 0), 50),
}


class Model(NamedTuple):
    name: str
    damage: int
    heal: int
    type: Growth


GRADE_ODDS: dict[Grade, int] = {"E": 35, "D": 25, "C": 15, "B": 10, "A": 8, "S": 5, "H": 2}
STATIONERY: dict[Grade, tuple[Model, ...]] = {
    "E": (Model("Pencil With Its Eraser Intact", 5, 6, Growth.UNDERSTANDING),),
    "D": (
        Model("Midnight Highlighter", 5, 5, Growth.CRAMMING),
        Model("Stress-Chewed Ballpoint", 3, 10, Growth.WILLPOWER),
    ),
    "C": (
        Model("Four-Colour Pen", 10, 3, Growth.UNDERSTANDING),
        Model("Deck of Panic Cards", 5, 5, Growth.CRAMMING),
        Model("Shatterproof Ruler", 5, 20, Growth.WILLPOWER),
    ),
    "B": (Model("Multiple-Choice Die", 10, 30, Growth.IGNORANCE),),
    "A": (Model("Grandmother's Fountain Pen", 20, 10, Growth.UNDERSTANDING),),
    "S": (Model("Teacher's Red Pen", 30, 20, Growth.UNDERSTANDING),),
    "H": (
        Model("Crayon of Pure Confidence", 15, 15, Growth.IGNORANCE),
        Model("Answer Key", 200, 100, Growth.UNDERSTANDING),
    ),
}
