"""A game whose source a test writes, changes and deploys, as its author would."""

import signal

SOURCE = """
from kibitz_engines import Action, Game, Options, Standing, View

class Step(Action):
    cell: int = 0

class Win(Action):
    pass

class Tally(Game[Options, Step | Win]):
    name = "tally"
    version = {version}
    modes = ("solo", "coop", "race")
    reports_cells = {reports_cells}
    total: int = 0
    marks: list[int] = []
    won: bool = False

    def apply(self, action, turn):
        if isinstance(action, Win):
            self.won = True
            return
        self.total += {step}
        self.marks.append(action.cell)
        turn.changed.append(self.cell(action.cell))
        turn.log("step", f"Now {{self.total}}")

    def cell(self, col):
        return {{"row": 0, "col": col, "look": {look!r}}}

    def view(self):
        fields = {{"status": "won" if self.won else "playing", "total": self.total, "look": {look!r}}}
        return View(fields, map(self.cell, self.marks))

    def masked_view(self):
        return View({{"status": "won" if self.won else "playing"}})

    def private_view(self, seat):
        return View({{"hand": {look!r}}})

    def standing(self, elapsed_ms):
        return Standing((1000 - self.total,), f"{{self.total}} points")

    @classmethod
    def category(cls, options):
        return "all"
"""
WIN = {"kind": "win"}


def step(cell=0):
    return {"kind": "step", "cell": cell}


def write_game(folder, package, version=1, step=1, look="plain", reports_cells=False):
    """Returns the flags that serve it."""
    (folder / package).mkdir(exist_ok=True)
    source = SOURCE.format(version=version, step=step, look=look, reports_cells=reports_cells)
    (folder / package / "game.py").write_text(source)
    return "--game", f"{package}.game:Tally"


def stop(server):
    server.child.send_signal(signal.SIGTERM)
    assert server.child.wait(30) == 0, server.log
