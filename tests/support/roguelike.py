"""Roguelike runs that start in the middle, with loaded dice."""

import msgspec

from kibitz_engines import Randomness, Stream, Turn
from kibitz_engines.roguelike import RoguelikeAction, RoguelikeGame
from kibitz_engines.roguelike.book import Book
from kibitz_engines.roguelike.run import Run


class Dice(Stream):
    """Gives these draws in order: a float for `random()`, an offset from the low end for the rest."""

    def __init__(self, *draws):
        self.draws = list(draws)

    def random(self):
        return self.draws.pop(0)

    def below(self, limit):
        assert self.draws[0] in range(limit)
        return self.draws.pop(0)


def a_book(**changes):
    plain = Book("korean", 500, 600, days_left=41, max_days=41, damage=(10, 15), heal=(5, 20), intent="attack")
    return msgspec.structs.replace(plain, **changes)


class Desk:
    def __init__(self, book=None, term_days=100, **run):
        self.run = Run(term_days, book or a_book(), **run)
        self.game = RoguelikeGame(self.run)
        self.randomness = Randomness.from_seed("desk")
        self.loaded, self.events = {}, []

    def stream(self, purpose):
        return self.loaded.get(purpose.partition(":")[0]) or self.randomness.stream(purpose)

    def play(self, kind, value=None, **draws):
        """Each keyword names a stream and lists all the draws that this move takes from it."""
        self.loaded = {purpose: Dice(*values) for purpose, values in draws.items()}
        action = {"kind": kind} if value is None else {"kind": kind, "value": value}
        turn = Turn(0, self)
        self.game.apply(msgspec.convert(action, RoguelikeAction), turn)
        assert not any(dice.draws for dice in self.loaded.values()), "the move drew less than expected"
        self.events = [entry["event"] for entry in turn.logged]
        return self.run

    @property
    def fields(self):
        return self.game.view().fields

    @property
    def menu(self):
        return [item["action"]["kind"] for item in self.fields["actions"]]
