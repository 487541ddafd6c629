"""The homework roguelike: ten workbooks, one term, and only so much willpower."""

from kibitz_engines.roguelike.actions import (
    Answer,
    Attack,
    Draw,
    Enhance,
    Flee,
    Guard,
    Keep,
    Rest,
    Review,
    RoguelikeAction,
    Sleep,
    Take,
)
from kibitz_engines.roguelike.game import RoguelikeGame, RoguelikeOptions

__all__ = [
    "Answer",
    "Attack",
    "Draw",
    "Enhance",
    "Flee",
    "Guard",
    "Keep",
    "Rest",
    "Review",
    "RoguelikeAction",
    "RoguelikeGame",
    "RoguelikeOptions",
    "Sleep",
    "Take",
]
