"""From a file to a store. It adds to what is there, and replaces nothing."""

import asyncio
from collections.abc import Awaitable, Iterator
from itertools import islice
from typing import BinaryIO, NamedTuple

from kibitz_server.backup.exporting import AT_ONCE, OnProgress
from kibitz_server.backup.file import RoomRecord, RowsRecord, records
from kibitz_server.records import listings
from kibitz_server.stores.store import Store
from kibitz_server.stores.whole_rooms import write_room


class Contents(NamedTuple):
    rooms: set[str]
    rows: int
    rooms_with_tables: set[str]


def survey(file: BinaryIO, on_progress: OnProgress) -> Contents:
    """Reads the whole file, so that a bad one is refused before anything is written."""
    size, rooms, rows, owners = file.seek(0, 2), set(), 0, set()
    for record in records(file):
        on_progress("Checking", file.tell(), size)
        if isinstance(record, RoomRecord):
            rooms.add(record.room.id)
            continue
        rows += len(record.rows)
        if owner := listings.owner_of(record.table):
            owners.add(owner)
    on_progress("Checking", size, size)
    return Contents(rooms, rows, owners)


async def import_store(store: Store, file: BinaryIO, contents: Contents, on_progress: OnProgress) -> None:
    """Safe to run again after it was cut short."""
    done, total = 0, len(contents.rooms) + contents.rows
    writes = (write for record in records(file) for write in _writes(store, record))
    while some := list(islice(writes, AT_ONCE)):
        await asyncio.gather(*some)
        done += len(some)
        on_progress("Importing", done, total)
    # Rows outlive their room if it was made during the export, or if a server has just found it expired.
    for room in contents.rooms_with_tables - (await store.names()).rooms:
        await listings.erase_room(store, room)


def _writes(store: Store, record: RoomRecord | RowsRecord) -> Iterator[Awaitable[object]]:
    if isinstance(record, RoomRecord):
        yield write_room(store, record.room)
        return
    for row in record.rows:
        yield store.put(record.table, row.key, row.value, order=row.order, keep_old=True)
