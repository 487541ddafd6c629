import enum
import subprocess
import sys
from typing import Annotated, Literal

import pytest
from msgspec import Meta, Struct

from kibitz_engines import Action, Game, IllegalMove, Options, View
from kibitz_testing import ContractError, check_game
from kibitz_testing.failures import FIXES
from support import broken_games as games

FAULTS = [
    (games.Nameless, "declaration", "needs a name"),
    (games.Untyped, "declaration", "must subclass Game[ItsOptions, ItsActions]"),
    (games.RaceWithoutMask, "declaration", "needs `masked_view`"),
    (games.DottedKind, "declaration", "Sneaky has a dot"),
    (games.UnknownMode, "declaration", "('duel',)"),
    (games.MoreSeatsThanItHas, "declaration", "`min_seats`"),
    (games.Undercounts, "declaration", "`cell_count` is 4, but a view has 9"),
    (games.PreparesNothing, "options", "Expected `object`, got `null`"),
    (games.Crashes, "exception", "IndexError"),
    (games.CrashesInVersusOnly, "exception", "versus mode"),
    (games.AssumesSeatOne, "exception", "KeyError: '1'"),
    (games.ForgetsLatecomers, "exception", "coop mode"),
    (games.CrashesAtRoundEnd, "exception", "the end of the round raised RuntimeError"),
    (games.RollsItsOwnDice, "determinism", "fields.lucky"),
    (games.ReadsTheClock, "determinism", "`began`"),
    (games.TrustsSetOrder, "determinism", "in another process"),
    (games.WrongAnnotation, "checkpoint", "$.game.last"),
    (games.LooseAnnotation, "checkpoint", "`tally["),
    (games.SharesOneRow, "checkpoint", "Played on from a checkpoint"),
    (games.CountsLooks, "pure_view", "`lucky`"),
    (games.RandomMask, "pure_view", "masked_view.fields.noise"),
    (games.UnstoredInView, "diffs", "of `view`"),
    (games.UnstoredInMask, "diffs", "of `masked_view`"),
    (games.UnstoredInHand, "diffs", "of `private_view('1')`"),
    (games.ReportsOneCellOnly, "reported_cells", "against absent"),
    (games.ListsEmptyCells, "view_shape", "is empty"),
    (games.StacksCells, "view_shape", "two cells are at row 0, col 0"),
    (games.MaskWithoutStatus, "view_shape", "the same `status`"),
    (games.WinsVersusAlone, "view_shape", "'ended', not"),
    (games.NamesWinnersByMark, "view_shape", "`winners` is ['X']"),
    (games.MenuOfWords, "view_shape", "the item 'take'"),
    (games.OffersTooMuch, "menu", "which is refused: Take one to three stones."),
    (games.OffersUnknownKind, "menu", "'grab'"),
    (games.ChangesThenRefuses, "refusal", "`tries`"),
    (games.ChangesThenRefusesOffMenu, "refusal", "`tries`"),
    (games.ChangesInLookUp, "refusal", "`look_up` changed the game"),
    (games.DeafToDeadlines, "deadline", "nothing happens"),
    (games.RaisesAtDeadline, "deadline", "Too slow."),
    (games.RearmsAtOnce, "deadline", "must be later"),
    (games.BadlyNamed, "declaration", "lower-case"),
    (games.LostItsView, "declaration", "no_such_view.js"),
    (games.StartsNothing, "exception", "must return the game"),
    (games.ViewsAsDict, "exception", "View(fields, cells)"),
    (games.CellsInRows, "exception", "`row` and `col`"),
    (games.AnswersWithNumber, "exception", "a dict or None"),
    (games.NegativeStanding, "standing", "(-12,)"),
    (games.TripsOverLeavers, "seating", "`on_leave` for seat"),
    (games.BotCheats, "bot", "Take one to three stones."),
    (games.NeedsMagicNumber, "no_move", "That is not the magic number."),
]


@pytest.mark.parametrize(("game", "check", "words"), FAULTS, ids=[fault[0].__name__ for fault in FAULTS])
def test_a_broken_game_is_told_what_is_wrong_and_what_to_fix(game, check, words):
    with pytest.raises(ContractError) as raised:
        check_game(game, rounds=5, steps=40)
    error = raised.value
    assert error.check == check
    assert words in "\n".join([str(error), *getattr(error, "__notes__", [])])
    assert FIXES[check] in str(error)


def test_every_check_has_a_game_that_fails_it():
    assert {check for _, check, _ in FAULTS} == set(FIXES)


@pytest.mark.parametrize("game", [games.Pile, games.ReportsCells])
def test_a_sound_game_passes_in_every_mode_with_each_set_of_options(game):
    report = check_game(game, {}, games.PileOptions(stones=5), rounds=5)
    assert set(report.endings) == {"won", "lost", "ended"}
    assert report.endings.total() == 2 * 4 * 5
    assert min(report.moves, report.refusals, report.deadlines) > 0


def test_the_same_seed_plays_the_same_rounds():
    first, again, other = (check_game(games.Pile, rounds=2, seed=seed) for seed in (1, 1, 2))
    assert first == again != other


def test_an_author_can_choose_the_moves_from_what_a_seat_sees():
    def choose(player):
        assert player.board.status == "playing"
        assert player.hand.fields["lucky"] < 1000
        return {"kind": "take", "count": 987_654_321}

    assert check_game(games.NeedsMagicNumber, choose=choose, rounds=1).endings == {"won": 3, "ended": 1}


def test_options_that_the_game_refuses_are_named():
    with pytest.raises(ContractError, match="unknown field `stonez`"):
        check_game(games.Pile, {"stonez": 3})


def test_a_game_that_no_other_process_can_import_gets_a_warning():
    class Local(games.Pile):
        pass

    with pytest.warns(UserWarning, match="no other process"):
        check_game(Local, rounds=1)


class Suit(enum.Enum):
    HEARTS = "hearts"


class Spot(Struct):
    place: tuple[Annotated[int, Meta(gt=500, lt=503)], bool]


class Order(Action):
    spots: Annotated[list[Spot], Meta(min_length=2)]
    suit: Suit
    speed: Literal["slow", "fast"] | None
    bids: dict[int, float]
    password: str
    motto: Annotated[str, Meta(min_length=20, max_length=21)]


class Fussy(Game[Options, Order]):
    name = "fussy"
    done: bool = False

    def apply(self, action, turn):
        if action.password != "swordfish":
            raise IllegalMove("Read the hint.")
        self.done = True

    def view(self):
        return View({"status": "won" if self.done else "playing", "hint": "swordfish"})


def test_moves_are_made_up_from_nested_types_and_the_words_on_show():
    assert check_game(Fussy, rounds=2).endings == {"won": 4}


def test_check_game_needs_neither_pytest_nor_the_server():
    code = "import sys, kibitz_testing; print({'pytest', 'hypothesis', 'kibitz_server'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.strip() == "set()"
