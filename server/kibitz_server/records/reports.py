"""What each process with a console says of itself, and the operator's last notice."""

import msgspec
from msgspec import Struct

from kibitz_protocol.views import Json
from kibitz_server.stores.store import Store

TABLE, NOTICES = "reports", "notices"
STALE_MS = 15_000


class Report(Struct):
    process: str
    started_at: int
    at: int
    sockets: int
    open_rooms: int
    rooms: list[Json]
    """Those with the most people."""


class Notice(Struct):
    id: str
    text: str


async def write(store: Store, report: Report) -> None:
    await store.put(TABLE, report.process, msgspec.json.encode(report).decode(), even_if_full=True)


async def of_others(store: Store) -> list[Report]:
    """It also clears away those of processes that are gone."""
    reports = [msgspec.json.decode(row.value, type=Report) for row in await store.scan_all(TABLE)]
    for report in reports:
        if report.at + STALE_MS < store.now():
            await store.remove(TABLE, report.process)
    return [report for report in reports if report.at + STALE_MS >= store.now() and report.process != store.process]


async def post_notice(store: Store, notice: Notice) -> None:
    await store.put(NOTICES, "last", msgspec.json.encode(notice).decode(), even_if_full=True)


async def last_notice(store: Store) -> Notice:
    stored = await store.get(NOTICES, "last")
    return Notice("", "") if stored is None else msgspec.json.decode(stored, type=Notice)
