"""Plays a game from its `actions`: shows them numbered, and reads a choice."""

import re

from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.text import Text

from kibitz_cli.terminal.games.view import GameView, Mistake, Scene
from kibitz_cli.terminal.keys import ESCAPE
from kibitz_cli.terminal.text import harmless, plain
from kibitz_client.turns import menu
from kibitz_client.typed_text import typed
from kibitz_protocol.views import Json

LISTED_SQUARES = 12


def action_schemas(game: Json) -> dict[str, Json]:
    """The JSON Schema of each of a game's actions, by its kind."""
    found = game["actions"].get("$defs", {}).values()
    return {kind: each for each in found for kind in each.get("properties", {}).get("kind", {}).get("enum", ())}


def _square(item: Json) -> str | None:
    row, col = item["action"].get("row"), item["action"].get("col")
    return f"{row + 1} {col + 1}" if isinstance(row, int) and isinstance(col, int) else None


class MenuView(GameView):
    _chosen: Json | None = None

    def ask(self, scene: Scene) -> RenderableType:
        items = menu(scene.view, scene.seat or "")
        if item := self._awaiting_input(items):
            return Text.assemble(plain(item["label"], "bold"), plain(f": type the {item['input']}.", "dim"))
        if not items:
            return Text("Waiting for the others.", "dim")
        squares = sum(_square(item) is not None for item in items)
        listed = [
            Text.assemble((f"{number} ", "bold cyan"), plain(item["label"]))
            for number, item in enumerate(items, 1)
            if squares <= LISTED_SQUARES or not _square(item)
        ]
        hint = [Text("Type a square as ROW COL, or a choice's number.", "dim")] if squares else []
        return Group(Columns(listed, padding=(0, 3)), *hint)

    def parse(self, line: str, scene: Scene) -> Json | None:
        items = menu(scene.view, scene.seat or "")
        if item := self._awaiting_input(items):
            action = {**item["action"], item["input"]: self._value(line, item["action"]["kind"], item["input"])}
            self._chosen = None
            return action
        item = _pick(line, items)
        self._chosen = item if "input" in item else None
        return None if self._chosen else item["action"]

    def press(self, key: str, scene: Scene) -> Json | bool:
        if key == ESCAPE:
            self._chosen = None
        return False

    def _awaiting_input(self, items: list[Json]) -> Json | None:
        if len(items) == 1 and "input" in items[0]:
            return items[0]
        return self._chosen if self._chosen in items else None

    def _value(self, text: str, kind: str, field: str) -> object:
        schema = action_schemas(self.game).get(kind, {})
        if schema.get("properties", {}).get(field, {}).get("type") != "integer":
            return typed(text, schema, field)
        if not re.fullmatch(r"[-+]?(\d{1,15}|\d{1,3}([, ]\d{3}){1,4})", text):
            raise Mistake(f"“{harmless(text)}” is not a whole number of up to 15 digits. Try again.")
        return int(re.sub("[, ]", "", text))


def _pick(line: str, items: list[Json]) -> Json:
    """By number, square, label or kind, or by a start of a label or kind that only one item has."""
    if not items:
        raise Mistake("There is nothing for you to choose yet.")
    wanted = " ".join(line.casefold().replace(",", " ").split())
    names = [(" ".join(str(i["label"]).casefold().replace(",", " ").split()), i["action"]["kind"]) for i in items]
    for matches in (
        [item for number, item in enumerate(items, 1) if wanted.rstrip(".") in (str(number), _square(item))],
        [item for item, known in zip(items, names, strict=True) if wanted in known],
        [item for item, known in zip(items, names, strict=True) if any(name.startswith(wanted) for name in known)],
    ):
        if len(matches) == 1:
            return matches[0]
    raise Mistake(f"“{harmless(line)}” is not one of the choices. Type a number from 1 to {len(items)}, or a name.")
