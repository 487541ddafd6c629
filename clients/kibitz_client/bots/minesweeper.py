"""The built-in strategy, which the server's bots play by too."""

from kibitz_engines.minesweeper.strategy import choose

__all__ = ["choose"]
