"""Plays a game from its `actions`: shows them numbered, and reads a choice."""

import re
from string import ascii_lowercase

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
WHOLE = r"[-+]?(\d{1,15}|\d{1,3}([, ]\d{3}){1,4})"


def action_schemas(game: Json) -> dict[str, Json]:
    """The JSON Schema of each of a game's actions, by its kind."""
    found = game["actions"].get("$defs", {}).values()
    return {kind: each for each in found for kind in each.get("properties", {}).get("kind", {}).get("enum", ())}


def _square(item: Json) -> str | None:
    row, col = item["action"].get("row"), item["action"].get("col")
    return f"{row + 1} {col + 1}" if isinstance(row, int) and isinstance(col, int) else None


def _inputs(item: Json) -> list[str]:
    wanted = item.get("input") or []
    return [wanted] if isinstance(wanted, str) else list(wanted)


def _keys(items: list[Json], scene: Scene) -> list[str]:
    """What to type for each item: its place in the list, unless that could be taken for another item's label."""
    labels = [str(item["label"]) for item in items]
    for axis in ("col", "row"):
        lines = [str(at + 1) for item in items if isinstance(at := item["action"].get(axis), int) and not _square(item)]
        if len(set(lines)) == len(items) and lines == [label.rpartition(" ")[2] for label in labels]:
            return lines  # 4 stays "Column 4" once the first column is full.
    is_question = labels == scene.board.fields.get("choices") and len(items) <= len(ascii_lowercase)
    if is_question and any(label.isdecimal() for label in labels):
        return list(ascii_lowercase[: len(items)])
    return [str(number) for number in range(1, len(items) + 1)]


class MenuView(GameView):
    _chosen: Json | None = None
    """The item whose inputs are being typed."""

    def __init__(self, game: Json) -> None:
        super().__init__(game)
        self._given: Json = {}

    def ask(self, scene: Scene) -> RenderableType:
        items = menu(scene.view, scene.seat or "")
        if item := self._awaiting_input(items):
            given = "".join(f" ({name}: {value})" for name, value in self._given_for(item).items())
            wanted = ", then the ".join(self._missing(item)).replace("_", " ")
            return Text.assemble(plain(item["label"], "bold"), plain(given), plain(f": type the {wanted}.", "dim"))
        if not items:
            return Text("Waiting for the others.", "dim")
        squares = sum(_square(item) is not None for item in items)
        listed = [
            Text.assemble((f"{key} ", "bold cyan"), plain(item["label"]))
            for key, item in zip(_keys(items, scene), items, strict=True)
            if squares <= LISTED_SQUARES or not _square(item)
        ]
        hint = [Text("Type a square as ROW COL, or a choice's number or name.", "dim")] if squares else []
        return Group(Columns(listed, padding=(0, 3)), *hint)

    def parse(self, line: str, scene: Scene) -> Json | None:
        items = menu(scene.view, scene.seat or "")
        if item := self._awaiting_input(items):
            return self._fill_in(item, line)
        item = _pick(line, items, _keys(items, scene))
        self._choose(item if _inputs(item) else None)
        return None if self._chosen else item["action"]

    def press(self, key: str, scene: Scene) -> Json | bool:
        if key == ESCAPE:
            self._choose(None)
        return False

    def _choose(self, item: Json | None, given: Json | None = None) -> None:
        self._chosen, self._given = item, given or {}

    def _awaiting_input(self, items: list[Json]) -> Json | None:
        if len(items) == 1 and _inputs(items[0]):
            return items[0]
        return self._chosen if self._chosen in items else None

    def _given_for(self, item: Json) -> Json:
        return self._given if item == self._chosen else {}

    def _missing(self, item: Json) -> list[str]:
        return [name for name in _inputs(item) if name not in self._given_for(item)]

    def _fill_in(self, item: Json, line: str) -> Json | None:
        """A line gives the next input. It may end with all the others, if those are whole numbers: `ocean 2`."""
        kind, missing = item["action"]["kind"], self._missing(item)
        texts = line.rsplit(maxsplit=len(missing) - 1)
        takes_numbers = all(self._schema(kind, name).get("type") == "integer" for name in missing[1:])
        if not (takes_numbers and len(texts) == len(missing) and all(re.fullmatch(WHOLE, text) for text in texts[1:])):
            texts = [line]
        given = dict(self._given_for(item))
        for name, text in zip(missing, texts, strict=False):
            given[name] = self._value(text, kind, name)
            _check_range(name, given[name], self._schema(kind, name))
        if len(texts) < len(missing):
            self._choose(item, given)
            return None
        self._choose(None)
        return {**item["action"], **given}

    def _schema(self, kind: str, field: str) -> Json:
        return dict(action_schemas(self.game).get(kind, {}).get("properties", {}).get(field, {}))

    def _value(self, text: str, kind: str, field: str) -> object:
        if self._schema(kind, field).get("type") != "integer":
            return typed(text, action_schemas(self.game).get(kind, {}), field)
        if not re.fullmatch(WHOLE, text):
            raise Mistake(f"“{harmless(text)}” is not a whole number of up to 15 digits. Try again.")
        return int(re.sub("[, ]", "", text))


def _check_range(name: str, value: object, schema: Json) -> None:
    """The server's own refusal is worded for programmers, and would lose the inputs typed so far."""
    if isinstance(value, int) and value < schema.get("minimum", value):
        raise Mistake(harmless(f"The {name} must be at least {schema['minimum']}."))
    if isinstance(value, int) and value > schema.get("maximum", value):
        raise Mistake(harmless(f"The {name} must be at most {schema['maximum']}."))
    if isinstance(value, str) and len(value) > schema.get("maxLength", len(value)):
        raise Mistake(harmless(f"The {name} can have at most {schema['maxLength']} characters."))


def _pick(line: str, items: list[Json], keys: list[str]) -> Json:
    """By key, square, label or kind, or by a start of a label or kind that only one item has."""
    if not items:
        raise Mistake("There is nothing for you to choose yet.")
    wanted = " ".join(line.casefold().replace(",", " ").split())
    names = [(" ".join(str(i["label"]).casefold().replace(",", " ").split()), i["action"]["kind"]) for i in items]
    for matches in (
        [item for key, item in zip(keys, items, strict=True) if wanted.rstrip(".") in (key, _square(item))],
        [item for item, known in zip(items, names, strict=True) if wanted in known],
        [item for item, known in zip(items, names, strict=True) if any(name.startswith(wanted) for name in known)],
    ):
        if len(matches) == 1:
            return matches[0]
    how = f"a number from 1 to {len(keys)}" if keys[-1] == str(len(keys)) else f"one of {', '.join(keys)}"
    raise Mistake(f"“{harmless(line)}” is not one of the choices. Type {how}, or a name.")
