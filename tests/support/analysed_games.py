"""A game whose analysis goes wrong."""

from kibitz_engines import Analysis, View
from support.crowd_games import Stairs


class Baffling(Stairs):
    name = "baffling"
    analysis = Analysis()

    @classmethod
    async def analyse(cls, board):
        return View({"share": 1 / (board.fields["height"] - 1)})

    @classmethod
    async def judge_move(cls, before, after):
        return "no judgement"
