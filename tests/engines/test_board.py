import pytest
from hypothesis import given
from hypothesis import strategies as st

from kibitz_engines import Action, Board, Game, IllegalMove, Options, Refusal, Standing, View
from kibitz_engines.diffing import NOTHING, Shown, detached
from kibitz_protocol import BoardView
from support.broken_games import Pile, PileOptions, Take


class Seeded(Options):
    seed: str | None = None


class Roll(Action):
    fault: str = ""
    last: bool = False


class Dice(Game[Seeded, Roll]):
    """Changes all that it can, and then fails at the place that the move names."""

    name = "dice"
    modes = ("solo", "race")

    rolls: list[int] = []
    fault: str = ""
    last: bool = False
    junk: int = 0

    def apply(self, action, turn):
        self.rolls.append(turn.random().below(10**9))
        self.fault, self.last = action.fault, action.last
        self.junk = "no integer" if self.fault == "annotation" else self.spoiled("state", 0)
        turn.deadline = turn.now + (0 if self.fault == "deadline" else 1000)
        turn.log("roll", "Rolled.", junk=self.spoiled("log", 0))
        turn.changed.append({"row": 0, "col": 0, "junk": self.spoiled("changed", 0)})
        if self.fault == "refusal":
            raise IllegalMove("No.")
        return {"junk": self.spoiled("answer", 0)}

    def spoiled(self, place, value):
        return object() if self.fault == place else value

    def view(self):
        status = self.spoiled("status", "won" if self.last else "playing")
        fields = {"status": status, "rolls": self.rolls, "junk": self.spoiled("field", 0)}
        fields["winners"] = 1 if self.fault == "winners" else None
        return View(fields, [{"row": 0, "col": len(self.rolls), "junk": self.spoiled("cell", 0)}])

    def masked_view(self):
        return View({"status": "playing", "rolls": len(self.rolls), "junk": self.spoiled("mask", 0)})

    def private_view(self, seat):
        return View({"rolls": self.rolls[-1:], "junk": self.spoiled("hand", 0)})

    def standing(self, elapsed_ms):
        return Standing((self.spoiled("standing", len(self.rolls)),), "rolled")


FAULTS = [
    *("refusal", "state", "annotation", "deadline", "log", "changed", "answer"),
    *("status", "field", "winners", "cell", "mask", "hand", "standing"),
]


def everything(board):
    return board.save(), board.view(), board.masked_view(), board.private_view("1"), board.deadline, board.game


@pytest.mark.parametrize("fault", FAULTS)
def test_a_step_that_raises_anywhere_leaves_no_trace(fault):
    board, untouched = (Board.start(Dice, Seeded("a"), mode="race") for _ in range(2))
    assert board.play(Roll(), now=1) == untouched.play(Roll(), now=1)
    with pytest.raises((Refusal, TypeError, ValueError)):
        board.play(Roll(fault, last=fault == "winners"), now=2, seats={"1": "Ann", "2": "Bob"})
    assert everything(board) == everything(untouched)
    assert board.play(Roll(), now=3) == untouched.play(Roll(), now=3)


def test_a_standing_that_raises_costs_the_last_move_and_not_the_end_of_the_round():
    board = Board.start(Dice)
    with pytest.raises(ValueError, match="standing"):
        board.play(Roll("standing", last=True))
    board.play(Roll("standing"))
    with pytest.raises(ValueError, match="standing"):
        board.stop(5)
    board.stop(5, reveal=False)
    for each in (board, Board.load(Dice, board.save())):
        assert (each.fields["status"], each.standing()) == ("ended", Standing((1,), ""))


def test_a_finished_board_keeps_its_standing_without_asking_the_game(monkeypatch):
    board = Board.start(Dice)
    board.play(Roll(last=True))
    monkeypatch.setattr(Dice, "standing", None)
    assert board.standing() == Board.load(Dice, board.save()).standing() == Standing((1,), "rolled")


def test_randomness_comes_from_the_seed_or_is_fresh():
    def rolls(options):
        board = Board.start(Dice, options)
        return [board.play(Roll()).diff["fields"]["rolls"] for _ in range(3)]

    assert rolls(Seeded("a")) == rolls(Seeded("a")) != rolls(Seeded("b"))
    assert rolls(Seeded("")) == rolls(Seeded(""))
    assert rolls(None) != rolls(None)


def test_an_action_may_be_given_as_a_client_would_send_it():
    board = Board.start(Pile, PileOptions(5))
    board.play({"kind": "take", "count": 2})
    board.play(Take(1))
    with pytest.raises(Refusal, match="count") as refused:
        board.play({"kind": "take", "count": "two"})
    assert (refused.value.code, board.game.stones) == ("bad_message", 2)


def test_what_was_sent_does_not_change_with_the_game():
    board = Board.start(Dice)
    step, view = board.play(Roll()), board.view()
    copies = detached([step, view])
    board.play(Roll())
    assert detached([step, view]) == copies


values = st.none() | st.integers(2, 4) | st.lists(st.integers(2, 3), max_size=2) | st.tuples(st.integers(2, 3))
places = st.tuples(st.integers(0, 1), st.integers(0, 1))
views = st.tuples(st.dictionaries(st.sampled_from("abc"), values), st.dictionaries(places, values))


@given(st.lists(views, max_size=6))
def test_diffs_add_up_to_the_view_and_repeat_nothing(sequence):
    shown, client = NOTHING, BoardView()
    for fields, texts in sequence:
        cells = [{"row": row, "col": col, "text": text} for (row, col), text in texts.items()]
        shown, diff = shown.follow(fields, iter(cells))
        client.apply(diff)
        assert client == BoardView.of(detached({"fields": fields, "cells": cells})) == BoardView.of(shown.whole())
        assert shown.follow(fields, cells)[1] == {}


def test_a_field_that_goes_from_0_to_false_is_sent():
    assert Shown.of({"on": 0}, ()).follow({"on": False}, ())[1] == {"fields": {"on": False}}
