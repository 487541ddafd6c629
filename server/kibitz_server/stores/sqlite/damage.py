"""Runs ops on a file with a damaged page, so that only what is on that page fails."""

import sqlite3
from collections.abc import Callable
from typing import Any

from kibitz_server.stores.backend import DAMAGED, Op
from kibitz_server.stores.sqlite.ops import ROOM_TABLES

Transact = Callable[[list[Op]], list[Any]]


def is_damage(error: sqlite3.Error) -> bool:
    code = getattr(error, "sqlite_errorcode", None)
    if code is None:
        return "Could not decode" in str(error)  # Python's own error, for bytes that are no longer text.
    return bool(code & 0xFF == sqlite3.SQLITE_CORRUPT or code == sqlite3.SQLITE_IOERR_READ)


def run_apart(transact: Transact, ops: list[Op]) -> list[Any]:
    """Gives each op a transaction of its own, as one that meets damage can write nothing more."""

    def alone(*op: Any) -> Any:
        try:
            return transact([op])[0]
        except sqlite3.Error as error:
            if is_damage(error):
                return DAMAGED
            raise

    results, stopped = [], set()
    for op in ops:
        kind, name = op[:2]
        # A later move must not overtake one that failed.
        result = DAMAGED if kind == "append" and name in stopped else alone(*op)
        if result == DAMAGED:
            stopped.add(name)
            result = _another_way(alone, *op)
        results.append(result)
    return results


def _another_way(alone: Callable[..., Any], kind: str, name: str, *arguments: Any) -> Any:
    if kind == "erase":
        # A room exists by its row in the first table. What cannot be deleted from the others is never read again.
        first, *_ = [alone("erase_from", name, table) for table in ROOM_TABLES]
        return first
    if kind == "claim_due":
        due = alone("due", "", *arguments)
        return [] if due == DAMAGED else [room for room in due if alone("lease", room) != DAMAGED]
    if kind == "names":
        # Each kind of name is in two places, and one page cannot be part of both.
        found = [alone("names_in", "", place) for place in ("rooms", "entries", "rows_in_order", "rows")]
        rooms, tables = ([each for each in pair if each != DAMAGED] for pair in (found[:2], found[2:]))
        return (rooms[0], tables[0]) if rooms and tables else DAMAGED
    return DAMAGED
