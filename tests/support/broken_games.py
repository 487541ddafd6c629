"""One sound game, and copies of it with one fault each."""

import random
import time
from typing import Annotated

from msgspec import Meta

from kibitz_engines import Action, Game, IllegalMove, Options, Seating, Standing, View


class PileOptions(Options):
    stones: Annotated[int, Meta(ge=1)] = 12


class Take(Action):
    count: int


class Pile(Game[PileOptions, Take]):
    """Take one to three stones. The last one wins, and a slow player loses."""

    name = "pile"
    modes = ("solo", "coop", "versus", "race")
    max_seats = 3

    stones: int
    versus: bool
    lucky: int
    status: str = "playing"
    winners: list[str] | None = None

    @classmethod
    def start(cls, options, turn):
        return cls(options.stones, turn.mode == "versus", turn.random().below(1000))

    def apply(self, action, turn):
        if not 1 <= action.count <= min(3, self.stones):
            raise IllegalMove("Take one to three stones.")
        self.stones -= action.count
        turn.log("take", f"{turn.seats[turn.seat]} takes {action.count}.")
        turn.deadline = turn.now + 10_000
        if self.stones == 0:
            self.finish("won", [turn.seat])

    def on_deadline(self, turn):
        self.finish("lost", [])

    def finish(self, status, winners):
        self.status, self.winners = ("ended", winners) if self.versus else (status, None)

    def view(self):
        return View({"status": self.status, "winners": self.winners, **self.extra()}, self.cells())

    def extra(self):
        return {}

    def cells(self):
        return [{"row": 0, "col": col, "text": "o"} for col in range(self.stones)]

    def masked_view(self):
        return View({"status": self.status})

    def private_view(self, seat):
        return View({"lucky": self.lucky})


class Nameless(Game[PileOptions, Take]):
    pass


class Untyped(Game):
    name = "untyped"


class RaceWithoutMask(Game[PileOptions, Take]):
    name = "bare"
    modes = ("race",)


class Sneaky(Action, tag="room.restart"):
    pass


class DottedKind(Game[PileOptions, Sneaky]):
    name = "dotted"


class UnknownMode(Pile):
    modes = ("duel",)


class MoreSeatsThanItHas(Pile):
    min_seats = 4


class BadlyNamed(Pile):
    name = "A Pile"


class LostItsView(Pile):
    view_module = "support:no_such_view.js"


class StartsNothing(Pile):
    @classmethod
    def start(cls, options, turn):
        super().start(options, turn)


class ViewsAsDict(Pile):
    def view(self):
        return super().view().fields


class CellsInRows(Pile):
    def cells(self):
        return [["o"] * self.stones]


class AnswersWithNumber(Pile):
    def apply(self, action, turn):
        super().apply(action, turn)
        return self.stones


class Undercounts(Pile):
    modes = ("solo",)

    def cells(self):
        return [{"row": 0, "col": col, "text": "o"} for col in range(9)]

    @classmethod
    def cell_count(cls, options):
        return 4


class PreparesNothing(Pile):
    @classmethod
    async def prepare(cls, options, prep):
        return None


class Crashes(Pile):
    def apply(self, action, turn):
        super().apply(Take([1, 2, 3][action.count]), turn)


class CrashesInVersusOnly(Pile):
    def apply(self, action, turn):
        super().apply(action, turn)
        assert turn.mode != "versus"


class AssumesSeatOne(Pile):
    def apply(self, action, turn):
        super().apply(action, turn)
        turn.log("host", turn.seats["1"])


class ForgetsLatecomers(Pile):
    scores: dict[str, int] = {}

    @classmethod
    def start(cls, options, turn):
        game = super().start(options, turn)
        game.scores = dict.fromkeys(turn.seats, 0)
        return game

    def apply(self, action, turn):
        super().apply(action, turn)
        self.scores[turn.seat] += 1


class CrashesAtRoundEnd(Pile):
    def on_round_end(self):
        raise RuntimeError("no reveal")


class RollsItsOwnDice(Pile):
    def apply(self, action, turn):
        super().apply(action, turn)
        self.lucky = random.randrange(10**9)


class ReadsTheClock(Pile):
    began: int = 0

    @classmethod
    def start(cls, options, turn):
        game = super().start(options, turn)
        game.began = time.perf_counter_ns()
        return game


