"""Strategies for the built-in games. Each gives the next action for an unfinished board, from its view alone."""

from collections.abc import Callable
from typing import Any

from kibitz_client.bots import roguelike
from kibitz_protocol import BoardView

Strategy = Callable[[BoardView], dict[str, Any]]

STRATEGIES: dict[str, Strategy] = {"roguelike": roguelike.choose}

__all__ = ["STRATEGIES", "Strategy"]
