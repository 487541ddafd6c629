"""Keeps a copy of a room in step with the server, with no game's code."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]

LOG_LENGTH = 100
FINISHED = ("won", "lost", "ended")


def _replace_or_remove(target: Json, changes: Mapping[str, Any]) -> None:
    for key, value in changes.items():
        if value is None:
            target.pop(key, None)
        else:
            target[key] = value


@dataclass
class BoardView:
    """One board as a viewer sees it. Cells are keyed by `(row, col)`."""

    fields: Json = field(default_factory=dict)
    cells: dict[tuple[int, int], Json] = field(default_factory=dict)
    log: list[Json] = field(default_factory=list)

    @classmethod
    def of(cls, view: Mapping[str, Any]) -> "BoardView":
        board = cls()
        board.apply(view)
        return board

    @property
    def status(self) -> str | None:
        return self.fields.get("status")

    @property
    def finished(self) -> bool:
        return self.status in FINISHED

    def apply(self, diff: Mapping[str, Any]) -> None:
        _replace_or_remove(self.fields, diff.get("fields", {}))
        for cell in diff.get("cells", ()):
            if len(cell) > 2:
                self.cells[cell["row"], cell["col"]] = cell
            else:
                self.cells.pop((cell["row"], cell["col"]), None)
        if diff.get("log"):
            self.log = (self.log + diff["log"])[-LOG_LENGTH:]


@dataclass
class RoomView:
    """A room as a viewer sees it: a snapshot plus the diffs after it."""

    seq: int = 0
    room: Json = field(default_factory=dict)
    boards: dict[str, BoardView] = field(default_factory=dict)

    @classmethod
    def of(cls, snapshot: Mapping[str, Any]) -> "RoomView":
        view = cls()
        view.apply(snapshot)
        return view

    def apply(self, message: Mapping[str, Any]) -> None:
        """Takes a snapshot, a diff or a replay's step."""
        if message.get("type") == "snapshot":
            self.room, self.boards = {}, {}
        self.seq = message.get("seq", self.seq)
        changes = dict(message.get("room", {}))
        if "seats" in changes:
            _replace_or_remove(self.room.setdefault("seats", {}), changes.pop("seats"))
        _replace_or_remove(self.room, changes)
        for name, diff in message.get("boards", {}).items():
            if diff is None:
                self.boards.pop(name, None)
            else:
                self.boards.setdefault(name, BoardView()).apply(diff)


def merge_diffs(diffs: Iterable[Mapping[str, Any]]) -> Json:
    """One `{boards, room}` with the effect of several. A board that is removed must not come back in them."""
    boards: Json = {}
    room: Json = {}
    for diff in diffs:
        for name, change in diff.get("boards", {}).items():
            boards[name] = None if change is None else _merge_board(boards.get(name) or {}, change)
        for key, value in diff.get("room", {}).items():
            room[key] = {**room.get(key, {}), **value} if key == "seats" else value
    return {"boards": boards, "room": room} if room else {"boards": boards}


def _merge_board(merged: Json, change: Mapping[str, Any]) -> Json:
    if "fields" in change:
        merged.setdefault("fields", {}).update(change["fields"])
    for key in ("cells", "log"):
        if key in change:
            merged.setdefault(key, []).extend(change[key])
    return merged
