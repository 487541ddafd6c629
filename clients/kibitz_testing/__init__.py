"""Tests for a game's author. The fixture `kibitz_table` is in `kibitz_testing.table`, which loads the server."""

from kibitz_testing.checking import check_game
from kibitz_testing.choosing import Player
from kibitz_testing.failures import ContractError
from kibitz_testing.playing import Report

__all__ = ["ContractError", "Player", "Report", "check_game"]
