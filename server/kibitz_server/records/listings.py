"""Remembers each row that names a room, so that deleting the room leaves nothing behind."""

import asyncio

import orjson

from kibitz_protocol.views import Json
from kibitz_server.stores.store import Store

REMOVED_AT_ONCE = 128
TOP = 10**13 - 1
"""The largest number that `sortable` keeps apart from others."""


def sortable(*numbers: int) -> str:
    """Text that sorts as the numbers do."""
    return "".join(f"{min(max(int(number), 0), TOP):013d}" for number in numbers)


def round_key(room: str, number: int) -> str:
    return f"{room}:{number}"


def room_of(round_key: str) -> str:
    return round_key.partition(":")[0]


def results_table(room: str) -> str:
    return f"results:{room}"


def audience_table(room: str) -> str:
    """Its chat and its votes."""
    return f"audience:{room}"


def owner_of(table: str) -> str | None:
    """The room whose own table this is."""
    room = table.partition(":")[2]
    return room if table in (results_table(room), audience_table(room), _listings(room)) else None


async def page(store: Store, table: str, cursor: str, size: int) -> tuple[list[Json], str | None]:
    """Of a table that lists rooms by their ids: the rows after a cursor, and the next cursor if there are more."""
    order, _, key = cursor.partition(".")
    rows = await store.scan(table, after=(order, key), limit=size + 1)
    last = rows[size - 1] if len(rows) > size else None
    return [orjson.loads(row.value) for row in rows[:size]], last and f"{last.order}.{last.key}"


async def note(store: Store, room: str, table: str, key: str) -> None:
    """Call this before the row is put."""
    await store.put(_listings(room), f"{table}/{key}", orjson.dumps([table, key]).decode())


async def forget(store: Store, room: str, table: str, key: str) -> None:
    """For a row that was noted, and is gone or turned out to be another room's."""
    await store.remove(_listings(room), f"{table}/{key}")


async def remove_rows(store: Store, room: str, *, only_key: str | None = None) -> int:
    listed = (orjson.loads(listing.value) for listing in await store.scan_all(_listings(room)))
    rows, removed = [(table, key) for table, key in listed if only_key in (None, key)], 0
    for first in range(0, len(rows), REMOVED_AT_ONCE):
        removed += sum(await asyncio.gather(*(store.remove(*row) for row in rows[first : first + REMOVED_AT_ONCE])))
    return removed


async def erase_room(store: Store, room: str) -> None:
    """The journal goes last: while it is there, its due mark brings someone back to finish this."""
    await remove_rows(store, room)
    await asyncio.gather(store.drop(results_table(room)), store.drop(audience_table(room)))
    await store.drop(_listings(room))
    await store.erase(room)


def _listings(room: str) -> str:
    return f"listings:{room}"
