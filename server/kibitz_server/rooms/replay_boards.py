"""Writes the boards of a replay's start, or of one of its steps, a few cells at a time."""

from collections.abc import Generator, Iterable, Iterator
from itertools import islice
from typing import TypeVar

from kibitz_engines.diffing import Cells, Shown, as_json
from kibitz_protocol import BoardView, RoomView
from kibitz_protocol.views import Json
from kibitz_server.rooms.round import Round

T = TypeVar("T")

CELLS_AT_ONCE = 128


def board_pieces(seen: RoomView, current: Round, *, masked: bool, whole: bool, is_last: bool) -> Iterator[bytes]:
    """The JSON of `boards`: whole, or as they differ from `seen`. Some pieces are empty.

    It brings `seen` up to date, unless no later step will be compared with it. That copy is most of a replay's memory.
    """
    yield b',"boards":{'
    comma = b""
    for name in current.board_names():
        view, board = current.view_of(name, masked=masked, lazy=True), seen.boards.setdefault(name, BoardView())
        yield b""
        if not whole:
            view = yield from _difference(board, view)
        if view:
            yield comma + as_json(name) + b":"
            yield from _pieces(view, None if is_last else board)
            comma = b","
        if is_last:
            del seen.boards[name]  # One at a time, as freeing them all would be a long step.
    yield b"}"


def _difference(old: BoardView, view: Json) -> Generator[bytes, None, Json]:
    new: Cells = {}
    for cells in _slices(view["cells"]):
        new.update({(cell["row"], cell["col"]): cell for cell in cells})
        yield b""
    changed: list[Json] = []
    for places in _slices(new):
        before = Shown({}, {place: old.cells[place] for place in places if place in old.cells})
        changed += before.follow({}, [new[place] for place in places])[1].get("cells", ())
        yield b""
    for places in _slices(old.cells):
        changed += [{"row": row, "col": col} for row, col in places if (row, col) not in new]
        yield b""
    diff = Shown(old.fields, {}).follow(view["fields"], ())[1]
    if changed:
        diff["cells"] = changed
    if view["log"] and not old.log:  # Lines are new only where the board has just started.
        diff["log"] = view["log"]
    return diff


def _pieces(view: Json, seen: BoardView | None) -> Iterator[bytes]:
    for number, (key, value) in enumerate(view.items()):
        yield (b"," if number else b"{") + as_json(key) + b":"
        if key == "cells":
            yield b"["
            for part, cells in enumerate(_slices(value)):
                if seen is not None:
                    seen.apply({key: cells})
                yield (b"," if part else b"") + as_json(cells)[1:-1]
            yield b"]"
        else:
            if seen is not None:
                seen.apply({key: value})
            yield as_json(value)
    yield b"}"


def _slices(items: Iterable[T]) -> Iterator[list[T]]:
    rest = iter(items)
    while taken := list(islice(rest, CELLS_AT_ONCE)):
        yield taken
