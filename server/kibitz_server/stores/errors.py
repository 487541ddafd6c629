"""How a store says no."""

from kibitz_engines import Refusal
from kibitz_server.runtime.errors import LoggedElsewhere


class StoreError(LoggedElsewhere):
    """The text is for an operator, and holds no password."""

    def as_refusal(self) -> Refusal:
        """What a client is told."""
        return Refusal("unavailable", str(self))


class StoreUnavailable(StoreError):
    """No answer came, so a write may or may not have happened."""

    def as_refusal(self) -> Refusal:
        # The text may say where the store is.
        return Refusal("unavailable", "The store cannot be reached. Try again soon.")


class StoreMisconfigured(StoreUnavailable):
    """Waiting will not help: a wrong password, an old Redis, or the wrong kind of URL."""


class NotReplicated(StoreUnavailable):
    """The primary took the write, and too few replicas did in time. It stays, unless a failover loses it."""

    def as_refusal(self) -> Refusal:
        return Refusal("unavailable", "Too few of the store's replicas answered (wait_for_replicas). Try again soon.")


class StoreFull(StoreError):
    """The write certainly did not happen."""


class FileGone(StoreFull):
    """The store's file was deleted or replaced, so whatever is written to it would be lost."""

    def as_refusal(self) -> Refusal:
        # The text says where the file was.
        return Refusal("unavailable", "The server has lost its store, and cannot keep any more moves.")


class Damaged(StoreError):
    """One room or table cannot be read or written. The rest of the store can."""

    def __init__(self) -> None:
        super().__init__("A part of the store that this needs is damaged.")


class Overtaken(StoreError):
    """An append that had to be the next entry was not stored, because another came first."""


class RoomGone(StoreError):
    def __init__(self) -> None:
        super().__init__("There is no such room.")

    def as_refusal(self) -> Refusal:
        return Refusal("unknown_room", str(self))


class NewerData(StoreError):
    """Written by a later Kibitz, or for rules that this process lacks. This one must leave it alone."""


def as_refusal(error: Refusal | StoreError) -> Refusal:
    return error if isinstance(error, Refusal) else error.as_refusal()
