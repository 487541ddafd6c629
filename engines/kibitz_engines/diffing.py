"""Works out what changed between two views."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import msgspec
import orjson

from kibitz_engines.game import Cell

Json = dict[str, Any]


def as_json(value: Any) -> bytes:
    return orjson.dumps(value, default=msgspec.to_builtins, option=orjson.OPT_NON_STR_KEYS)


def detached(value: Any) -> Any:
    """A copy as a client would get it, which the game can no longer change."""
    return orjson.loads(as_json(value))


class Shown(NamedTuple):
    """A view as it was last sent."""

    fields: Json
    cells: dict[tuple[int, int], Cell]

    @classmethod
    def of(cls, fields: Mapping[str, Any], cells: Iterable[Cell]) -> "Shown":
        listed = list(cells)
        return cls(
            detached({name: value for name, value in fields.items() if value is not None}),
            {(cell["row"], cell["col"]): cell for cell in detached(listed)} if listed else {},
        )

    def diff_to(self, new: "Shown") -> Json:
        diff: Json = {}
        fields = {name: value for name, value in new.fields.items() if self.fields.get(name) != value}
        fields.update((name, None) for name in self.fields if name not in new.fields)
        if fields:
            diff["fields"] = fields
        if self.cells != new.cells:
            diff["cells"] = [cell for place, cell in new.cells.items() if self.cells.get(place) != cell]
            diff["cells"] += [{"row": row, "col": col} for row, col in self.cells if (row, col) not in new.cells]
        return diff


NOTHING = Shown({}, {})
