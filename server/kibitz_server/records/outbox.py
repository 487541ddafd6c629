"""Finished rounds that the host site has yet to hear of."""

import asyncio
import logging
from contextlib import suppress

import msgspec

from kibitz_server.hooks import OnResult, RoundResult, SeatResult
from kibitz_server.records.listings import round_key, sortable
from kibitz_server.rooms.commands import Profile
from kibitz_server.rooms.recording import FinishedRound
from kibitz_server.runtime.ids import Ids
from kibitz_server.runtime.tasks import Tasks
from kibitz_server.stores.errors import StoreError
from kibitz_server.stores.store import Row, Store

log = logging.getLogger("kibitz")

TABLE = "outbox"
CLAIM_MS = 5_000
RENEWALS_PER_CLAIM = 5
HOOK_SECONDS = 60


class Outbox:
    """A process claims a row before it calls the hook, and renews the claim until the hook has ended.

    A row's order is when its claim runs out, which happens only if the hook failed or its process is gone.
    """

    def __init__(self, store: Store, tasks: Tasks, ids: Ids, on_result: OnResult) -> None:
        self._store, self._tasks, self._ids, self._on_result = store, tasks, ids, on_result
        self._telling: set[str] = set()

    async def add(self, profile: Profile, finished: FinishedRound) -> None:
        row = self._claimed(_result_of(profile, finished))
        kept = await self._store.put(TABLE, row.key, row.value, order=row.order, keep_old=True, even_if_full=True)
        if kept == row.value:
            self._tasks.spawn(self._tell(row))

    async def retry(self) -> None:
        for row in await self._store.scan(TABLE):
            if int(row.order) <= self._store.now() and row.key not in self._telling:
                claimed = self._claimed(_result_in(row))
                if await self._store.swap(TABLE, row, claimed):
                    self._tasks.spawn(self._tell(claimed))

    def _claimed(self, result: RoundResult) -> Row:
        value = msgspec.json.encode({**msgspec.to_builtins(result), "claim": self._ids.short_id()})
        return Row(result.key, self._end_of_claim(), value.decode())

    def _end_of_claim(self) -> str:
        return sortable(self._store.now() + CLAIM_MS)

    async def _tell(self, row: Row) -> None:
        self._telling.add(row.key)
        renewing = self._tasks.spawn(self._keep_claim(row))
        try:
            async with asyncio.timeout(HOOK_SECONDS):
                await self._on_result(_result_in(row))
        except Exception:
            log.exception("The on_result hook failed, and will be called again")
        else:
            await self._store.remove(TABLE, row.key)
        finally:
            renewing.cancel()
            self._telling.discard(row.key)

    async def _keep_claim(self, row: Row) -> None:
        while True:
            await asyncio.sleep(CLAIM_MS / RENEWALS_PER_CLAIM / 1000)
            with suppress(StoreError):
                await self._store.swap(TABLE, row, row._replace(order=self._end_of_claim()))


def _result_in(row: Row) -> RoundResult:
    return msgspec.json.decode(row.value, type=RoundResult)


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
