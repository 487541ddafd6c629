"""Games that show whatever view a seat sends them, and log every other move."""

import msgspec

from kibitz_engines import Action, Game, Options, View


class Show(Action):
    fields: dict = {}
    cells: list[dict] = []
    hand: dict = {}
    hand_cells: list[dict] = []


class Put(Action):
    row: int | None = None
    col: int | None = None


class Say(Action):
    word: str
    count: int
    aloud: bool
    step: int = 0


class Easel(Game[Options, Show | Put | Say]):
    name = "easel"
    modes = ("coop",)

    shown: Show = msgspec.field(default_factory=Show)

    def apply(self, action, turn):
        if isinstance(action, Show):
            self.shown = action
        else:
            turn.log("move", " ".join(f"{name}={value}" for name, value in msgspec.structs.asdict(action).items()))

    def view(self):
        return View({"status": "playing", "actions": [], **self.shown.fields}, self.shown.cells)

    def private_view(self, seat):
        return View(self.shown.hand, self.shown.hand_cells)


class Drop(Action):
    col: int


class Chute(Game[Options, Drop]):
    """It has no menu, and its one action needs only a column."""

    name = "chute"

    def apply(self, action, turn):
        turn.log("move", f"col={action.col}")

    def view(self):
        return View({"status": "playing", "rows": 2, "cols": 3})


class Styled(Easel):
    name = "styled"
    view_module = "support:styled-view.js"
