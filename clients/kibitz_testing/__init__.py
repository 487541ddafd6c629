"""Tests for a game's author. The pytest fixture is in `kibitz_testing.plugin`, since only it needs pytest."""

from kibitz_testing.checking import check_game
from kibitz_testing.choosing import Player
from kibitz_testing.failures import ContractError
from kibitz_testing.playing import Report

__all__ = ["ContractError", "Player", "Report", "check_game"]
