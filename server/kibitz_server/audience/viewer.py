"""What a feed needs of a socket."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Protocol

from kibitz_protocol import Close

BEHIND = -1
"""A cursor before all news, which needs a snapshot."""
SPECTATORS, ANALYSTS, SEATED = range(3)
"""The groups of viewers. An analyst is a spectator who has asked for analysis."""
WHY_EVICTED = {
    Close.SEAT_TAKEN: "This seat was opened elsewhere.",
    Close.FORBIDDEN: "This seat was given up, or closed by the host.",
}


class Updater(Protocol):
    def update(self, viewer: "Viewer", answer: bytes = b"") -> int: ...


class Viewer(ABC):
    """A player or a spectator."""

    __slots__ = ("address", "cursor", "feed", "group", "ready", "seat", "sender", "write")

    feed: "Updater"
    """The one that it has joined."""

    def __init__(self, write: Callable[[bytes], None]) -> None:
        self.write = write
        """Takes whole frames, and never waits."""
        self.seat: str | None = None
        self.sender = ""
        """The id with which a player's connection took the seat."""
        self.address: str | None = None
        """It pays for what the server does on this viewer's account."""
        self.group = SPECTATORS
        """Spectators of one group are sent the same bytes."""
        self.ready = True
        """False while its buffer is full, and once it has closed."""
        self.cursor = BEHIND
        """How far it has got in its feed's news."""

    @abstractmethod
    def write_snapshot(self, head: bytes, body: bytes) -> None:
        """Writes one frame, whose body other viewers share."""

    @abstractmethod
    def close(self, code: Close, reason: str) -> None:
        """Leaves its room before this returns."""
