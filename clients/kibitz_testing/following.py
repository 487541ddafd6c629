"""Follows a board as clients do, and checks it against what a process that has just loaded it would show."""

from kibitz_engines import Board
from kibitz_engines.diffing import Json
from kibitz_protocol import BoardView
from kibitz_testing.failures import ContractError, blaming, difference
from kibitz_testing.script import snapshots


class Follower:
    def __init__(self, snapshot: Json) -> None:
        self._views: dict[str, BoardView] = {}
        self.apply(snapshot)

    def __getitem__(self, name: str) -> BoardView:
        return self._views.setdefault(name, BoardView())

    def apply(self, sent: Json) -> None:
        for name, diff in sent.items():
            if name != "answer":
                self[name].apply(diff)

    def check(self, board: Board) -> None:
        for name, snapshot in snapshots(_reloaded(board)).items():
            followed, fresh = self[name], BoardView.of(snapshot)
            if followed != fresh:
                reported = name == "view" and board.game.reports_cells and followed.cells != fresh.cells
                found = difference(vars(followed), vars(fresh))
                raise ContractError(
                    "reported_cells" if reported else "diffs",
                    f"A client that follows the diffs of `{name}` disagrees with one that has just joined: {found}.",
                )


def _reloaded(board: Board) -> Board:
    with blaming("checkpoint", "Loading a checkpoint"):
        loaded = Board.load(type(board.game), board.save())
    if loaded.game != board.game:
        found = difference(board.game, loaded.game)
        raise ContractError("checkpoint", f"The game is not the same after a save and a load: {found}.")
    return loaded
