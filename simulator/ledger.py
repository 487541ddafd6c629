"""What people sent and were told, and the checks that must hold for each message as it arrives."""

import re
from itertools import count

from kibitz_protocol import BoardView, RoomView
from kibitz_protocol.views import Json
from simulator.database import Database
from simulator.world import World


def marks_on(board: BoardView) -> list[int]:
    return [cell["mark"] for _, cell in sorted(board.cells.items())]


CLOCKS_DIFFER_MS = 250
"""A server only estimates the store's clock."""
HOOKS_IN_ORDER = re.compile(r"join (away back )*(away )?(leave )?")


class Ledger:
    def __init__(self, world: World, database: Database) -> None:
        self._world, self._database = world, database
        self._marks = count(1)
        self._makers: dict[int, tuple[str, str]] = {}
        self.acknowledged: dict[int, str] = {}
        """The room, by mark."""
        self.refused: dict[int, str] = {}
        self.polls: dict[int, int] = {}
        """By mark: the poll in which it was voted for."""
        self.delays: dict[str, int] = {}
        """By room."""
        self.results_read: list[tuple[str, int, float]] = []
        """Of rooms with a delay: the room, the round, and the latest time that spectators could then have seen."""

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

    def horizon(self, room: str) -> float:
        """The latest time that a spectator may know of."""
        return self._world.wall() * 1000 - self.delays[room] + CLOCKS_DIFFER_MS

    def check_lines(self, who: str, seat: str | None, view: RoomView, lines: list[Json], in_round_since: float) -> None:
        room = view.room
        if seat is None:
            if room["id"] in self.delays and any(
                "seat" in line and line["at"] > self.horizon(room["id"]) for line in lines
            ):
                self._world.fail(f"{who} gets a seat's line early: {lines}.")
            return
        board = view.boards.get(seat if room["mode"] == "race" else "main")
        is_in_round = (
            room["phase"] == "playing" and room["mode"] != "crowd" and not room["seats"].get(seat, {}).get("waiting")
        )
        # Lines can come just before the snapshot that ends their round.
        is_up_to_date = view.seq == len(self._database.journals[room["id"]])
        hints = [
            line for line in lines if line["among"] == "audience" and line["at"] > in_round_since + CLOCKS_DIFFER_MS
        ]
        if hints and is_in_round and is_up_to_date and board and not board.finished:
            self._world.fail(f"{who} still plays, and gets lines of the audience: {hints}.")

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
        if len(polls := [self.polls[mark] for mark in marks if mark in self.polls]) > len(set(polls)):
            self._world.fail(f"{who} sees two moves from one poll: {marks}.")
        if seat is None and room["id"] in self.delays:
            self._check_not_early(who, view, marks)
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

    def _check_not_early(self, who: str, view: RoomView, marks: list[int]) -> None:
        room, database = view.room["id"], self._database
        times = [database.stored_at[mark] for mark in marks]
        if view.seq > 1 and room not in database.rooms_that_lost:
            times.append(database.journals[room][view.seq - 1].at)
        if (early_ms := max(times, default=0) - self.horizon(room)) > 0:
            self._world.fail(f"{who} sees entry {view.seq} with the marks {marks}, {early_ms:.0f} ms early.")
