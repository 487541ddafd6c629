"""What a feed sends besides the room itself: chat, reactions, tallies and analysis."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from kibitz_server.audience.viewer import ANALYSTS, Viewer

SECONDS_PER_VIEWER, LEAST_SECONDS, MOST_SECONDS = 0.0001, 0.25, 1.0


class Aside(NamedTuple):
    """Frames that go out in the same write as any diff."""

    public: bytes = b""
    for_analysts: bytes = b""
    """Besides the public ones."""
    for_seats: Mapping[str, bytes] | None = None
    """In place of the public ones."""

    def frames(self, seat: str | None, group: int) -> bytes:
        if seat is not None and self.for_seats is not None:
            return self.for_seats.get(seat, b"")
        return self.public + self.for_analysts if group == ANALYSTS else self.public


Greeter = Callable[[Viewer, bool], bytes]
"""Gives the frames that follow a viewer's snapshot. It is told whether that viewer has missed earlier asides."""


def seconds_between_asides(viewers: int) -> float:
    """A write to a viewer takes about 8 µs, so each kind of aside gets under a tenth of a process."""
    return min(max(LEAST_SECONDS, viewers * SECONDS_PER_VIEWER), MOST_SECONDS)
