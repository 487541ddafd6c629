"""Any game, from its fields, cells and actions alone."""

import shlex
from collections.abc import Iterator

from rich.cells import cell_len, set_cell_size
from rich.console import Group, RenderableType
from rich.text import Text

from kibitz_cli.terminal.games.menu import MenuView, action_schemas
from kibitz_cli.terminal.games.view import Mistake, Scene
from kibitz_cli.terminal.keys import ARROWS
from kibitz_cli.terminal.parts import name_of, window
from kibitz_cli.terminal.text import harmless, plain
from kibitz_protocol import BoardView
from kibitz_protocol.views import Json

# The screen around the board shows these, or the grid or the menu does.
SHOWN_ELSEWHERE = ("status", "winners", "elapsed_ms", "deadline", "actions", "rank", "rank_text", "rows", "cols")
WIDEST_CELL = 12
MARGIN = 4
SCROLL = 5


def _words(value: object, *, nested: bool = False) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        text = ", ".join(f"{key} {_words(item, nested=True)}" for key, item in value.items())
    elif isinstance(value, list):
        text = ", ".join(_words(item, nested=True) for item in value)
    else:
        return "–" if value is None else harmless(value)
    return harmless(f"({text})" if nested else text or "–")


def _cell_text(cell: Json) -> str:
    rest = [key if value is True else value for key, value in cell.items() if key not in ("row", "col")]
    return _words(cell.get("text", cell.get("char", [value for value in rest if value is not False])))


def _size(board: BoardView) -> tuple[int, int]:
    def along(axis: int, field: str) -> int:
        given = board.fields.get(field)
        return given if isinstance(given, int) else max((place[axis] + 1 for place in board.cells), default=0)

    return along(0, "rows"), along(1, "cols")


class GenericView(MenuView):
    _focus = (0, 0)

    def draw(self, scene: Scene) -> RenderableType:
        fields = list(self._fields(scene.board, scene))
        hand = scene.view.boards.get("private", BoardView())
        if own := [*self._grid(hand, scene.width, scene.height // 2), *self._fields(hand, scene)]:
            fields += [Text("Only you see", "bold magenta"), *own]
        return Group(*self._grid(scene.board, scene.width, max(4, scene.height - len(fields))), *fields)

    def ask(self, scene: Scene) -> RenderableType:
        if self._is_played_by_menu(scene):
            return super().ask(scene)
        return plain(f"Type a move: {self._usage()}", "dim")

    def parse(self, line: str, scene: Scene) -> Json | None:
        if self._is_played_by_menu(scene):
            return super().parse(line, scene)
        try:
            kind, *words = shlex.split(line)
            kind = {known.lower(): known for known in action_schemas(self.game)}[kind.lower()]
        except (KeyError, ValueError):
            raise Mistake(f"“{harmless(line)}” is not a move. Type one of: {self._usage()}") from None
        names = self._arguments()[kind]
        if len(words) > len(names):
            raise Mistake(harmless(f"Type: {kind} {' '.join(names).upper()}. Put quotes around text with spaces."))
        action: Json = {"kind": kind}
        for name, word in zip(names, words, strict=False):
            value = self._value(word, kind, name)
            # The grid's labels count from 1.
            action[name] = value - 1 if name in ("row", "col") and isinstance(value, int) else value
        return action

    def press(self, key: str, scene: Scene) -> Json | bool:
        if key not in ARROWS:
            return super().press(key, scene)
        (row, col), (down, right), (rows, cols) = self._focus, ARROWS[key], _size(scene.board)
        self._focus = min(max(row + down * SCROLL, 0), rows), min(max(col + right * SCROLL, 0), cols)
        return True

    def follow(self, diff: Json) -> None:
        for cell in diff.get("cells", ())[:1]:
            self._focus = cell["row"], cell["col"]

    def _is_played_by_menu(self, scene: Scene) -> bool:
        return any("actions" in board.fields for board in scene.view.boards.values())

    def _arguments(self) -> dict[str, list[str]]:
        schemas = action_schemas(self.game)
        return {kind: [name for name in schema["properties"] if name != "kind"] for kind, schema in schemas.items()}

    def _usage(self) -> str:
        return harmless(" | ".join(" ".join([kind, *map(str.upper, ns)]) for kind, ns in self._arguments().items()))

    def _fields(self, board: BoardView, scene: Scene) -> Iterator[Text]:
        for key, value in board.fields.items():
            if key == "turn" and isinstance(value, str) and value in scene.view.room["seats"]:
                who = Text("Your turn") if value == scene.seat else name_of(scene.view, value) + " to move"
                yield Text.assemble(who, style="bold green" if value == scene.seat else "bold")
            elif key not in SHOWN_ELSEWHERE:
                yield Text.assemble(plain(f"{key.replace('_', ' ').capitalize()}: ", "cyan"), _words(value))

    def _grid(self, board: BoardView, width: int, height: int) -> Iterator[Text]:
        texts = {place: _cell_text(cell) for place, cell in board.cells.items()}
        rows, cols = _size(board)
        if rows <= 0 or cols <= 0:
            return
        wide = 1 + min(WIDEST_CELL, max(2, len(str(cols)), *map(cell_len, texts.values())))
        shown_cols = window(cols, (width - MARGIN) // wide, self._focus[1])
        yield Text(" " * MARGIN + "".join(str(col + 1).ljust(wide) for col in shown_cols), "dim", no_wrap=True)
        for row in window(rows, height - 1, self._focus[0]):
            line = Text.assemble((f"{row + 1:>3} ", "dim"), no_wrap=True)
            for col in shown_cols:
                text = texts.get((row, col))
                line.append(set_cell_size(text or "·", wide - 1) + " ", "bold" if text else "dim")
            yield line
