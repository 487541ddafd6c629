"""What every process does now and then, whoever is connected."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import partial

from kibitz_server.context import Context
from kibitz_server.records import listings
from kibitz_server.services.puzzles import expire_puzzles
from kibitz_server.services.registry import Registry
from kibitz_server.stores.errors import RoomGone, StoreError

log = logging.getLogger("kibitz")

ROOMS_AT_ONCE = 16
LAG_SECONDS = 0.25


def start_chores(registry: Registry) -> None:
    context = registry.context
    context.tasks.spawn(_every(1, partial(_sweep, registry)))
    context.tasks.spawn(_every(60, partial(_tidy, context)))
    context.tasks.spawn(_every(0, partial(_measure_loop, context)))
    if context.outbox is not None:
        context.tasks.spawn(_every(1, context.outbox.retry))


async def _every(seconds: float, chore: Callable[[], Awaitable[None]]) -> None:
    while True:
        try:
            await chore()
        except StoreError:
            pass  # The store logs its own outages.
        except Exception:
            log.exception("A chore failed")
        await asyncio.sleep(seconds)


async def _sweep(registry: Registry) -> None:
    """Settles rooms whose due mark has passed: a deadline, an expiry, or the work of a process that died."""
    while rooms := await registry.context.store.backend.claim_due(256):
        for first in range(0, len(rooms), ROOMS_AT_ONCE):
            some = rooms[first : first + ROOMS_AT_ONCE]
            await asyncio.wait([registry.context.tasks.spawn(_settle(registry, room)) for room in some])


async def _settle(registry: Registry, room_id: str) -> None:
    try:
        live = await registry.load(room_id)
        await live.journal.catch_up.run()
    except RoomGone:
        await listings.erase_room(registry.context.store, room_id)
        return
    if live.room.profile.public:
        await live.presence.visit.run()
    await live.settling.run()


async def _tidy(context: Context) -> None:
    context.limits.forget_idle()
    await expire_puzzles(context)


async def _measure_loop(context: Context) -> None:
    context.metrics.flush()
    context.metrics.tasks.set(len(context.tasks))
    began = context.clock.monotonic()
    await asyncio.sleep(LAG_SECONDS)
    context.metrics.loop_lag_seconds.observe(max(0.0, context.clock.monotonic() - began - LAG_SECONDS))
