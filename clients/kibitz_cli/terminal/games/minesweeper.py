import re

from rich.console import Group, RenderableType
from rich.text import Text

from kibitz_cli.terminal import keys
from kibitz_cli.terminal.games.view import GameView, Mistake, Scene
from kibitz_cli.terminal.parts import bar, dotted, window
from kibitz_cli.terminal.text import plain
from kibitz_protocol.views import Json

NUMBERS = ("", "bright_blue", "green", "bright_red", "magenta", "yellow", "cyan", "bright_magenta", "bright_yellow")
STEPS = keys.ARROWS | {"k": (-1, 0), "j": (1, 0), "h": (0, -1), "l": (0, 1)}
CERTAINTIES = {0: ("○", "green"), 1: ("▲", "red")}
"""By the chance of a mine."""
MARGIN = 4
_PLACE = re.compile(r"([a-z]*)[ ,]*(\d{1,4})[ ,]+(\d{1,4})[ ,]*([a-z]*)")


class MinesweeperView(GameView):
    spends_turns = False
    _cursor: tuple[int, int] | None = None

    def draw(self, scene: Scene) -> RenderableType:
        fields = scene.board.fields
        rows, cols, cursor = fields["rows"], fields["cols"], self._cursor_on(scene)
        wide = 3 if MARGIN + 3 * cols <= scene.width else 2
        shown_rows = window(rows, scene.height - 2, cursor[0])
        shown_cols = window(cols, (scene.width - MARGIN) // wide, cursor[1])
        labelled = shown_cols if wide == 3 else shown_cols[::2]
        labels = "".join(f"{col + 1:>2} " if wide == 3 else f"{col + 1:>2}".ljust(4) for col in labelled)
        lines = [Text(" " * MARGIN + labels.rstrip(), "dim", no_wrap=True)]
        for row in shown_rows:
            line = Text.assemble((f"{row + 1:>3} ", "dim"), no_wrap=True)
            for col in shown_cols:
                glyph, style = _look(scene.board.cells.get((row, col)), fields.get("exploded"))
                if scene.analysis and (row, col) not in scene.board.cells:
                    chance = scene.analysis.cells.get((row, col), {}).get("mine_chance", -1)
                    glyph, style = CERTAINTIES.get(chance, (glyph, style))
                if scene.keyboard and scene.seat and (row, col) == cursor:
                    style += " reverse"
                line.append(f" {glyph}".ljust(wide), style)
            lines.append(line)
        is_cut = (len(shown_rows), len(shown_cols)) != (rows, cols)
        return Group(self._figures(fields, f"part of {rows}×{cols}" if is_cut else ""), *lines)

    def progress(self, scene: Scene) -> Text:
        fields = scene.board.fields
        return bar(fields["revealed"], fields["rows"] * fields["cols"] - fields["mines"], "cyan", 10)

    def ask(self, scene: Scene) -> RenderableType:
        if scene.keyboard:
            return Text("Arrows move, Space opens or chords, F flags. Or type ROW COL, or ROW COL f.", "dim")
        return Text("Type ROW COL to open or chord, and ROW COL f to flag.", "dim")

    def parse(self, line: str, scene: Scene) -> Json:
        place, fields = _PLACE.fullmatch(line.lower()), scene.board.fields
        verb = place[1] + place[4] if place else None
        if not place or verb not in ("", "o", "open", "r", "reveal", "c", "chord", "f", "flag"):
            raise Mistake("Type a row and a column, such as 3 5. To flag that cell, type 3 5 f.")
        if not (1 <= int(place[2]) <= fields["rows"] and 1 <= int(place[3]) <= fields["cols"]):
            raise Mistake(f"Rows go from 1 to {fields['rows']}, and columns from 1 to {fields['cols']}.")
        self._cursor = int(place[2]) - 1, int(place[3]) - 1
        return self._move(scene, flag=verb in ("f", "flag"))

    def press(self, key: str, scene: Scene) -> Json | bool:
        if key in STEPS:
            (row, col), (down, right) = self._cursor_on(scene), STEPS[key]
            self._cursor = row + down, col + right
            return True
        return self._move(scene, flag=key in ("f", "F")) if key in (" ", keys.ENTER, "f", "F") else False

    def follow(self, diff: Json) -> None:
        for cell in diff.get("cells", ())[:1]:
            self._cursor = cell["row"], cell["col"]

    def _cursor_on(self, scene: Scene) -> tuple[int, int]:
        rows, cols = scene.board.fields["rows"], scene.board.fields["cols"]
        row, col = self._cursor or (rows // 2, cols // 2)
        return min(max(row, 0), rows - 1), min(max(col, 0), cols - 1)

    def _move(self, scene: Scene, *, flag: bool) -> Json:
        row, col = self._cursor_on(scene)
        state = scene.board.cells.get((row, col), {}).get("state")
        if flag:
            return {"kind": "flag", "row": row, "col": col, "on": state != "flagged"}
        return {"kind": "chord" if state == "revealed" else "reveal", "row": row, "col": col}

    def _figures(self, fields: Json, note: str) -> Text:
        safe = fields["rows"] * fields["cols"] - fields["mines"]
        parts = [f"{fields['remaining_mines']} mines left", f"{fields['revealed']} of {safe} open"]
        effort = {"bbbv": "3BV {}", "bbbv_per_second": "{} 3BV/s", "efficiency": "{}% efficient"}
        parts += [text.format(fields[key]) for key, text in effort.items() if key in fields]
        return dotted(map(plain, [*parts, note]))


def _look(cell: Json | None, exploded: Json | None) -> tuple[str, str]:
    if cell is None:
        return "■", "bright_black"
    if cell["state"] == "flagged":
        return ("X", "bold yellow") if cell.get("wrong") else ("F", "bold red")
    if cell.get("mine"):
        hit = exploded == {"row": cell["row"], "col": cell["col"]}
        return ("@", "bold white on red") if hit else ("*", "bold")
    return (str(cell["adjacent"]), f"bold {NUMBERS[cell['adjacent']]}") if cell["adjacent"] else ("·", "dim")
