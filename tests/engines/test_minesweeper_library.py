from collections import Counter
from itertools import product
from random import Random

import pytest

from kibitz_engines import Randomness
from kibitz_engines.minesweeper import DIFFICULTIES, Config, Minesweeper, Square, neighbours, pick_mine_positions
from support.grids import refusal


def three_by_three(*mines):
    game = Minesweeper(Config(3, 3, len(mines)))
    game.lay_mines(mines)
    return game


def test_one_reveal_clears_a_board_with_a_mine_in_the_far_corner():
    game = three_by_three((0, 0))
    assert len(game.reveal(2, 2)) == 8
    assert (game.status, game.score, game.remaining_mines, game.exploded) == ("won", 8, 0, None)


def test_the_board_shows_hidden_mines():
    game = three_by_three((0, 0))
    assert game.board[0] == [Square("hidden", True, 0), Square("hidden", False, 1), Square("hidden", False, 0)]
    with pytest.raises(IndexError):
        game.cell(-1, 0)


def test_a_chord_returns_what_it_opened():
    game = three_by_three((0, 0), (2, 1))
    assert game.reveal(0, 1) == [(0, 1)]
    assert game.toggle_flag(0, 0)
    assert game.chord(0, 1) == [(0, 2), (1, 1), (1, 2), (1, 0)]


def test_nothing_happens_off_the_board_or_after_the_end():
    game = three_by_three((0, 0), (2, 2))
    assert (game.reveal(3, 0), game.chord(0, -1), game.toggle_flag(-1, 0)) == ([], [], False)
    game.reveal(1, 1, now=100)
    assert not game.toggle_flag(1, 1)
    assert game.elapsed_ms(150) == 50
    assert game.reveal(2, 2, now=400) == [(2, 2), (0, 0)]
    assert (game.status, game.exploded, game.score, game.elapsed_ms(9000)) == ("lost", (2, 2), 1, 300)
    assert (game.reveal(0, 1), game.chord(1, 1), game.toggle_flag(0, 1)) == ([], [], False)


@pytest.mark.parametrize("random", [Random(1), Randomness.from_seed("1").stream()])
def test_a_new_game_keeps_or_replaces_the_configuration(random):
    game = Minesweeper(DIFFICULTIES["expert"], random)
    game.reveal(0, 0, now=5)
    first = game.board
    game.new_game()
    assert (game.config, game.status, game.score, game.elapsed_ms(99)) == (Config(16, 30, 99), "ready", 0, 0)
    game.reveal(0, 0)
    assert game.board != first
    game.new_game(Config(2, 3, 1))
    assert (len(game.board), game.remaining_mines) == (2, 1)


def test_bad_use_names_its_cause():
    with pytest.raises(ValueError, match="`random`"):
        Minesweeper().reveal(0, 0)
    assert "`rows`" in refusal(Config, 129, 1, 0).message
    assert "repeats" in refusal(three_by_three, (0, 0), (0, 0)).message


def test_neighbours_are_in_row_major_order_and_on_the_board():
    assert neighbours(Config(2, 3, 0), 0, 1) == [(0, 0), (0, 2), (1, 0), (1, 1), (1, 2)]
    assert neighbours(Config(1, 1, 0), 0, 0) == []


@pytest.mark.parametrize(("mines", "spared"), [(3, 6), (12, 6), (14, 6), (15, 1)])
def test_mines_fall_evenly_on_every_cell_that_is_not_spared(mines, spared):
    config, random, boards = Config(4, 5, mines), Randomness.from_seed("even").stream(), 2000
    counts = Counter(place for _ in range(boards) for place in set(pick_mine_positions(config, (0, 2), random)))
    assert counts.total() == boards * mines
    assert set(product(range(4), range(5))) - set(counts) == set([(0, 2), *neighbours(config, 0, 2)][:spared])
    assert all(count == pytest.approx(boards * mines / (20 - spared), abs=80) for count in counts.values())
