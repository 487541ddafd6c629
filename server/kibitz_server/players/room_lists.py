"""Each player's list of their rooms. A room writes its own rows as it is settled, and takes them along when it goes."""

import asyncio
from collections.abc import Iterable
from itertools import islice

import orjson

from kibitz_protocol.views import Json
from kibitz_server.records import listings
from kibitz_server.records.listings import TOP
from kibitz_server.rooms.room import Room
from kibitz_server.rooms.standings import Placing, standings
from kibitz_server.stores.store import Store

PAGE = 20
NAMES_SHOWN = 3


def table_of(player: str) -> str:
    return f"rooms-of:{player}"


async def enter(store: Store, room: Room, players: Iterable[str]) -> None:
    """Records that these players' lists name the room, so that deleting it clears them. Call it before `update`."""
    await asyncio.gather(*(listings.note(store, room.id, table_of(player), room.id) for player in players))


async def update(store: Store, room: Room, seats: dict[str, str | None]) -> None:
    """`seats` is by player."""
    if room.round.state.ended_by == "no_show":
        await remove(store, room)
        return
    placings = {each.seat: each for each in standings(room.round)} if room.round.phase == "finished" else {}
    rows = {player: _row(room, seat, placings) for player, seat in seats.items()}
    await asyncio.gather(
        *(
            store.put(table_of(player), room.id, orjson.dumps(row).decode(), order=_order(row))
            for player, row in rows.items()
        )
    )


async def remove(store: Store, room: Room) -> None:
    await asyncio.gather(*(store.remove(table_of(player), room.id) for player in room.seats.by_player()))


async def has(store: Store, player: str, room: str) -> bool:
    return await store.get(table_of(player), room) is not None


async def page(store: Store, player: str, cursor: str) -> Json:
    rows, cursor_after = await listings.page(store, table_of(player), cursor, PAGE)
    return {"rooms": rows, "cursor": cursor_after}


def _row(room: Room, seat: str | None, placings: dict[str, Placing]) -> Json:
    current, plan, placing = room.round, room.round.plan, placings.get(seat or "")
    status, progress = "ended" if seat is None or current.phase == "finished" else "ready", ""
    if placing is not None:
        status, progress = placing.status, placing.result
    elif seat in current.players and (name := current.board_of(seat)) in current.boards:
        status = current.boards[name].fields["status"]
        progress = "" if status == "ready" or room.mode.needs_seats else current.boards.progress_of(name)
    if status == "ready" and current.phase == "playing" and room.mode.waits_for_start:
        status = "playing"  # The round is on, even if this seat has yet to move.
    is_decided = any(each.place > 1 for each in placings.values())
    live = {"round": current.number, "phase": current.phase, "moved_at": room.state.moved_at or room.state.created_at}
    if seat is None and room.profile.audience.delay_ms:
        live = {"round": 1, "phase": "finished", "moved_at": room.state.created_at}
    others = (other.name for other_id, other in room.seats.by_id.items() if other_id != seat)
    kind = {"matched": room.profile.match is not None, "daily": plan.daily, "challenge": plan.challenge}
    return {
        "room": room.id,
        "game": room.profile.game,
        "mode": room.profile.mode,
        "seat": seat,
        **live,
        "status": status,
        "progress": progress,
        **({"place": placing.place} if placing and is_decided else {}),
        "others": list(islice(others, NAMES_SHOWN)),
        **{name: value for name, value in kind.items() if value},
    }


def _order(row: Json) -> str:
    return listings.sortable(row["seat"] is None or row["phase"] == "finished", TOP - row["moved_at"])
