"""Tickets that wait for a match. Those with the same terms are a pool, which is one table and so one hash slot."""

from hashlib import blake2b
from typing import Any

from msgspec import Struct, json

from kibitz_engines import Mode
from kibitz_server.records.listings import sortable
from kibitz_server.stores.store import Edit, Store
from kibitz_server.stores.tables import Table

LAPSE_MS = 30_000
RENEWAL_SLACK_MS = 500
"""A ticket lasts this much longer, so that a poll which comes at once after another need not write."""
WAITING, MATCHED = "0", "1"
"""A ticket's sort key begins with one of these, so one scan reads all that wait, oldest first."""
POOL_LENGTH = 24


class Terms(Struct, omit_defaults=True):
    game: str
    mode: Mode
    seats: int
    options: dict[str, Any] = {}

    @property
    def pool(self) -> str:
        text = json.encode([self.game, self.mode, self.seats, self.options], order="sorted")
        return blake2b(text, digest_size=POOL_LENGTH // 2).hexdigest()


class Ticket(Struct, omit_defaults=True):
    """Its row's key is its player's id, so a player has at most one ticket in a pool."""

    id: str
    """It begins with its pool's name, so the id alone finds the row."""
    terms: Terms
    player: str
    name: str
    rating: int
    since: int
    lapses_at: int
    user: str | None = None
    bots_at: int | None = None
    room: str = ""
    """Once it is matched."""


class Claim(Struct, omit_defaults=True):
    """A match that has yet to start or be called off. Its row's key begins with `claim:`, and goes on with its room."""

    room: str
    tickets: list[Ticket]
    """In the order of their seats."""
    due: int
    """From when any process should take it further."""
    made: bool = False
    """Its room exists, and its players may be told."""


class Pool:
    def __init__(self, store: Store, name: str) -> None:
        self._store, self._table, self.name = store, f"pool:{name}", name
        self.tickets = Table(store, self._table, Ticket, _order, section="0")
        self.claims = Table(store, self._table, Claim, lambda claim: "0" + sortable(claim.due), section="1")

    async def change(self, edits: list[Edit]) -> bool:
        return await self._store.change(self._table, edits)

    async def is_empty(self) -> bool:
        return not await self._store.scan(self._table, limit=1)


def claim_key(room: str) -> str:
    return f"claim:{room}"


def lapse_time(now: int) -> int:
    return now + LAPSE_MS + RENEWAL_SLACK_MS


def _order(ticket: Ticket) -> str:
    return (MATCHED if ticket.room else WAITING) + sortable(ticket.since)
