"""Each built-in game's analysis, and its verdicts on moves."""

from itertools import product
from random import Random

import ms_toollib
import pytest

from kibitz_engines import Randomness, Sight, Turn
from kibitz_engines.diffing import detached
from kibitz_engines.minesweeper import analysis as sweeping
from kibitz_engines.roguelike import RoguelikeGame, RoguelikeOptions
from kibitz_engines.roguelike import analysis as studying
from kibitz_engines.roguelike.actions import Attack, Flee, Guard, Review, Sleep
from kibitz_engines.wordle import analysis as guessing
from kibitz_engines.wordle.rules import score
from kibitz_engines.wordle.words import bundled_answers
from support.grids import Sweeping

HIDDEN = 10


def chances(board):
    fields, cells = sweeping.analyse(board)
    return {(cell["row"], cell["col"]): cell["mine_chance"] for cell in cells}, fields["exact"]


def test_chances_of_a_mine_agree_with_ms_toollib_on_500_positions():
    random, compared = Random(0), 0
    for seed in range(520):
        game = Sweeping(difficulty=("beginner", "intermediate", "beginner", "expert")[seed % 4], seed=str(seed))
        rows, cols = game.fields["rows"], game.fields["cols"]
        game.reveal(random.randrange(rows), random.randrange(cols))
        safe = sorted(set(product(range(rows), range(cols))) - set(game.mines()))
        for place in random.sample(safe, random.randrange(8)):
            if place not in game.view.cells and not game.view.finished:
                game.reveal(*place)
        ours, exact = chances(game.view)
        if game.view.finished or not exact:
            continue
        grid = [[game.view.cells.get((r, c), {}).get("adjacent", HIDDEN) for c in range(cols)] for r in range(rows)]
        theirs, _ = ms_toollib.cal_probability_onboard(grid, game.fields["mines"])
        assert len(ours) == rows * cols - game.fields["revealed"]
        assert max(abs(chance - theirs[row][col]) for (row, col), chance in ours.items()) < 2e-6, seed
        compared += 1
    assert compared >= 500


def drawn(*rows, mines):
    """Digits are open, F is a flag, and * is the mine that went off."""
    fields, cells = {"status": "playing", "rows": len(rows), "cols": len(rows[0]), "mines": mines}, {}
    for row, line in enumerate(rows):
        for col, sign in enumerate(line):
            if sign == "*":
                fields["exploded"] = {"row": row, "col": col}
            elif sign != ".":
                cells[row, col] = {"state": "flagged"} if sign == "F" else {"adjacent": int(sign)}
    return Sight({**fields, "revealed": sum("adjacent" in cell for cell in cells.values())}, cells)


def test_a_flag_is_no_evidence():
    assert chances(drawn("F1.", mines=1)) == ({(0, 0): 0.5, (0, 2): 0.5}, True)


def test_a_board_with_too_many_layouts_gets_an_estimate():
    estimate, exact = chances(drawn(*["." * 30, ".3" * 15] * 8, mines=150))
    assert not exact and len(estimate) == 360 and sum(estimate.values()) == pytest.approx(150, abs=0.01)


@pytest.mark.parametrize(
    ("before", "after", "mines", "verdict"),
    [
        ("....", ".1..", 1, "safe"),
        (".1..", ".1.0", 1, "safe"),
        (".1..", "F1..", 1, None),
        (".1..", "01..", 1, "mistake"),
        (".1.", "*1.", 1, "guess"),
        ("1...", "1*..", 2, "mistake"),
        ("1...", "1.2.", 2, "guess"),
        (".1.....", "*1.....", 2, "mistake"),
    ],
)
def test_a_click_is_judged_by_what_could_be_known_and_not_by_its_luck(before, after, mines, verdict):
    judgement = sweeping.judge(drawn(before, mines=mines), drawn(after, mines=mines))
    assert (judgement and judgement.verdict) == verdict


def guessed(answer, *words, **fields):
    cells = {
        (row, col): {"char": word[col], "status": mark}
        for row, word in enumerate(words)
        for col, mark in enumerate(score(answer, word))
    }
    return Sight({"status": "won" if answer in words else "playing", "guesses": len(words), **fields}, cells)


def test_wordle_counts_the_answers_that_fit_and_judges_guesses():
    fields = guessing.analyse(guessed("apple", "crane"), ()).fields
    assert fields["answers_left"] == sum(score(each, "crane") == score("apple", "crane") for each in bundled_answers())
    assert len(set(fields["best_guesses"])) == 5

    words = ("fuzzy", "crane", "ample", "ample", "apple")
    boards = [guessed("apple", *words[:count]) for count in range(6)]
    verdicts = [guessing.judge(boards[row], boards[row + 1], ()).verdict for row in range(5)]
    assert (verdicts[:2], verdicts[3:]) == (["mistake", "guess"], ["mistake", "safe"])


def test_wordle_says_nothing_of_a_hosts_list_or_of_a_language_with_no_list():
    for fields in ({"cols": 5, "word_count": 3}, {"cols": 5, "language": "de"}):
        assert guessing.analyse(guessed("apple", "crane", **fields), ()).fields == {"status": "playing"}


@pytest.mark.parametrize(("intent", "days_left"), [("attack", 9), ("attack", 1), ("heal", 1), ("shield", 1)])
def test_a_choices_risk_is_how_often_the_rules_end_the_run(intent, days_left):
    def fresh():
        game = RoguelikeGame.start(RoguelikeOptions(), Turn(0, Randomness(b"risk")))
        book, player = game.run.book, game.run.player
        book.intent, book.days_left, player.hp = intent, days_left, book.damage[1] - 1
        book.pages = book.max_pages = sum(player.damage) // 2 + game.run.weapon.damage
        return game

    risks = studying.analyse(Sight(detached(fresh().view().fields))).fields["risks"]
    for action in (Attack(), Guard(), Review(), Sleep(), Flee()):
        games = [fresh() for _ in range(200)]
        for number, game in enumerate(games):
            game.apply(action, Turn(0, Randomness(str(number).encode())))
        lost = sum(game.run.cause is not None for game in games) / len(games)
        assert risks[action.__struct_config__.tag] == pytest.approx(lost, abs=0.1 if 0 < lost < 1 else 0)
