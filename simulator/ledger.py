"""What people sent and were told, and the checks that must hold for each message as it arrives."""

import re
from itertools import count

from kibitz_protocol import BoardView, RoomView
from kibitz_protocol.views import Json
from simulator.database import Database
from simulator.world import World


def marks_on(board: BoardView) -> list[int]:
    return [cell["mark"] for _, cell in sorted(board.cells.items())]


HOOKS_IN_ORDER = re.compile(r"join (away back )*(away )?(leave )?")


class Ledger:
    def __init__(self, world: World, database: Database) -> None:
        self._world, self._database = world, database
        self._marks = count(1)
        self._makers: dict[int, tuple[str, str]] = {}
        self.acknowledged: dict[int, str] = {}
        """The room, by mark."""
        self.refused: dict[int, str] = {}

    def new_mark(self, room: str, seat: str) -> int:
        mark = next(self._marks)
        self._makers[mark] = room, seat
        return mark

    def answered(self, mark: int, answer: Json) -> None:
        room, _ = self._makers[mark]
        if answer["type"] == "error":
            self.refused[mark] = room
        elif not answer.get("duplicate"):
            self.acknowledged[mark] = room
            if not self._database.timelines_of[mark]:
                self._world.fail(f"Mark {mark} was acknowledged before the store had it.")

    def check_view(self, who: str, seat: str | None, view: RoomView) -> None:
        boards = {name: board for name, board in view.boards.items() if name != "private"}
        marks = [mark for board in boards.values() for mark in marks_on(board)]
        if len(set(marks)) < len(marks):
            self._world.fail(f"{who} sees a move that counted twice: {marks}.")
        timelines = -1
        for mark in marks:
            timelines &= self._database.timelines_of[mark]
        if not timelines:
            self._world.fail(f"{who} sees moves that the store never held together: {marks}.")

        room = view.room
        heard = boards["main"].fields.get("heard", ()) if "main" in boards else ()
        for each in {seat for seat, _ in heard}:
            hooks = "".join(f"{hook} " for seat, hook in heard if seat == each)
            if not HOOKS_IN_ORDER.fullmatch(hooks) or ("away" in hooks and room["seats"].get(each, {}).get("bot")):
                self._world.fail(f"{who} sees hooks that came twice or out of turn for seat {each}: {hooks}")
        if (room["mode"] == "race" and room["phase"] != "finished") or "daily" in room:
            own = seat if room["mode"] == "race" else seat and "main"
            for name, board in boards.items():
                if name != own and (board.log or any("clue" in cell for cell in board.cells.values())):
                    self._world.fail(f"{who} sees board {name} without its mask.")
        if hand := view.boards.get("private"):
            makers = {self._makers[mark][1] for mark in hand.fields.get("hand", ())}
            if seat is None or not makers <= {seat}:
                self._world.fail(f"{who} sees another's hand.")
