"""What hears of a replica: its feed, its presence, its settler and its waker."""

from kibitz_protocol import Close
from kibitz_server.rooms.change import Answer, Change


class Follower:
    """Give one to `Replica.follow`, and override what it needs. The replica lets go of it when it closes."""

    __slots__ = ()

    @classmethod
    def hears(cls, event: str) -> bool:
        return getattr(cls, event) is not getattr(Follower, event)

    def on_change(self, change: Change) -> None:
        """An entry changed what viewers see. The room may be halfway through that entry, so only take note."""

    def on_applied(self, answer: Answer | None) -> None:
        """The room is between entries again."""

    def on_reloaded(self) -> None:
        """The room was read afresh, and may even have gone back. This comes between a whole change and `on_applied`."""

    def on_appended(self) -> None:
        """An entry that this process sent is stored, and the room has it."""

    def on_presence_hint(self) -> None:
        """Another process's viewers may have changed."""

    def on_closed(self, code: Close, reason: str) -> None:
        """Nothing more will be heard. Stop every timer."""

    def is_busy(self) -> bool:
        """While any follower is, the replica stays open."""
        return False
