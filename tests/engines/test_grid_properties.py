"""What must hold for any moves, in Minesweeper and Wordle alike."""

from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from kibitz_client.bots import STRATEGIES
from kibitz_engines import Refusal
from kibitz_engines.diffing import detached
from kibitz_engines.minesweeper import MinesweeperGame
from kibitz_engines.wordle import WordleGame
from kibitz_protocol import BoardView
from kibitz_testing import check_game
from support.grids import Guessing, Sweeping

MODES = st.sampled_from(["solo", "coop", "race"])
SIDE = 6
PLACES = st.sampled_from(list(product(range(SIDE), repeat=2)))


def moves(*kinds):
    return st.lists(st.one_of(*map(st.fixed_dictionaries, kinds)), min_size=8, max_size=25)


def clicks(low, high):
    kind, number = st.sampled_from(["reveal", "flag", "chord"]), st.integers(low, high)
    return moves({"kind": kind, "row": number, "col": number})


def keystrokes(letters):
    return moves(
        {"kind": st.just("guess"), "word": st.text(letters, min_size=5, max_size=5) | st.just("no")},
        {"kind": st.just("type"), "text": st.text(letters, max_size=6)},
        {"kind": st.just("peek")},
    )


def outcome(game, move, now=0):
    try:
        return game.play(**move, now=now)
    except Refusal as refusal:
        return refusal.code, refusal.message


def check_every_step(game, reopened, moves):
    for now, move in enumerate(moves):
        before = game.board.save()
        result = outcome(game, move, now)
        if type(result) is tuple:
            assert game.board.save() == before, "a refused move changes nothing"
        assert game.view == BoardView.of(detached(game.board.view())), "diffs add up to a snapshot"
        assert game.masked == BoardView.of(detached(game.board.masked_view()))
        reopened.reopen()
        assert outcome(reopened, move, now) == result, "a checkpoint loads to the same game"
        assert reopened.board.save() == game.board.save()


@given(MODES, st.integers(0, 12), st.booleans(), st.text(max_size=3), clicks(-1, SIDE))
def test_minesweeper_keeps_views_checkpoints_and_refusals_straight(mode, mines, no_guess, seed, moves):
    twins = [Sweeping(mode, rows=SIDE, cols=SIDE, mines=mines, no_guess=no_guess, seed=seed) for _ in range(2)]
    check_every_step(*twins, moves)


@given(MODES, st.booleans(), st.booleans(), keystrokes("apleX"))
def test_wordle_keeps_views_checkpoints_and_refusals_straight(mode, hard, known_words_only, moves):
    twins = [Guessing(mode, answer="apple", hard=hard, known_words_only=known_words_only) for _ in range(2)]
    check_every_step(*twins, moves)


@given(st.permutations("**....."), st.permutations("***...."), clicks(0, 2))
def test_mines_behind_a_wall_do_not_show(first, second, moves):
    def walled(behind):
        return Sweeping.on(f"...*{''.join(behind[:7])} ...*{''.join(behind[7:])} ...********")

    one, other = walled(first + second), walled(second + first)
    for move in moves:
        mine, theirs = outcome(one, move), outcome(other, move)
        if not one.view.finished:
            assert (mine, one.board.view()) == (theirs, other.board.view())


@given(MODES, st.booleans(), keystrokes("bcdfg"))
def test_wordles_whose_guesses_score_alike_look_the_same(mode, hard, moves):
    one, other = (Guessing(mode, answer=answer, hard=hard) for answer in ("baker", "bumpy"))
    for move in moves:
        mine, theirs = outcome(one, move), outcome(other, move)
        assert one.board.masked_view() == other.board.masked_view()
        if mode == "race" or not one.view.finished:
            assert one.board.view() == other.board.view()
            # Only a peek, which the mover alone sees, tells them apart.
            assert mine == theirs or (mine.diff == theirs.diff and move["kind"] == "peek")


@given(st.sets(PLACES, min_size=1, max_size=8), st.lists(PLACES, min_size=5, max_size=20))
def test_a_reveal_sends_exactly_the_cells_that_it_opened(mines, clicked):
    game = Sweeping(rows=SIDE, cols=SIDE, mine_positions=[{"row": row, "col": col} for row, col in mines])
    for place in clicked:
        if place not in mines and not game.view.finished:
            before = set(game.view.cells)
            sent = [(cell["row"], cell["col"]) for cell in game.reveal(*place).diff.get("cells", ())]
            game.look_again()
            assert sorted(sent) == sorted(game.view.cells.keys() - before)
            assert game.fields["revealed"] == len(game.view.cells.keys() - mines)


def test_minesweeper_keeps_the_contract():
    def choose(player):
        row, col = player.random.randrange(SIDE), player.random.randrange(SIDE)
        if player.random.random() < 0.6:
            return {"kind": player.random.choice(["reveal", "reveal", "chord", "flag"]), "row": row, "col": col}
        return STRATEGIES["minesweeper"](player.board)

    small = {"rows": SIDE, "cols": SIDE, "mines": 5}
    report = check_game(MinesweeperGame, small, {**small, "no_guess": True}, choose=choose, rounds=4, steps=40)
    assert report.endings["won"] and report.endings["lost"] and report.refusals


def test_wordle_keeps_the_contract():
    def choose(player):
        silly = [{"kind": "type", "text": "ab"}, {"kind": "guess", "word": "mamma"}, {"kind": "peek"}]
        return player.random.choice([*silly, STRATEGIES["wordle"](player.board)])

    report = check_game(WordleGame, {}, {"hard": True, "known_words_only": True}, choose=choose, rounds=4, steps=40)
    assert report.endings["won"] and report.endings["lost"] and report.refusals
