"""What hears of a replica: its feed, its presence, its settler, its waker, and so on."""

from typing import NamedTuple

from kibitz_protocol import Close
from kibitz_server.rooms.change import Answer, Change


class Roll(NamedTuple):
    """Who is connected to a room, on all processes."""

    seats: set[str]
    holders: set[str]
    """Only in a game with `away_seconds`: each connection that is there, or that a server has cut and expects back."""


class Follower:
    """Give one to `Replica.follow`, and override what it needs. The replica lets go of it when it closes."""

    __slots__ = ()

    @classmethod
    def hears(cls, event: str) -> bool:
        return getattr(cls, event) is not getattr(Follower, event)

    def on_change(self, change: Change) -> None:
        """An entry changed what viewers see. The room may be halfway through that entry, so only take note."""

    def on_seats_changed(self) -> None:
        """Follows each `on_change` that may have added a seat or changed one, which a plain move never does."""

    def on_applied(self, answer: Answer | None) -> None:
        """The room is between entries again."""

    def on_leap(self) -> None:
        """The room took over another's state, so the last changes did not show it as each one left it."""

    def on_reloaded(self) -> None:
        """The room was read afresh, and may even have gone back. This comes between a whole change and `on_applied`."""

    def on_appended(self) -> None:
        """An entry that this process sent is stored, and the room has it."""

    def on_presence_hint(self) -> None:
        """Another process's viewers may have changed."""

    def on_signal(self, signal: str) -> None:
        """Another process has sent this. It is empty where some may have been missed."""

    def on_roll(self, roll: Roll) -> None:
        """This process has just asked the store who is connected."""

    def on_closed(self, code: Close, reason: str) -> None:
        """Nothing more will be heard. Stop every timer."""

    def is_busy(self) -> bool:
        """While any follower is, the replica stays open."""
        return False
