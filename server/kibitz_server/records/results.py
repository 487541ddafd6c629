"""How each round of a room ended."""

import csv
import io

import orjson

from kibitz_protocol.views import Json
from kibitz_server.records.listings import results_table, sortable
from kibitz_server.rooms.recording import FinishedRound
from kibitz_server.rooms.room import Room
from kibitz_server.stores.store import Store

COLUMNS = ("round", "place", "seat", "name", "status", "result", "elapsed_ms", "points", "total")
ROUNDS_KEPT = 200
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "＝", "＋", "－", "＠")


async def add(store: Store, room: str, finished: FinishedRound, *, replacing: bool = False) -> bool:
    """Returns False, and writes nothing, if the round has other results already and this is not `replacing` them."""
    rows = [{"round": finished.number, **each.row(finished.seats[each.seat].points)} for each in finished.placings]
    key, value, order = str(finished.number), orjson.dumps(rows).decode(), sortable(finished.number)
    if await store.put(results_table(room), key, value, order=order, keep_old=not replacing) != value:
        return False
    if (too_old := finished.number - ROUNDS_KEPT) > 0 and not await store.remove(results_table(room), str(too_old)):
        # A round that was never played has no row, and removed none in its turn.
        while (oldest := await store.scan(results_table(room), limit=1)) and int(oldest[0].key) < too_old:
            await store.remove(results_table(room), oldest[0].key)
    return True


async def of(store: Store, room: Room) -> list[Json]:
    """With today's names, so that renaming a seat also covers its past."""
    rows = [
        row for stored in await store.scan_all(results_table(room.profile.id)) for row in orjson.loads(stored.value)
    ]
    names = room.seats.last_names | room.seats.names()
    return [{**row, "name": names.get(row["seat"], row["name"])} for row in rows]


def as_csv(rows: list[Json]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(COLUMNS)
    writer.writerows([_as_text(row[column]) for column in COLUMNS] for row in rows)
    # Excel reads UTF-8 only after a byte order mark.
    return text.getvalue().encode("utf-8-sig")


def _as_text(value: object) -> object:
    """Keeps a spreadsheet from running a name. Where it splits on semicolons, a cell can begin after one too."""
    if not isinstance(value, str):
        return value
    return ";".join(f"'{part}" if part.lstrip(' "').startswith(FORMULA_STARTS) else part for part in value.split(";"))
