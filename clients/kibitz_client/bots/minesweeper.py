"""Kibitz 0.1 had the strategy here. It now lives with the game, so that the server's bots can play by it too."""

from kibitz_engines.minesweeper.strategy import choose as choose