class TrustsSetOrder(Pile):
    def extra(self):
        return {"letters": list(set("abcdefghijklmnopqrstuvwxyz"))}


class WrongAnnotation(Pile):
    last: int = 0

    def apply(self, action, turn):
        super().apply(action, turn)
        self.last = turn.seat


class LooseAnnotation(Pile):
    tally: dict = {}

    def apply(self, action, turn):
        super().apply(action, turn)
        self.tally[action.count] = True


class SharesOneRow(Pile):
    grid: list[list[int]] = []

    @classmethod
    def start(cls, options, turn):
        game = super().start(options, turn)
        game.grid = [[0]] * 2
        return game

    def apply(self, action, turn):
        super().apply(action, turn)
        self.grid[0][0] += 1

    def extra(self):
        return {"grid": self.grid}


class CountsLooks(Pile):
    def extra(self):
        self.lucky += 1
        return {}


class RandomMask(Pile):
    def masked_view(self):
        return View({"status": self.status, "noise": random.random()})


class Unstored(Pile, dict=True):
    def apply(self, action, turn):
        super().apply(action, turn)
        self.note = "moved"

    def noted(self, **fields):
        return View({**fields, "note": getattr(self, "note", None)})


class UnstoredInView(Unstored):
    def view(self):
        return self.noted(**super().view().fields)


class UnstoredInMask(Unstored):
    def masked_view(self):
        return self.noted(status=self.status)


class UnstoredInHand(Unstored):
    def private_view(self, seat):
        return self.noted()


class ReportsCells(Pile):
    """Sound."""

    reports_cells = True

    def apply(self, action, turn):
        super().apply(action, turn)
        turn.changed += [{"row": 0, "col": self.stones + taken} for taken in range(action.count)]


class ReportsOneCellOnly(ReportsCells):
    def apply(self, action, turn):
        super().apply(action, turn)
        del turn.changed[1:]


class ListsEmptyCells(Pile):
    def cells(self):
        return [{"row": 0, "col": 0}]


class StacksCells(Pile):
    def cells(self):
        return [{"row": 0, "col": 0, "text": text} for text in "ab"]


class MaskWithoutStatus(Pile):
    def masked_view(self):
        return View({})


class WinsVersusAlone(Pile):
    def finish(self, status, winners):
        self.status = status


class NamesWinnersByMark(Pile):
    def finish(self, status, winners):
        super().finish(status, ["X"])


class MenuOfWords(Pile):
    def extra(self):
        return {"actions": ["take"]}


class OffersTooMuch(Pile):
    def extra(self):
        return {"actions": [{"label": "Three", "action": {"kind": "take", "count": 3}}] * (self.stones > 0)}

    @classmethod
    def start(cls, options, turn):
        return super().start(PileOptions(4), turn)


class OffersUnknownKind(Pile):
    def extra(self):
        return {"actions": [{"label": "Grab", "action": {"kind": "grab"}}]}


class ChangesThenRefuses(Pile):
    tries: int = 0

    def apply(self, action, turn):
        self.tries += 1
        super().apply(action, turn)


class ChangesThenRefusesOffMenu(ChangesThenRefuses):
    def extra(self):
        return {"actions": [{"label": "One", "action": {"kind": "take", "count": 1}}]}


class ChangesInLookUp(Pile):
    async def look_up(self, action, prep):
        self.lucky += 1


class DeafToDeadlines(Pile):
    on_deadline = Game.on_deadline


class RaisesAtDeadline(Pile):
    def on_deadline(self, turn):
        raise IllegalMove("Too slow.")


class RearmsAtOnce(Pile):
    def on_deadline(self, turn):
        turn.deadline = turn.now


class NegativeStanding(Pile):
    def standing(self, elapsed_ms):
        return Standing((-self.stones,), "")


class NeedsMagicNumber(Pile):
    """Sound, but no made-up move is legal."""

    def apply(self, action, turn):
        if action.count != 987_654_321:
            raise IllegalMove("That is not the magic number.")
        super().apply(Take(1), turn)


class TripsOverLeavers(Pile):
    seating = Seating()

    def on_leave(self, turn):
        raise KeyError(turn.seat)


class BotCheats(Pile):
    seating = Seating()

    @classmethod
    async def bot_move(cls, bot):
        return Take(4)
