import pytest
from hint_hunt.cards import SHADES
from hint_hunt.rules import Guess, Hint, HintHunt

from kibitz_client import Refused
from kibitz_engines import Board, Bot, IllegalMove, Randomness, Sight
from kibitz_testing import check_game


def by_role(board):
    return {role: seat for seat, role in board.company.roles.items()}


def card(board, colour):
    key = board.private_view(by_role(board)["red hinter"])["cells"]
    return next(Guess(cell["row"], cell["col"]) for cell in key if cell["color"] == SHADES[colour])


def test_it_keeps_the_contract():
    report = check_game(HintHunt, rounds=12)
    assert report.endings["ended"] > 6
    assert report.joins > 0 and report.leaves > 0


def test_only_the_two_hinters_see_the_key():
    board = Board.start(HintHunt)
    seeing = [role for role, seat in by_role(board).items() if board.private_view(seat)["cells"]]
    assert sorted(seeing) == ["blue hinter", "red hinter"]
    assert not any("color" in cell for cell in board.view()["cells"])


def test_a_team_guesses_as_often_as_its_hint_says_and_black_loses():
    board = Board.start(HintHunt)
    seats = by_role(board)
    with pytest.raises(IllegalMove, match="not on the table"):
        board.play(Hint(board.view()["cells"][0]["text"].upper(), 1), seat=seats["red hinter"])
    board.play(Hint("things", 2), seat=seats["red hinter"])
    for _ in range(2):
        board.play(card(board, "red"), seat=seats["red guesser"])
    board.play(Hint("stuff", 1), seat=seats["blue hinter"])
    board.play(card(board, "black"), seat=seats["blue guesser"])
    assert sorted(board.fields["winners"]) == sorted([seats["red hinter"], seats["red guesser"]])


async def test_a_bot_guesses_a_word_that_begins_as_its_partner_hints():
    board, random = Board.start(HintHunt), Randomness.from_seed("test").stream()
    for role in ("red hinter", "red guesser"):
        seat = by_role(board)[role]
        bot = Bot(seat, role, Sight.of(board.view()), Sight.of(board.private_view(seat)), random)
        board.play(await HintHunt.bot_move(bot), seat=seat)
    [turned] = [cell for cell in board.view()["cells"] if "color" in cell]
    assert board.view()["log"][0]["word"] == f"{turned['text'][:2]}…"


async def test_a_latecomer_takes_over_from_a_hinter_who_left(kibitz_table):
    async with kibitz_table(HintHunt) as table:
        seats, host = table.spectator.view.room["seats"], table.seats[0]
        [hinter] = [player for player in table.players if seats[player.seat]["role"] == "red hinter"]
        await hinter.leave()
        async with table.client.play(await table.client.join(host.room, host.invite)) as latecomer:
            assert len(latecomer.view.boards["private"].cells) == 16
            with pytest.raises(Refused, match="one word"):
                await latecomer.move({"kind": "hint", "word": "two words", "count": 2})
            await latecomer.move({"kind": "hint", "word": "things", "count": 2})
            assert latecomer.board.fields["prompt"] == "Red guesses “things”: 2 to go"
