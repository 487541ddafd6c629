import msgspec
import pytest

from kibitz_engines.minesweeper import MinesweeperGame, MinesweeperOptions
from support.grids import Sweeping, places, refusal

WALL = "..*.. ..*.. ..*.."
CORNERS = "*.. ... ..*"


@pytest.mark.parametrize(
    ("options", "size"),
    [
        ({}, (9, 9, 10)),
        ({"difficulty": "intermediate"}, (16, 16, 40)),
        ({"difficulty": "expert"}, (16, 30, 99)),
        ({"rows": 1, "cols": 1, "mines": 0}, (1, 1, 0)),
        ({"rows": 128, "cols": 128, "mines": 16383}, (128, 128, 16383)),
        ({"rows": 18}, (18, 9, 20)),
        ({"mines": 40, "mine_positions": [{"row": 0, "col": 0}]}, (9, 9, 1)),
    ],
)
def test_options_set_the_size(options, size):
    rows, cols, mines = size
    game = Sweeping(**options)
    assert game.fields == {
        "status": "ready",
        "rows": rows,
        "cols": cols,
        "mines": mines,
        "remaining_mines": mines,
        "revealed": 0,
    }
    assert game.view.cells == {}
    assert MinesweeperGame.cell_count(game.prepared) == rows * cols


@pytest.mark.parametrize(
    "options", [{"rows": 0}, {"cols": 129}, {"mines": -1}, {"rows": True}, {"rows": 1.5}, {"difficulty": "x"}, {"n": 1}]
)
def test_an_option_of_the_wrong_type_or_range_is_named(options):
    with pytest.raises(msgspec.ValidationError, match=next(iter(options))):
        Sweeping(**options)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"mines": 81}, "from 0 to 80"),
        ({"mine_positions": [{"row": 9, "col": 0}]}, "off the board"),
        ({"mine_positions": [{"row": 0, "col": -1}]}, "off the board"),
        ({"mine_positions": [{"row": 1, "col": 1}] * 2}, "[1]` repeats"),
        ({"rows": 1, "cols": 1, "mine_positions": [{"row": 0, "col": 0}]}, "leave a safe cell"),
        ({"mine_positions": [], "no_guess": True}, "cannot go with"),
    ],
)
def test_an_impossible_board_is_refused(options, cause):
    refused = refusal(Sweeping, **options)
    assert refused.code == "bad_options"
    assert cause in refused.message


@pytest.mark.parametrize("no_guess", [False, True])
def test_the_same_seed_and_first_click_give_the_same_board(no_guess):
    def layout(seed):
        game = Sweeping(seed=seed, no_guess=no_guess)
        game.reveal(2, 3)
        return game.mines()

    assert layout("한") == layout("한") != layout("other")


def test_a_seed_keeps_its_board_so_that_stored_games_replay():
    game = Sweeping(rows=5, cols=5, mines=4, seed="kibitz")
    game.reveal(0, 0)
    assert game.mines() == {(0, 3), (2, 2), (4, 1), (4, 3)}


def test_a_chosen_layout_does_not_protect_the_first_click():
    game = Sweeping.on(CORNERS)
    game.reveal(0, 0)
    assert game.fields["status"] == "lost"


def test_with_80_mines_in_81_cells_the_first_click_wins():
    game = Sweeping(mines=80)
    game.reveal(3, 7)
    assert (game.fields["status"], game.fields["revealed"], game.fields["remaining_mines"]) == ("won", 1, 0)


def test_the_largest_board_with_one_mine_opens_without_recursion():
    game = Sweeping(rows=128, cols=128, mine_positions=[{"row": 0, "col": 0}])
    assert len(set(places(game.reveal(127, 127)))) == 128 * 128
    assert game.fields["status"] == "won"


def test_an_area_opens_breadth_first_with_neighbours_in_row_major_order():
    game = Sweeping.on("....*. ....*. ....*.")
    ring = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1), (2, 2)]
    assert places(game.reveal(1, 1)) == [(1, 1), *ring, (0, 3), (1, 3), (2, 3)]
    assert game.view.cells[1, 3] == {"row": 1, "col": 3, "state": "revealed", "adjacent": 3}
    assert game.fields["revealed"] == 12


def test_a_flag_from_before_the_first_reveal_stops_the_spread_and_stays():
    game = Sweeping(rows=1, cols=5, mines=0)
    game.flag(0, 2)
    assert game.fields["status"] == "ready"
    assert places(game.reveal(0, 0)) == [(0, 0), (0, 1)]
    assert game.view.cells[0, 2] == {"row": 0, "col": 2, "state": "flagged"}
    assert (game.fields["status"], game.fields["remaining_mines"]) == ("playing", -1)


