"""From a store to a file. It only reads, a little at a time, so servers play on."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import BinaryIO

from kibitz_server.backup.file import End, RowsRecord, Writer, record_of
from kibitz_server.records import halts, listings, processes, reports
from kibitz_server.stores.errors import Damaged, RoomGone
from kibitz_server.stores.store import Store
from kibitz_server.stores.whole_rooms import read_room

AT_ONCE = 32
OF_PROCESSES = {halts.TABLE, processes.TABLE, reports.TABLE, reports.NOTICES}
"""Tables about the servers that run now, which would be untrue of another store."""

OnProgress = Callable[[str, int, int], None]
"""Takes the name of a stage, how much of it is done, and how much there is."""


async def export_store(store: Store, file: BinaryIO, on_progress: OnProgress) -> tuple[End, list[str]]:
    """Each stage begins after the one before has ended, which is the reverse of the order in which a server writes.

    So the file has the results of every round that it has as archived, and a listing for every row that names a room.
    Returns what it holds, and the name of each damaged part that it lacks.
    """
    writer, damaged = Writer(file, store.now()), list[str]()

    async def copy(stage: str, names: set[str], one: Callable[[str], Awaitable[None]]) -> None:
        ordered = sorted(names)
        for first in range(0, len(ordered), AT_ONCE):
            on_progress(stage, first, len(ordered))
            await asyncio.gather(*map(one, ordered[first : first + AT_ONCE]))
        on_progress(stage, len(ordered), len(ordered))

    copy_room, copy_table = (partial(each, store, writer, damaged) for each in (_copy_room, _copy_table))
    await copy("Rooms", (await store.names()).rooms, copy_room)
    tables = (await store.names()).tables
    await copy("Shared tables", {table for table in tables if not listings.owner_of(table)} - OF_PROCESSES, copy_table)
    tables = (await store.names()).tables
    await copy("Rooms' tables", {table for table in tables if listings.owner_of(table)}, copy_table)
    return writer.finish(), sorted(damaged)


async def _copy_room(store: Store, writer: Writer, damaged: list[str], room: str) -> None:
    try:
        whole = await read_room(store, room, lambda number: damaged.append(f"room {room}: replay {number}"))
    except RoomGone:
        pass
    except Damaged:
        damaged.append(f"room {room}")
    else:
        writer.add(record_of(whole))


async def _copy_table(store: Store, writer: Writer, damaged: list[str], table: str) -> None:
    after = ("", "")
    try:
        while rows := await store.scan(table, after=after):
            writer.add(RowsRecord(table, rows))
            after = (rows[-1].order, rows[-1].key)
    except Damaged:
        damaged.append(f"rows of the table {table}")
