"""What a database must do to be a store."""

from collections.abc import Hashable
from typing import Any, NamedTuple, Protocol

FORMAT = 1
"""The layout of a whole store. Raise it only where no earlier server may use any part of the store."""
ROOM_FORMAT = 2
"""The latest format of a room that this version can follow. A room has the format that its entries have needed."""

DUE_GRACE_MS = 5_000
"""How long the process that appended has to settle a room, before any other may."""
DUE_LEASE_MS = 15_000
"""How long a process that claimed an overdue room has to settle it."""

Op = tuple[Any, ...]
"""`(name, room or table, *arguments)`. Each is a method of `Store`, whose docstring is its contract."""

GONE, NEWER, OVERTAKEN = "!gone", "!newer", "!overtaken"
"""The results of an op on a room that does not exist, that has a later format, or whose head has moved."""
DAMAGED = "!damaged"
"""The result of an op that needs a part of the store which cannot be read."""


class Position(NamedTuple):
    """A place in a journal. A store that loses its tail reuses numbers, so the entry's random id counts too."""

    seq: int
    id: str


class Entry(NamedTuple):
    seq: int
    id: str
    previous_id: str
    at: int
    command: str


class Names(NamedTuple):
    rooms: set[str]
    tables: set[str]


class Listener(Protocol):
    """Hears what other processes did in a room. These are hints: any may be lost."""

    def on_entry(self, entry: Entry) -> None: ...

    def on_presence(self) -> None: ...

    def on_signal(self, signal: str) -> None: ...

    def on_listening(self) -> None:
        """Hints flow from now on, and some may have been missed before."""


class Backend(Protocol):
    description: str
    """Names the store, with no password."""

    async def start(self) -> None:
        """Does what needs no other machine, so that a server can start while its store is away."""

    async def close(self) -> None: ...

    async def warnings(self) -> list[str]:
        """Settings of the database under which acknowledged moves can be lost."""

    def lane(self, name: str) -> Hashable:
        """Groups rooms and tables by name. Ops on those of one lane can share a round trip."""

    async def run(self, ops: list[Op], now: int, *, even_if_full: bool) -> list[Any]:
        """Runs ops of one lane in order, each atomically. Only the op `clock` reads the database's own clock."""

    async def claim_due(self, limit: int, now: int) -> list[str]:
        """Returns rooms whose due mark has passed, and moves those marks on by the lease."""

    async def names(self) -> Names:
        """Every room and table that exists throughout the call, and perhaps some that came or went."""

    def listen(self, room: str, listener: Listener) -> None: ...

    def stop_listening(self, room: str) -> None: ...
