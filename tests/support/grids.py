"""Plays Minesweeper and Wordle as a server would, with no server."""

import msgspec
import pytest

from kibitz_engines import Board, Prep, Randomness, Refusal
from kibitz_engines.diffing import detached
from kibitz_engines.game import declared_types
from kibitz_engines.minesweeper import MinesweeperGame
from kibitz_engines.wordle import WordleGame
from kibitz_protocol import BoardView


def at_once(coroutine):
    """The result of a coroutine that never waits, which also shows that the engines need no event loop."""
    with pytest.raises(StopIteration) as stop:
        coroutine.send(None)
    return stop.value.value


def refusal(call, *arguments, **keywords):
    with pytest.raises(Refusal) as raised:
        call(*arguments, **keywords)
    return raised.value


class Sitting:
    """A board, and what its player and a rival see of it: a first view and the diffs since."""

    def __init__(self, game, options, mode="solo", shared=False, key="key"):
        options_type, self._action_type = declared_types(game)
        self._key, self._mode, self._shared = str(options.get("seed", key)), mode, shared or mode == "race"
        prepared = at_once(game.prepare(msgspec.convert(options, options_type), self._prep()))
        self.prepared = msgspec.convert(detached(prepared), options_type)
        self.board = Board.start(game, self.prepared, self._prep().randomness, mode=mode, shared=shared)
        self.look_again()

    def _prep(self):
        return Prep(Randomness.from_seed(self._key), self._mode, self._shared)

    def look_again(self):
        self.view = BoardView.of(detached(self.board.view()))
        self.masked = BoardView.of(detached(self.board.masked_view()))

    @property
    def fields(self):
        return self.view.fields

    def play(self, kind, now=0, **details):
        action = msgspec.convert({"kind": kind, **details}, self._action_type)
        game = self.board.game
        found = at_once(game.look_up(action, self._prep())) if game.needs_look_up(action) else None
        step = self.board.play(action, now=now, found=detached(found))
        self.view.apply(detached(step.diff))
        self.masked.apply(detached(step.masked))
        return step

    def end_round(self, now=0):
        self.board.stop(now)
        self.look_again()

    def reopen(self):
        self.board = Board.load(type(self.board.game), self.board.save())


class Sweeping(Sitting):
    def __init__(self, mode="solo", shared=False, key="key", **options):
        super().__init__(MinesweeperGame, options, mode, shared, key)

    @classmethod
    def on(cls, picture, **options):
        """A board drawn as rows with spaces between them, where `*` is a mine."""
        mines = [{"row": row, "col": col} for row, col in mines_in(picture)]
        return cls(rows=len(picture.split()), cols=len(picture.split()[0]), mine_positions=mines, **options)

    def reveal(self, row, col, now=0):
        return self.play("reveal", now, row=row, col=col)

    def chord(self, row, col, now=0):
        return self.play("chord", now, row=row, col=col)

    def flag(self, row, col, **on):
        return self.play("flag", row=row, col=col, **on)

    def mines(self):
        """The layout of a board that has no flags, as the end of a round shows it."""
        ended = Board.load(MinesweeperGame, self.board.save())
        ended.stop(0)
        return {(cell["row"], cell["col"]) for cell in ended.view()["cells"] if "adjacent" not in cell}


def mines_in(picture):
    return [(row, col) for row, line in enumerate(picture.split()) for col, mark in enumerate(line) if mark == "*"]


def places(step):
    return [(cell["row"], cell["col"]) for cell in step.diff.get("cells", ())]


class Guessing(Sitting):
    def __init__(self, mode="solo", shared=False, key="key", game=WordleGame, **options):
        super().__init__(game, options, mode, shared, key)

    def guess(self, *words, now=0):
        return [self.play("guess", now, word=word) for word in words][-1]

    def answer(self):
        self.end_round()
        return self.fields["answer"]
