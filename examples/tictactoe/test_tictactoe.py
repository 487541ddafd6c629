import pytest
from tictactoe import TicTacToe

from kibitz_client import Refused
from kibitz_testing import check_game


def test_it_keeps_the_contract():
    report = check_game(TicTacToe, rounds=30)
    assert report.endings == {"ended": 30}
    assert report.deadlines > 0


async def test_three_in_a_row_wins(kibitz_table):
    async with kibitz_table(TicTacToe) as table:
        x, o = table.players
        with pytest.raises(Refused, match="not your turn"):
            await o.move({"kind": "mark", "row": 1, "col": 1})
        for player, row, col in [(x, 0, 0), (o, 1, 0), (x, 0, 1), (o, 1, 1), (x, 0, 2)]:
            await player.move({"kind": "mark", "row": row, "col": col})
        await table.spectator.until(lambda: table.spectator.board.finished)
        assert table.spectator.board.fields["winners"] == [x.seat]


async def test_a_slow_player_loses(kibitz_table):
    async with kibitz_table(TicTacToe, {"turn_seconds": 1}) as table:
        _, o = table.players
        await o.until(lambda: o.board.finished)
        assert o.board.fields["winners"] == [o.seat]
