"""Any game, from its fields, cells and actions alone."""

import shlex

from rich.console import Group, RenderableType
from rich.text import Text

from kibitz_cli.readiness import has_menu
from kibitz_cli.terminal.games.facts import facts, headline
from kibitz_cli.terminal.games.grid import grid, size_of
from kibitz_cli.terminal.games.menu import MenuView, action_schemas
from kibitz_cli.terminal.games.view import Mistake, Scene
from kibitz_cli.terminal.keys import ARROWS
from kibitz_cli.terminal.text import harmless, plain
from kibitz_protocol import BoardView
from kibitz_protocol.views import Json

SCROLL = 5


class GenericView(MenuView):
    _focus = (0, 0)

    def draw(self, scene: Scene) -> RenderableType:
        board, hand = scene.board, scene.view.boards.get("private", BoardView())
        above, below = [*headline(board, scene), *headline(hand, scene)], list(facts(board, scene))
        if own := [*grid(hand, scene, scene.height // 2, self._focus), *facts(hand, scene)]:
            below += [Text("Only you see", "bold magenta"), *own]
        # The frame of a prompt takes two more lines.
        taken = len(above) + 2 * bool(above) + len(below)
        return Group(*above, *grid(board, scene, max(4, scene.height - taken), self._focus), *below)

    def how_to_play(self, scene: Scene) -> str:
        found = (board.fields.get("help") for board in (scene.board, scene.view.boards.get("private", BoardView())))
        return "\n".join(text for text in found if isinstance(text, str))

    def ask(self, scene: Scene) -> RenderableType:
        if has_menu(scene.view):
            return super().ask(scene)
        return plain(f"Type a move: {self._usage()}", "dim")

    def parse(self, line: str, scene: Scene) -> Json | None:
        if has_menu(scene.view):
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
        (row, col), (down, right) = self._focus, ARROWS[key]
        rows, cols = map(max, size_of(scene.board), size_of(scene.view.boards.get("private", BoardView())))
        self._focus = min(max(row + down * SCROLL, 0), rows), min(max(col + right * SCROLL, 0), cols)
        return True

    def follow(self, diff: Json) -> None:
        for cell in diff.get("cells", ())[:1]:
            self._focus = cell["row"], cell["col"]

    def _arguments(self) -> dict[str, list[str]]:
        schemas = action_schemas(self.game)
        return {kind: [name for name in schema["properties"] if name != "kind"] for kind, schema in schemas.items()}

    def _usage(self) -> str:
        return harmless(" | ".join(" ".join([kind, *map(str.upper, ns)]) for kind, ns in self._arguments().items()))
