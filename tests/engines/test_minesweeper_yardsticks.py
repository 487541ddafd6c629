"""3BV and no-guess boards, checked by ms_toollib, which shares no code with Kibitz."""

from random import Random

import ms_toollib
import pytest

from kibitz_engines import Prep, Randomness
from kibitz_engines.minesweeper import MinesweeperGame, MinesweeperOptions
from support.grids import Sweeping, at_once, refusal

LEVELS = ["beginner", "intermediate", "expert"]


def numbers(game):
    mines, rows, cols = game.mines(), game.fields["rows"], game.fields["cols"]
    return ms_toollib.cal_board_numbers([[-((row, col) in mines) for col in range(cols)] for row in range(rows)])


def test_3bv_and_numbers_agree_on_500_boards():
    random = Random(0)
    for seed in range(500):
        rows, cols = random.randint(7, 24), random.randint(7, 30)
        game = Sweeping(rows=rows, cols=cols, mines=random.randint(1, rows * cols // 3), seed=str(seed))
        game.reveal(random.randrange(rows), random.randrange(cols))
        expected = numbers(game)
        game.end_round()
        assert game.fields["bbbv"] == ms_toollib.cal_bbbv(expected)
        assert all(cell.get("adjacent", -1) == expected[row][col] for (row, col), cell in game.view.cells.items())


def test_a_win_shows_3bv_its_rate_and_efficiency():
    game = Sweeping.on("..*.. ..*.. ..*..")
    game.reveal(0, 0, now=1000)
    game.reveal(0, 0)
    game.flag(0, 2)
    assert "bbbv" not in game.fields
    game.reveal(0, 4, now=9000)
    assert (game.fields["bbbv"], game.fields["bbbv_per_second"], game.fields["efficiency"]) == (2, 0.25, 50)


def test_a_loss_is_rated_on_the_part_that_was_solved():
    game = Sweeping.on("..*.*.")
    game.reveal(0, 0)
    game.flag(0, 5)
    game.reveal(0, 3)
    game.reveal(0, 4, now=4000)
    assert (game.fields["bbbv"], game.fields["bbbv_per_second"], game.fields["efficiency"]) == (3, 0.5, 50)


def test_a_win_in_no_time_has_no_rate():
    game = Sweeping.on("*.. ... ...")
    game.reveal(2, 2)
    assert (game.fields["bbbv"], game.fields.get("bbbv_per_second"), game.fields["efficiency"]) == (1, None, 100)


def test_logic_alone_clears_200_no_guess_boards():
    random = Random(0)
    for seed in range(200):
        racing = seed % 2 == 0
        options = {"difficulty": LEVELS[seed % 3], "seed": str(seed)}
        game = Sweeping("race", **options) if racing else Sweeping(no_guess=True, **options)
        rows, cols = game.fields["rows"], game.fields["cols"]
        first = (rows // 2, cols // 2) if racing else (random.randrange(rows), random.randrange(cols))
        game.reveal(*first)
        assert len(game.mines()) == game.fields["mines"]
        assert ms_toollib.is_solvable(numbers(game), *first), seed


def test_the_same_check_fails_ordinary_boards():
    games = [Sweeping("race", difficulty="expert", no_guess=False, seed=str(seed)) for seed in range(10)]
    assert sum(ms_toollib.is_solvable(numbers(game), 8, 15) for game in games) < 5


@pytest.mark.parametrize("mines", [25, 30, 35, 40])
def test_dense_no_guess_boards_are_sound_too(mines):
    for seed in range(5):
        game = Sweeping("race", mines=mines, seed=str(seed))
        assert len(game.mines()) == mines
        assert ms_toollib.is_solvable(numbers(game), 4, 4)


@pytest.mark.parametrize("options", [{"mode": "race"}, {"no_guess": True}])
def test_a_density_with_no_no_guess_board_is_refused(options):
    refused = refusal(Sweeping, mines=75, **options)
    assert refused.code == "bad_options"
    assert "No no-guess board of 9×9 with 75 mines" in refused.message


def test_a_first_click_with_no_no_guess_board_is_refused_and_another_works():
    game = Sweeping(mines=72, no_guess=True)
    assert refusal(game.reveal, 0, 4).code == "no_board"
    assert game.board.view()["fields"]["status"] == "ready"
    game.reveal(4, 4)
    assert game.fields["status"] == "won"


def test_a_long_search_keeps_giving_way_to_other_rooms():
    pauses = []

    async def pause():
        pauses.append(None)

    prep = Prep(Randomness.from_seed("large"), "race", True, pause)
    prepared = at_once(MinesweeperGame.prepare(MinesweeperOptions(rows=128, cols=128, mines=2000), prep))
    assert len(prepared.mine_positions) == 2000
    assert len(pauses) > 128 * 128 / 250
