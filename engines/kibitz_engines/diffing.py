"""Works out what changed between two views."""

from collections.abc import Iterable, Mapping
from typing import Any

import msgspec
import orjson

from kibitz_engines.game import Action, Cell, Options

Json = dict[str, Any]
Cells = dict[tuple[int, int], Cell]


def as_json(value: Any) -> bytes:
    return orjson.dumps(value, _plain, orjson.OPT_NON_STR_KEYS)


def _plain(value: Any) -> Any:
    """Options are stored without their defaults, but a viewer gets them whole, however deep they lie."""
    plain = msgspec.to_builtins(value)
    if isinstance(value, msgspec.Struct) and not isinstance(value, Action) and isinstance(plain, dict):
        for name, shown in zip(value.__struct_fields__, value.__struct_encode_fields__, strict=True):
            inner = getattr(value, name)
            if shown in plain and _holds_options(inner):
                plain[shown] = inner
            elif shown not in plain and isinstance(value, Options) and inner is not msgspec.UNSET:
                plain[shown] = inner if _holds_options(inner) else msgspec.to_builtins(inner)
    return plain


def _holds_options(value: Any) -> bool:
    if isinstance(value, msgspec.Struct):
        return isinstance(value, Options) or _holds_options(msgspec.structs.astuple(value))
    if isinstance(value, dict):
        return any(map(_holds_options, value.values()))
    return isinstance(value, list | tuple) and any(map(_holds_options, value))


def detached(value: Any) -> Any:
    """A copy as a client would get it, which the game can no longer change."""
    return orjson.loads(as_json(value))


class Shown(msgspec.Struct, frozen=True):
    """A view as it was last sent. It shares nothing with the game, and is never changed."""

    fields: Json
    cells: Cells

    @classmethod
    def of(cls, fields: Mapping[str, Any], cells: Iterable[Cell]) -> "Shown":
        return NOTHING.follow(fields, cells)[0]

    def diff_to(self, new: "Shown") -> Json:
        return self.follow(new.fields, new.cells.values())[1]

    def follow(self, fields: Mapping[str, Any], cells: Iterable[Cell]) -> "tuple[Shown, Json]":
        """The next view, and the diff to it."""
        diff: Json = {}
        next_fields, next_cells = self.fields, self.cells
        if changed_fields := _changed_fields(self.fields, fields):
            diff["fields"] = changed_fields
            next_fields = next_fields | changed_fields
            for name, value in changed_fields.items():
                if value is None:
                    del next_fields[name]
        if (cells or self.cells) and (changed_cells := _changed_cells(self.cells, cells)):
            diff["cells"] = changed_cells
            next_cells = next_cells.copy()
            for cell in changed_cells:
                if len(cell) > 2:
                    next_cells[cell["row"], cell["col"]] = cell
                else:
                    next_cells.pop((cell["row"], cell["col"]), None)
        return Shown(next_fields, next_cells), diff

    def whole(self) -> Json:
        return {"fields": self.fields, "cells": list(self.cells.values()), "log": []}


NOTHING = Shown({}, {})


# Copying is the dear part of a move, so these two copy only what looks different. They then compare again,
# as a tuple or a Struct differs from the JSON that it was sent as.


def _changed_fields(old: Json, new: Mapping[str, Any]) -> Json:
    changed: Json = {}
    for name, value in new.items():
        before = old.get(name)
        # Types are compared too, because to Python 0 equals False.
        if before is value or (before == value and type(before) is type(value)):
            continue
        if not (type(value) is int and -(2**53) < value < 2**53):
            value = detached(value)
        if before != value or type(before) is not type(value):
            changed[name] = value
    if not old.keys() <= new.keys():
        changed.update((name, None) for name in old if name not in new)
    return changed


def _changed_cells(old: Cells, cells: Iterable[Cell]) -> list[Cell]:
    listed = list(cells)
    try:
        new = {(cell["row"], cell["col"]): cell for cell in listed}
    except (KeyError, TypeError):
        raise TypeError("each of a view's cells must be a dict with an integer `row` and `col`") from None
    changed = [cell for place, cell in new.items() if old.get(place) != cell]
    if changed:
        changed = [cell for cell in detached(changed) if old.get((cell["row"], cell["col"])) != cell]
    if not old.keys() <= new.keys():
        changed += [{"row": row, "col": col} for row, col in old if (row, col) not in new]
    return changed
