"""What a room needs of a socket."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from kibitz_protocol import Close

BEHIND = -1


class Viewer(ABC):
    """A player or a spectator."""

    __slots__ = ("cursor", "key", "ready", "seat", "write")

    def __init__(self, write: Callable[[bytes], None], seat: str | None, key: str) -> None:
        self.write = write
        """Takes whole frames, and never waits."""
        self.seat = seat
        self.key = key
        """The key with which a player took the seat."""
        self.ready = True
        """False while its buffer is full, and once it has closed."""
        self.cursor = BEHIND
        """How far it has got in its audience's news."""

    @abstractmethod
    def write_snapshot(self, head: bytes, body: bytes) -> None:
        """Writes one frame, whose body other viewers share."""

    @abstractmethod
    def close(self, code: Close, reason: str) -> None:
        """Leaves its room before this returns."""
