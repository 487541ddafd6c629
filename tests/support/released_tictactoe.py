from typing import Annotated, Self

from msgspec import Meta

from kibitz_engines import Action, Game, IllegalMove, Options, Turn, View

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


class Clock(Options):
    turn_seconds: Annotated[int, Meta(ge=1, le=3600)] = 30


class Mark(Action):
    row: Annotated[int, Meta(ge=0, le=2)]
    col: Annotated[int, Meta(ge=0, le=2)]


class TicTacToe(Game[Clock, Mark]):
    name = "tictactoe"
    title = "Tic-tac-toe"
    modes = ("versus",)
    min_seats = max_seats = 2

    to_move: str
    waiting: str
    turn_ms: int
    marks: dict[int, str] = {}
    winners: list[str] | None = None

    @classmethod
    def start(cls, options: Clock, turn: Turn) -> Self:
        first, second = turn.seats
        turn.deadline = turn.now + options.turn_seconds * 1000
        return cls(to_move=first, waiting=second, turn_ms=options.turn_seconds * 1000)

    def apply(self, action: Mark, turn: Turn) -> None:
        if turn.seat != self.to_move:
            raise IllegalMove("It is not your turn.")
        if (square := 3 * action.row + action.col) in self.marks:
            raise IllegalMove("That square is taken.")
        mark = self.marks[square] = "XO"[len(self.marks) % 2]
        if any(all(self.marks.get(place) == mark for place in line) for line in LINES):
            self.winners = [turn.seat]
        elif len(self.marks) == 9:
            self.winners = []
        self.to_move, self.waiting = self.waiting, self.to_move
        turn.deadline = turn.now + self.turn_ms

    def on_deadline(self, turn: Turn) -> None:
        turn.log("timeout", f"{turn.seats[self.to_move]} ran out of time.")
        self.winners = [self.waiting]

    def view(self) -> View:
        cells = [{"row": square // 3, "col": square % 3, "text": mark} for square, mark in self.marks.items()]
        if self.winners is not None:
            return View({"status": "ended", "rows": 3, "cols": 3, "winners": self.winners}, cells)
        free = [divmod(square, 3) for square in range(9) if square not in self.marks]
        menu = [{"label": f"Row {r + 1}, column {c + 1}", "action": Mark(r, c), "seat": self.to_move} for r, c in free]
        return View({"status": "playing", "rows": 3, "cols": 3, "turn": self.to_move, "actions": menu}, cells)
