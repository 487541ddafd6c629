"""Tells viewers the time while a game's clock runs."""

from kibitz_server.audience.frames import frame
from kibitz_server.rooms.room import Room

EARLY_MS = 50
"""A timer can fire a little before the store's clock gets there, which must not give a second tick."""


def seconds_to_tick(room: Room, now: int, *, just_ticked: bool) -> float:
    """Each tick falls on a whole step of its own game's clock, which spreads rooms over the second."""
    step, early_ms = room.profile.tick_ms, EARLY_MS if just_ticked else 0
    return (early_ms + step - (room.clock.read(now) + early_ms) % step) / 1000


def tick(room: Room, now: int) -> bytes:
    message = {"type": "tick", "now": now, "elapsed_ms": room.clock.read(now)}
    if (ends_at := room.round.ends_at()) is not None:
        message["remaining_ms"] = max(0, ends_at - now)
    return frame(message)
