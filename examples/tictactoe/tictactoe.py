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

    plays: dict[str, str]
    to_move: str
    turn_ms: int
    marks: dict[int, str] = {}
    winners: list[str] | None = None

    @classmethod
    def start(cls, options: Clock, turn: Turn) -> Self:
        first, second = turn.seats
        turn.deadline = turn.now + options.turn_seconds * 1000
        return cls(plays={first: "X", second: "O"}, to_move=first, turn_ms=options.turn_seconds * 1000)

    def apply(self, action: Mark, turn: Turn) -> None:
        if turn.seat != self.to_move:
            raise IllegalMove("It is not your turn.")
        if (square := 3 * action.row + action.col) in self.marks:
            raise IllegalMove("That square is taken.")
        mark = self.marks[square] = self.plays[turn.seat]
        has_won = any(all(self.marks.get(place) == mark for place in line) for line in LINES)
        if has_won or len(self.marks) == 9:
            self.winners = [turn.seat] if has_won else []
        self.to_move = next(seat for seat in self.plays if seat != turn.seat)
        turn.deadline = turn.now + self.turn_ms

    def on_deadline(self, turn: Turn) -> None:
        turn.log("timeout", f"{turn.seats[self.to_move]} ran out of time.")
        self.winners = [seat for seat in self.plays if seat != self.to_move]

    def view(self) -> View:
        cells = [{"row": square // 3, "col": square % 3, "text": mark} for square, mark in self.marks.items()]
        fields = {"rows": 3, "cols": 3, "plays": self.plays}
        if self.winners is not None:
            return View({**fields, "status": "ended", "winners": self.winners}, cells)
        free = [divmod(square, 3) for square in range(9) if square not in self.marks]
        menu = [{"label": f"Row {r + 1}, column {c + 1}", "action": Mark(r, c), "seat": self.to_move} for r, c in free]
        return View({**fields, "status": "playing", "turn": self.to_move, "actions": menu}, cells)
