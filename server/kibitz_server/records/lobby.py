"""The list of public rooms."""

import asyncio
from typing import NamedTuple

import orjson

from kibitz_protocol.views import Json
from kibitz_server.records import listings
from kibitz_server.records.listings import TOP
from kibitz_server.rooms.change import MAIN
from kibitz_server.rooms.room import Room
from kibitz_server.stores.store import Store

PAGE = 50
NAMES_SHOWN = 4


class Headcount(NamedTuple):
    viewers: int = 0
    online: int = 0
    good_until: int | None = None
    """When they would stop being counted, if their processes died now."""


async def enter(store: Store, room: Room) -> None:
    """Call this before the first `update`."""
    for table in _tables_of(room):
        await listings.note(store, room.id, table, room.id)


async def remove(store: Store, room: Room) -> None:
    await asyncio.gather(*(store.remove(table, room.id) for table in _tables_of(room)))


async def update(store: Store, room: Room, headcount: Headcount) -> None:
    profile, current, (viewers, online, _) = room.profile, room.round, headcount
    phase = current.phase
    status = {"playing": "playing", "finished": "ended"}.get(phase, "ready")
    row = {
        "id": profile.id,
        "game": profile.game,
        "mode": profile.mode,
        "round": current.number,
        "status": current.boards[MAIN].fields["status"] if MAIN in current.boards else status,
        "seats": len(room.seats.by_id),
        "names": [seat.name for seat in room.seats.by_id.values()][:NAMES_SHOWN],
        "viewers": viewers,
        "online": online,
        "moved_at": room.state.moved_at,
    }
    is_over, began_at = phase == "finished", current.state.began_at
    if delay_ms := profile.audience.delay_ms:  # Then neither the row nor its place may show any progress.
        row.update(round=1, status="playing", moved_at=None, delay_ms=delay_ms)
        is_over, began_at = False, room.state.created_at
    # Among rooms that are watched alike, live ones come first. Moves change none of this, so pages hold still.
    order = listings.sortable(TOP - viewers, not online, is_over, TOP - began_at)
    value = orjson.dumps(row).decode()
    await asyncio.gather(*(store.put(table, room.id, value, order=order) for table in _tables_of(room)))


async def page(store: Store, game: str | None, cursor: str) -> Json:
    rooms, cursor_after = await listings.page(store, _table(game), cursor, PAGE)
    return {"rooms": rooms, "cursor": cursor_after}


def _tables_of(room: Room) -> tuple[str, str]:
    return _table(None), _table(room.profile.game)


def _table(game: str | None) -> str:
    return "lobby" if game is None else f"lobby:{game}"
