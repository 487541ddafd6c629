"""A game with no menu and no view of its own, which the browser must play from the schema of its actions."""

from typing import Literal

from kibitz_engines import Action, Game, IllegalMove, Options, View


class Plot(Options):
    side: int = 2
    crop: Literal["leek", "kale"] = "leek"


class Sow(Action):
    row: int
    col: int


class Dig(Action):
    row: int
    col: int


class Label(Action):
    text: str
    times: int = 1


class Harvest(Action):
    pass


class Garden(Game[Plot, Sow | Dig | Label | Harvest]):
    name = "garden"

    plot: Plot
    beds: list[tuple[int, int]] = []
    sign: str = ""
    harvested: bool = False

    @classmethod
    def start(cls, options, turn):
        return cls(options)

    def apply(self, action, turn):
        match action:
            case Sow(row, col):
                self.beds.append((row, col))
            case Dig(row, col) if (row, col) in self.beds:
                self.beds.remove((row, col))
            case Dig():
                raise IllegalMove("Nothing grows there.")
            case Label(text, times):
                self.sign = text * times
                turn.log("label", f"The sign says {self.sign}")
                return {"whisper": "well put"}
            case Harvest():
                self.harvested = True
        return None

    def view(self):
        side, status = self.plot.side, "won" if self.harvested else "playing"
        cells = [{"row": row, "col": col, "crop": self.plot.crop} for row, col in set(self.beds)]
        return View({"status": status, "rows": side, "cols": side, "sign": self.sign}, cells)
