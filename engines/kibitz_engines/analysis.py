"""How a game explains a board to those who watch, and judges its moves afterwards."""

from typing import Literal

from msgspec import Struct


class Analysis(Struct, frozen=True, kw_only=True):
    """A game opts in with the setting `analysis = Analysis()`. Only then are `analyse` and `judge_move` called."""


class Judgement(Struct, frozen=True, omit_defaults=True):
    """One move of a review. A `guess` had to be made, and a `mistake` had a clearly better choice."""

    verdict: Literal["safe", "guess", "mistake"]
    text: str
    row: int | None = None
    col: int | None = None
