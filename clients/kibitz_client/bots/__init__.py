"""Strategies for the built-in games. Each gives the next action for an unfinished board, from its view alone."""

from collections.abc import Callable
from typing import Any

from kibitz_client.bots import minesweeper, roguelike, wordle
from kibitz_protocol import BoardView

Strategy = Callable[[BoardView], dict[str, Any]]

STRATEGIES: dict[str, Strategy] = {
    "minesweeper": minesweeper.choose,
    "roguelike": roguelike.choose,
    "wordle": wordle.choose,
}

__all__ = ["STRATEGIES", "Strategy"]
