"""Finished rounds that the host site has yet to hear of."""

import asyncio
import logging

import msgspec

from kibitz_server.hooks import OnResult, RoundResult, SeatResult
from kibitz_server.records.listings import round_key, sortable
from kibitz_server.rooms.commands import Profile
from kibitz_server.rooms.recording import FinishedRound
from kibitz_server.runtime.tasks import Tasks
from kibitz_server.stores.store import Store

log = logging.getLogger("kibitz")

TABLE = "outbox"
RETRY_MS = 5_000
HOOK_SECONDS = 60


class Outbox:
    """A row's order is when it is next due. It is removed only after the hook has returned."""

    def __init__(self, store: Store, tasks: Tasks, on_result: OnResult) -> None:
        self._store, self._tasks, self._on_result = store, tasks, on_result
        self._telling: set[str] = set()

    async def add(self, profile: Profile, finished: FinishedRound) -> None:
        result = _result_of(profile, finished)
        await self._send(result.key, msgspec.json.encode(result).decode())

    async def retry(self) -> None:
        for row in await self._store.scan(TABLE):
            if int(row.order) <= self._store.now():
                await self._send(row.key, row.value)

    async def _send(self, key: str, result: str) -> None:
        await self._store.put(TABLE, key, result, order=sortable(self._store.now() + RETRY_MS))
        if key not in self._telling:
            self._telling.add(key)
            self._tasks.spawn(self._tell(key, result)).add_done_callback(lambda _: self._telling.discard(key))

    async def _tell(self, key: str, result: str) -> None:
        try:
            async with asyncio.timeout(HOOK_SECONDS):
                await self._on_result(msgspec.json.decode(result, type=RoundResult))
        except Exception:
            log.exception("The on_result hook failed, and will be called again")
        else:
            await self._store.remove(TABLE, key)


def _result_of(profile: Profile, finished: FinishedRound) -> RoundResult:
    seats = [
        SeatResult(
            seat=placing.seat,
            name=placing.name,
            user=finished.seats[placing.seat].user,
            place=placing.place,
            status=placing.status,
            result=placing.result,
            elapsed_ms=placing.elapsed_ms,
            points=placing.points,
        )
        for placing in finished.placings
    ]
    return RoundResult(
        key=round_key(profile.id, finished.number),
        room=profile.id,
        round=finished.number,
        game=profile.game,
        mode=profile.mode,
        finished_at=finished.finished_at,
        seats=seats,
    )
