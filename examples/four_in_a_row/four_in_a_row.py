from typing import Annotated, Self

from msgspec import Meta

from kibitz_engines import Action, Bot, Game, IllegalMove, Options, Seating, Turn, View

ROWS, COLS, LOOK_AHEAD = 6, 7, 4
DISCS = {"red": "●", "yellow": "◆"}
SHADES = {"red": "crimson", "yellow": "gold"}
OTHER = {"red": "yellow", "yellow": "red"}
Columns = list[list[str]]  # The colours in each, from the bottom up.


class Clocks(Options):
    seconds_each: Annotated[int, Meta(ge=1, le=3600, description="Each player's time for the whole game.")] = 180


class Drop(Action):
    col: Annotated[int, Meta(ge=0, lt=COLS)]


def open_columns(columns: Columns) -> list[int]:
    return [col for col in range(COLS) if len(columns[col]) < ROWS]


def makes_four(columns: Columns, col: int, colour: str) -> bool:
    def run(across: int, up: int) -> int:
        length, x, y = 0, col + across, len(columns[col]) + up
        while 0 <= x < COLS and 0 <= y < len(columns[x]) and columns[x][y] == colour:
            length, x, y = length + 1, x + across, y + up
        return length

    return any(run(across, up) + run(-across, -up) >= 3 for across, up in ((1, 0), (0, 1), (1, 1), (1, -1)))


def worth(columns: Columns, col: int, colour: str, depth: int) -> int:
    """Above 0 if this drop forces a win, and the higher the sooner. Below 0 if it allows one."""
    if makes_four(columns, col, colour):
        return depth + 1
    after = [*columns[:col], [*columns[col], colour], *columns[col + 1 :]]
    replies = open_columns(after) if depth else []
    return -max((worth(after, reply, OTHER[colour], depth - 1) for reply in replies), default=0)


class FourInARow(Game[Clocks, Drop]):
    name = "four_in_a_row"
    modes = ("versus",)
    min_seats = max_seats = 2
    seating = Seating(away_seconds=20)

    seats: dict[str, str]  # By colour.
    left_ms: dict[str, int]
    columns: Columns
    to_move: str = "red"
    winners: list[str] | None = None

    @classmethod
    def start(cls, options: Clocks, turn: Turn) -> Self:
        red, yellow = list(turn.seats)[:: 1 if turn.round % 2 else -1]
        each = options.seconds_each * 1000
        turn.deadline = turn.now + each
        return cls({"red": red, "yellow": yellow}, {red: each, yellow: each}, [[] for _ in range(COLS)])

    def apply(self, action: Drop, turn: Turn) -> None:
        if turn.seat != self.seats[self.to_move]:
            raise IllegalMove("It is not your turn.")
        if action.col not in open_columns(self.columns):
            raise IllegalMove("That column is full.")
        has_won = makes_four(self.columns, action.col, self.to_move)
        self.columns[action.col].append(self.to_move)
        if has_won or not open_columns(self.columns):
            self.winners = [turn.seat] if has_won else []
        self.left_ms[turn.seat], self.to_move = (turn.deadline or 0) - turn.now, OTHER[self.to_move]
        turn.deadline = turn.now + self.left_ms[self.seats[self.to_move]]

    def on_deadline(self, turn: Turn) -> None:
        self.left_ms[self.seats[self.to_move]] = 0
        self.forfeit(self.seats[self.to_move], "ran out of time", turn)

    def on_away(self, turn: Turn) -> None:
        self.forfeit(turn.seat, "was away for too long", turn)

    def forfeit(self, seat: str, why: str, turn: Turn) -> None:
        turn.log("forfeit", f"{turn.seats[seat]} {why}.")
        self.winners = [other for other in turn.seats if other != seat]

    def view(self) -> View:
        discs = [(ROWS - 1 - up, col, each) for col in range(COLS) for up, each in enumerate(self.columns[col])]
        cells = [{"row": row, "col": col, "text": DISCS[each], "color": SHADES[each]} for row, col, each in discs]
        sides = {seat: f"{DISCS[colour]} {colour}" for colour, seat in self.seats.items()}
        fields = {"rows": ROWS, "cols": COLS, "plays": sides, "left_ms": self.left_ms}
        if self.winners is not None:
            return View({**fields, "status": "ended", "winners": self.winners}, cells)
        seat = self.seats[self.to_move]
        menu = [{"label": f"Column {col + 1}", "action": Drop(col), "seat": seat} for col in open_columns(self.columns)]
        return View({**fields, "status": "playing", "turn": seat, "actions": menu}, cells)

    @classmethod
    async def bot_move(cls, bot: Bot) -> Drop | None:
        if not bot.menu:
            return None
        from_bottom = sorted(bot.board.cells.values(), key=lambda cell: -cell["row"])
        colours = {disc: colour for colour, disc in DISCS.items()}
        columns = [[colours[cell["text"]] for cell in from_bottom if cell["col"] == col] for col in range(COLS)]
        colour = "yellow" if len(from_bottom) % 2 else "red"
        central_first = sorted(open_columns(columns), key=lambda col: abs(col - COLS // 2) + 2 * bot.random.random())
        return Drop(max(central_first, key=lambda col: worth(columns, col, colour, LOOK_AHEAD)))
