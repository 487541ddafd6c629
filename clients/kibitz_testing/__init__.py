"""Checks an author's game against the contract, with no server. The pytest fixture is in `kibitz_pytest`."""

from kibitz_testing.checking import check_game
from kibitz_testing.choosing import Player
from kibitz_testing.failures import ContractError
from kibitz_testing.playing import Report

__all__ = ["ContractError", "Player", "Report", "check_game"]
