"""The best solo rounds: by game, category and day, and by challenge."""

import asyncio
from urllib.parse import quote

import orjson

from kibitz_protocol.views import Json
from kibitz_server.records import listings
from kibitz_server.rooms.recording import FinishedRound
from kibitz_server.rooms.room import Room
from kibitz_server.stores.store import Store

DAILY = "daily"
SHOWN = 100
ROUNDS_ALWAYS_RANKED = 200
"""Later rounds of one room get a row only where it would be shown, or a room could fill the store with rows."""
RANK_NUMBERS = 6
CLOCKS_DIFFER_MS = 1_000
NAMES = "names"
"""The table of the names that solo players have taken since their rows were written, by room."""


def attempts_table(challenge: str) -> str:
    return f"attempts:{challenge}"


async def add(store: Store, room: Room, finished: FinishedRound, day: str) -> None:
    if not room.mode.ranked or not finished.placings or finished.plan.unranked:
        return
    [placing], plan, profile = finished.placings, finished.plan, room.profile
    # A room's clock stands still while its entries are in the future, as after a wrong date was put right.
    if finished.seats[placing.seat].bot or finished.finished_at > store.now() + CLOCKS_DIFFER_MS:
        return
    row: Json = {"name": placing.name, "result": placing.result, "elapsed_ms": placing.elapsed_ms}
    tables = []
    if plan.challenge is not None:
        # No room is named: its replay would show the secret to someone who has yet to play.
        row["status"], tables = placing.status, [attempts_table(plan.challenge)]
        if finished.assisted:
            row["assisted"] = True
    elif plan.category is not None and placing.status == "won" and not (finished.assisted or finished.late):
        row.update(room=profile.id, round=finished.number, day=day)
        tables = [_table(profile.game, plan.category, None), _table(profile.game, plan.category, day)]
        await store.put(_categories_table(profile.game), quote(plan.category), plan.category)
    key = listings.round_key(profile.id, finished.number)
    order = listings.sortable(*(*placing.order, *[0] * RANK_NUMBERS)[:RANK_NUMBERS], finished.finished_at)
    for table in tables:
        if finished.number > ROUNDS_ALWAYS_RANKED and not await _would_show(store, table, order):
            continue
        await listings.note(store, profile.id, table, key)
        await store.put(table, key, orjson.dumps(row).decode(), order=order)
        # Again, in case the room was erased in between.
        await listings.note(store, profile.id, table, key)


async def rename(store: Store, room: str, name: str) -> None:
    await listings.note(store, room, NAMES, room)
    await store.put(NAMES, room, name)
    await listings.note(store, room, NAMES, room)


async def page(store: Store, game: str, category: str | None, day: str | None) -> Json:
    categories = [row.value for row in await store.scan_all(_categories_table(game))]
    category = category or next(iter(categories), None)
    rows = [] if category is None else await _best(store, _table(game, category, day))
    return {"categories": categories, "category": category, "rows": rows}


async def attempts(store: Store, challenge: str) -> list[Json]:
    return await _best(store, attempts_table(challenge))


async def _would_show(store: Store, table: str, order: str) -> bool:
    best = await store.scan(table, limit=SHOWN)
    return len(best) < SHOWN or order <= best[-1].order


async def _best(store: Store, table: str) -> list[Json]:
    rows = await store.scan(table, limit=SHOWN)
    names = await asyncio.gather(*(store.get(NAMES, listings.room_of(row.key)) for row in rows))
    places: dict[str, int] = {}
    best = []
    for position, (row, name) in enumerate(zip(rows, names, strict=True), 1):
        # An order ends with the time of the finish, which sorts a tie but does not break it.
        place = places.setdefault(row.order[: -len(listings.sortable(0))], position)
        best.append({"place": place, **orjson.loads(row.value), **({"name": name} if name else {})})
    return best


def _table(game: str, category: str, day: str | None) -> str:
    return f"leaders:{game}:{quote(category)}:{day or 'all'}"


def _categories_table(game: str) -> str:
    return f"categories:{game}"
