"""Games whose analysis goes wrong."""

import asyncio
from typing import ClassVar

from kibitz_engines import Analysis, View
from kibitz_server.games.analysing import SLICE_SECONDS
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


class Ponderous(Stairs):
    """Each move takes a whole slice to judge."""

    name = "ponderous"
    analysis = Analysis()
    judged: ClassVar[list[int]] = []

    @classmethod
    async def analyse(cls, board):
        return View({})

    @classmethod
    async def judge_move(cls, before, after):
        cls.judged.append(after.fields["height"])
        await asyncio.sleep(SLICE_SECONDS)
