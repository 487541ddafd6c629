"""Tells viewers the time while a game's clock runs."""

from kibitz_server.audience.frames import frame
from kibitz_server.rooms.room import Room

EARLY_MS = 50
"""A timer can fire a little before the store's clock gets there, which must not give a second tick."""


def seconds_to_tick(room: Room, elapsed_ms: int, least_ms: int = 0) -> float:
    """Each tick falls on a whole step of its own game's clock, which spreads rooms over the second."""
    step = room.profile.tick_ms
    return (least_ms + step - (elapsed_ms + least_ms) % step) / 1000


def tick(room: Room, now: int, elapsed_ms: int) -> bytes:
    message = {"type": "tick", "now": now, "elapsed_ms": elapsed_ms}
    if (ends_at := room.round.ends_at()) is not None:
        message["remaining_ms"] = max(0, ends_at - now)
    return frame(message)