def test_a_flag_is_set_cleared_or_toggled():
    game = Sweeping()
    assert places(game.flag(1, 2, on=True)) == [(1, 2)]
    assert game.flag(1, 2, on=True).diff == {}
    assert game.flag(1, 2).diff == {"fields": {"remaining_mines": 10}, "cells": [{"row": 1, "col": 2}]}
    assert game.flag(1, 2, on=False).diff == {}


def test_a_click_on_a_flag_does_nothing_and_lays_no_mines():
    game = Sweeping(mines=80)
    game.flag(0, 0)
    assert game.reveal(0, 0).diff == {}
    game.reveal(8, 8)
    assert game.fields["status"] == "won"


def test_a_move_that_changes_nothing_has_no_diff():
    game = Sweeping.on(CORNERS)
    game.reveal(1, 1)
    steps = [game.reveal(1, 1), game.flag(1, 1), game.chord(1, 1), game.chord(0, 1)]
    for place in [(0, 0), (0, 1), (2, 2)]:
        game.flag(*place)
    assert [step.diff for step in [*steps, game.chord(1, 1)]] == [{}] * 5


def test_a_chord_reveals_the_other_neighbours_in_row_major_order():
    game = Sweeping.on("*..* .... .*.*")
    game.reveal(1, 1)
    game.flag(0, 0)
    game.flag(2, 1)
    assert places(game.chord(1, 1)) == [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 2)]


def test_a_chord_past_a_wrong_flag_stops_at_the_mine():
    game = Sweeping.on(".*. ... ...")
    game.reveal(1, 1)
    game.flag(2, 2)
    assert places(game.chord(1, 1)) == [(0, 0), (0, 1), (2, 2)]
    assert (game.fields["exploded"], game.fields["revealed"]) == ({"row": 0, "col": 1}, 2)


def test_flagging_every_mine_does_not_win():
    game = Sweeping.on(CORNERS)
    game.reveal(1, 1)
    game.flag(0, 0)
    game.flag(2, 2)
    assert (game.fields["status"], game.fields["remaining_mines"]) == ("playing", 0)


def test_a_win_flags_the_mines_and_the_clock_runs_from_the_first_reveal_to_the_end():
    game = Sweeping.on(WALL)
    game.play("flag", 100, row=0, col=2)
    game.reveal(0, 0, now=1000)
    game.reveal(0, 4, now=3500)
    assert [game.view.cells[row, 2] for row in range(3)] == [{"row": n, "col": 2, "state": "flagged"} for n in range(3)]
    assert (game.fields["status"], game.fields["remaining_mines"], game.fields["elapsed_ms"]) == ("won", 0, 2500)
    assert game.board.clock.read(60_000) == 2500


def test_a_loss_shows_unflagged_mines_and_wrong_flags():
    game = Sweeping.on(WALL)
    game.flag(0, 2)
    game.flag(0, 0)
    game.reveal(2, 2)
    assert game.view.cells == {
        (0, 0): {"row": 0, "col": 0, "state": "flagged", "wrong": True},
        (0, 2): {"row": 0, "col": 2, "state": "flagged"},
        (1, 2): {"row": 1, "col": 2, "state": "revealed", "mine": True},
        (2, 2): {"row": 2, "col": 2, "state": "revealed", "mine": True},
    }
    assert (game.fields["exploded"], game.fields["revealed"]) == ({"row": 2, "col": 2}, 0)
    assert refusal(game.reveal, 0, 4).code == "game_over"


@pytest.mark.parametrize("kind", ["reveal", "chord", "flag"])
@pytest.mark.parametrize(("row", "col"), [(-1, 0), (0, -1), (9, 0), (0, 9), (10**9, 0)])
def test_a_move_off_the_board_is_illegal(kind, row, col):
    assert refusal(Sweeping(no_guess=True).play, kind, row=row, col=col).code == "illegal_move"


@pytest.mark.parametrize(
    ("options", "category"),
    [
        ({}, "beginner"),
        ({"difficulty": "expert", "no_guess": True}, "expert-no-guess"),
        ({"rows": 16, "cols": 16, "mines": 40}, "intermediate"),
        ({"difficulty": "expert", "mines": 1}, None),
    ],
)
def test_only_the_standard_boards_have_leaderboards(options, category):
    assert MinesweeperGame.category(MinesweeperOptions(**options)) == category
