"""The boards of one round. This is where a room runs its game's code."""

from collections.abc import Callable, Iterable
from typing import Concatenate, ParamSpec, TypeVar

from msgspec import Raw

from kibitz_engines import Board, Step
from kibitz_engines.game import AnyGame
from kibitz_protocol.views import Json
from kibitz_server.games.errors import Halted, UnreadableState
from kibitz_server.games.fingerprint import SHIPPED
from kibitz_server.games.rules import Rules
from kibitz_server.rooms.sealed_board import Picture, SealedBoard

P = ParamSpec("P")
T = TypeVar("T")

OnFault = Callable[[Exception], None]
"""Hears each exception of the game, and `Halted`."""


class Boards(dict[str, Board | SealedBoard]):
    """By name. `rules` is None where this process lacks the round's version, and then every board is sealed."""

    __slots__ = ("on_fault", "rules")

    def __init__(self, rules: Rules | None, on_fault: OnFault) -> None:
        self.rules, self.on_fault = rules, on_fault

    def load(self, name: str, saved: bytes, picture: Picture | None, *, in_play: bool) -> None:
        """A board stays sealed if today's code would show it otherwise than its picture does."""
        self[name] = SealedBoard(saved, picture)
        if self.rules is None:
            return
        try:
            board = self.rules.call(Board.load, self.rules.game, saved)
            differs = picture is not None and picture.step_to(self._picture_of(board, picture.hands)) != Step({})
        except Halted:
            raise
        except Exception as error:
            if in_play or picture is None:
                raise UnreadableState(self.rules.game.name) from error
        else:
            stays_sealed = differs and not (in_play and self.rules.shows_edits)
            self[name] = SealedBoard(saved, picture, board if in_play else None) if stays_sealed else board

    def deal(self, names: Iterable[str], start: Callable[[Rules], Board]) -> None:
        """Adds no board if the game cannot start."""
        if (rules := self.rules) is None:
            return
        try:
            first = start(rules).save()
            # Even a lone board is saved and loaded, so that a state which cannot be loaded fails now and not later.
            self.update({name: rules.call(Board.load, rules.game, first) for name in names})
        except Exception as error:
            self.report(error)

    def saved(self) -> dict[str, Raw]:
        return {name: Raw(board.save()) for name, board in self.items()}

    def pictures(self, seats: Iterable[str] | None) -> dict[str, Picture]:
        """Of the sealed boards. Given the seats that may have a hand, of all the others too."""
        pictures = {}
        for name, board in self.items():
            if isinstance(board, SealedBoard):
                if board.picture is not None:
                    pictures[name] = board.picture
            elif seats is not None:
                pictures[name] = self._picture_of(board, seats)
        return pictures

    def playable(self, name: str) -> Board | None:
        board = self.get(name)
        return board.playable if isinstance(board, SealedBoard) else board

    def game_of(self, name: str) -> AnyGame | None:
        board = self.playable(name)
        return None if board is None or board.finished else board.game

    def view_of(self, name: str, *, lazy: bool = False) -> Json:
        board = self[name]
        # Reading a lazy view runs the game's code outside `Rules.call`, which only Kibitz's own games may do.
        if lazy and isinstance(board, Board) and self.rules is not None and self.rules.code == SHIPPED:
            return board.lazy_view()
        return self._read(board.view)

    def progress_of(self, name: str) -> str:
        """The game's own words. Only a game that can be raced is written to show them before the end."""
        board = self[name]
        if not board.finished and (self.rules is None or "race" not in self.rules.game.modes):
            return ""
        try:
            return self._read(board.standing).text
        except Halted:
            raise
        except Exception:
            return ""  # If it still fails when the board finishes, that is reported.

    def step(
        self, name: str, method: Callable[Concatenate[Board, P], Step], *arguments: P.args, **named: P.kwargs
    ) -> Step:
        """For a playable board. The first step on a sealed one also brings all that today's code shows otherwise."""
        assert self.rules is not None
        board = self[name]
        if isinstance(board, Board):
            return self.rules.call(method, board, *arguments, **named)
        assert board.playable is not None and board.picture is not None
        played = self.rules.call(method, board.playable, *arguments, **named)
        step = board.picture.step_to(self._picture_of(board.playable, [*board.picture.hands, *played.hands]))
        if lines := played.diff.get("log"):
            step.diff["log"] = lines
        self[name], step.private = board.playable, played.private
        return step

    def stop(self, name: str, now: int) -> None:
        board = self[name] = self.playable(name) or self[name]
        if isinstance(board, SealedBoard) or self.rules is None:
            board.stop(now)
            return
        try:
            self.rules.call(board.stop, now)
        except Exception as error:
            self.report(error)
            self.rules.call(board.stop, now, reveal=False)

    def report(self, error: Exception) -> None:
        """For an exception that the room can go on from. It cannot after `Halted`, which is raised again."""
        self.on_fault(error)
        if isinstance(error, Halted):
            raise error

    def _picture_of(self, board: Board, seats: Iterable[str]) -> Picture:
        return self._read(Picture.of, board, seats)

    def _read(self, work: Callable[P, T], *arguments: P.args, **named: P.kwargs) -> T:
        """For the game's code outside a step, whose caller may be anyone."""
        try:
            return work(*arguments, **named) if self.rules is None else self.rules.call(work, *arguments, **named)
        except Halted as halted:
            self.on_fault(halted)
            raise
