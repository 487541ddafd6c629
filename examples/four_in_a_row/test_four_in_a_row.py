import asyncio

from four_in_a_row import Clocks, Drop, FourInARow

from kibitz_engines import Board, Bot, Randomness, Sight
from kibitz_testing import check_game


def after(*columns):
    board = Board.start(FourInARow, Clocks(seconds_each=10))
    for number, col in enumerate(columns):
        board.play(Drop(col), seat=board.fields["turn"], now=1000 * number)
    return board


def bots_choice(board):
    bot = Bot(board.fields["turn"], None, Sight.of(board.view()), Sight(), Randomness.from_seed("test").stream())
    return asyncio.run(FourInARow.bot_move(bot)).col


def test_it_keeps_the_contract():
    report = check_game(FourInARow, rounds=9)
    assert report.endings == {"ended": 9}
    assert report.bot_moves > 0 and report.deadlines > 0 and report.aways + report.leaves > 0


def test_a_diagonal_wins():
    assert after(0, 1, 1, 2, 2, 3, 2, 3, 3, 6, 3).fields["winners"] == ["1"]


def test_a_clock_runs_only_in_its_players_turn():
    board = after(0, 1, 2)
    assert (board.fields["left_ms"], board.deadline) == ({"1": 9000, "2": 9000}, 11_000)
    board.fire_deadline()
    assert board.fields["winners"] == ["1"]


def test_whoever_is_away_loses():
    board = after(0)
    board.away("1", now=500)
    assert board.fields["winners"] == ["2"]


def test_the_bot_wins_at_once_blocks_and_sees_a_trap_coming():
    assert bots_choice(after(0, 6, 0, 6, 0, 6)) == 0
    assert bots_choice(after(0, 6, 0, 6, 0)) == 0
    assert bots_choice(after(2, 2, 3)) in (1, 4)


async def test_a_rematch_swaps_colours(kibitz_table):
    async with kibitz_table(FourInARow) as table:
        red, yellow = table.players
        for player, col in [(red, 0), (yellow, 1)] * 3 + [(red, 0)]:
            await player.move({"kind": "drop", "col": col})
        await yellow.again()
        await red.again()
        await red.until(lambda: red.view.room["round"] == 2 and red.view.room["phase"] == "playing")
        assert red.board.fields["turn"] == yellow.seat
