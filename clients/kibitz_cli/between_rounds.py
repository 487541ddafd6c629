"""What `kibitz bot` does while no round is in play. Its seat can become the host's, or stop being so, at any time."""

import asyncio
from contextlib import suppress

from kibitz_cli.readiness import can_start
from kibitz_client import Refused, Room
from kibitz_protocol.views import Json

BETWEEN_ROUNDS_S = 5
TIME_TO_JOIN_S = 10
RETRY_S = 1
# A countdown goes back to waiting if a player leaves during it.
NOT_STARTED = ("waiting", "countdown")
# The room changed while the bot waited, or is not ready, as when a role is unfilled.
PASSING = ("illegal_move", "not_allowed", "stale_round", "rate_limited", "unavailable")


async def until_started(room: Room, game: Json, speed: float) -> None:
    """As the host it starts the round once it has company, or a little later where more may come."""
    view = room.view
    while view.room["phase"] in NOT_STARTED:
        await _stop_sitting_out(room)
        await room.until(lambda: view.room["phase"] not in NOT_STARTED or can_start(view, room.seat, game))
        if view.room["phase"] == "waiting" and (view.room["mode"] == "race" or view.room.get("hosted")):
            await asyncio.sleep(TIME_TO_JOIN_S / speed)
        if can_start(view, room.seat, game):
            await _try(room, "room.start")


async def until_next_round(room: Room, number: int, speed: float) -> None:
    """As the host it pauses, and then begins the round after `number` unless a rematch has come first."""
    view = room.view

    def is_up_to_it() -> bool:
        return bool(
            view.room["round"] == number and view.room["phase"] == "finished" and room.seat == view.room["host"]
        )

    while view.room["round"] == number:
        await room.until(lambda: view.room["round"] != number or is_up_to_it())
        if is_up_to_it():
            await asyncio.sleep(BETWEEN_ROUNDS_S / speed)
        if is_up_to_it():
            await _try(room, "room.restart")


async def _stop_sitting_out(room: Room) -> None:
    """A former host sits out until it asks to play."""
    shown = room.view.room
    if room.seat != shown["host"] and not shown["seats"].get(room.seat, {}).get("plays", True):
        with suppress(Refused):
            await room.take_part()


async def _try(room: Room, kind: str) -> None:
    try:
        await room.move({"kind": kind})
    except Refused as refusal:
        if refusal.code not in PASSING:
            raise
        await asyncio.sleep(RETRY_S)
