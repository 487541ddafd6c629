from itertools import combinations, product
from random import Random
from statistics import mean

import pytest

from kibitz_client.bots import STRATEGIES
from kibitz_engines.minesweeper import odds as mine_odds
from kibitz_engines.minesweeper.odds import Clue
from support.grids import Guessing, Sweeping


def played(game):
    choose = STRATEGIES[game.board.game.name]
    for _ in range(1000):
        if game.view.finished:
            return game.fields
        game.play(**choose(game.view))
    raise AssertionError("the bot goes round in circles")


def test_the_wordle_bot_wins_in_few_guesses():
    ends = [played(Guessing(seed=str(seed), known_words_only=True)) for seed in range(60)]
    assert all(end["status"] == "won" for end in ends)
    assert mean(end["guesses"] for end in ends) <= 3.8


def test_the_wordle_bot_obeys_hard_mode():
    assert sum(played(Guessing(seed=str(seed), hard=True))["status"] == "won" for seed in range(20)) >= 19


@pytest.mark.parametrize(("answer", "status"), [("fjord", "won"), ("가나다라마", "lost")])
def test_the_wordle_bot_finishes_a_game_whose_answer_is_not_common(answer, status):
    assert played(Guessing(answer=answer, any_answer=True, hard=True))["status"] == status


@pytest.mark.parametrize(("difficulty", "games", "share"), [("beginner", 60, 0.9), ("expert", 12, 0.35)])
def test_the_minesweeper_bot_wins_its_share(difficulty, games, share):
    ends = [played(Sweeping(difficulty=difficulty, seed=str(seed))) for seed in range(games)]
    assert sum(end["status"] == "won" for end in ends) >= share * games


def test_the_minesweeper_bot_wins_no_guess_races_despite_wrong_flags():
    for seed in range(8):
        game, random = Sweeping("race", difficulty="intermediate", seed=str(seed)), Random(seed)
        for _ in range(30):
            game.flag(random.randrange(16), random.randrange(16))
        assert played(game)["status"] == "won"


@pytest.mark.parametrize(("rows", "cols", "mines"), [(1, 1, 0), (1, 9, 3), (9, 9, 70)])
def test_the_minesweeper_bot_finishes_odd_boards(rows, cols, mines):
    assert played(Sweeping(rows=rows, cols=cols, mines=mines))["status"] in ("won", "lost")


def puzzles():
    """Clues, hidden cells, and the odds from trying every layout of four mines."""
    hidden, random = list(product(range(3), range(4))), Random(0)
    for _ in range(30):
        mines = set(random.sample(hidden, 4))
        groups = [frozenset(random.sample(hidden, random.randint(2, 4))) for _ in range(random.randint(0, 5))]
        clues = [Clue(len(group & mines), group) for group in groups]
        fits = [fit for fit in combinations(hidden, 4) if all(len(cells & set(fit)) == n for n, cells in clues)]
        yield clues, set(hidden), {cell: mean(cell in fit for fit in fits) for cell in hidden}


def test_the_odds_of_a_mine_are_exact():
    for clues, hidden, odds in puzzles():
        assert mine_odds.mine_odds(clues, hidden, 4) == pytest.approx(odds)


@pytest.mark.parametrize("limit", ["MOST_CLUES", "MOST_STATES"])
def test_odds_that_are_cut_short_never_make_a_mine_look_safe(monkeypatch, limit):
    monkeypatch.setattr(mine_odds, limit, 2)
    for clues, hidden, odds in puzzles():
        rough = mine_odds.mine_odds(clues, hidden, 4)
        assert all(rough[cell] > 0 for cell in hidden if odds[cell] > 0)
