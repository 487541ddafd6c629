"""The votes of a room's open poll. Each process stores its own in batches, and reads everyone's."""

import asyncio
from collections.abc import Container

import msgspec
from msgspec import Struct

from kibitz_server.records.listings import audience_table, sortable
from kibitz_server.stores.store import READ_LIMIT, Store

CastVote = tuple[int, str]
"""When it was cast, and its action as JSON."""
SECTION = "1"
"""Sorts these rows after the chat's."""


class Batch(Struct):
    process: str
    votes: dict[str, CastVote]
    """By voter, in the order of casting."""
    is_last: bool


async def add(store: Store, room: str, poll: int, key: str, batch: Batch) -> None:
    order = SECTION + sortable(poll, store.now())
    await store.put(audience_table(room), key, msgspec.json.encode(batch).decode(), order=order)


async def read(store: Store, room: str, poll: int, since: int, known: Container[str]) -> dict[str, Batch]:
    """By key: the batches that were stored from that time on, and are not known yet."""
    found, after = {}, (SECTION + sortable(poll, since), "")
    while True:
        rows = await store.scan(audience_table(room), after=after)
        for key, order, value in rows:
            if order.startswith(SECTION + sortable(poll)) and key not in known:
                found[key] = msgspec.json.decode(value, type=Batch)
        if len(rows) < READ_LIMIT:
            return found
        after = rows[-1].order, rows[-1].key


async def clear_before(store: Store, room: str, poll: int) -> None:
    table, end = audience_table(room), SECTION + sortable(poll)
    while old := [row.key for row in await store.scan(table, after=(SECTION, "")) if row.order < end]:
        await asyncio.gather(*(store.remove(table, key) for key in old))
