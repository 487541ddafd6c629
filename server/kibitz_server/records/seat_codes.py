"""Short codes that give a player their seat back.

A seat's new token is a hash of its code and a random salt. The store keeps the salt, but no code and no token.
"""

from hashlib import sha256

import msgspec
from msgspec import Struct

from kibitz_server.access import tokens
from kibitz_server.records import listings
from kibitz_server.records.codes import ALPHABET
from kibitz_server.runtime.ids import Ids
from kibitz_server.stores.store import Store

TABLE = "seat-codes"
LENGTH = 8
"""Longer than a room's code, which tells the two apart."""
LASTS_MS = 15 * 60_000
SWEPT_AT_ONCE = 20


class _Row(Struct):
    room: str
    salt: str
    expires_at: int


async def issue(store: Store, ids: Ids, room: str) -> tuple[str, str]:
    """A code, and the token that it leads to."""
    await _sweep(store)
    code, row = ids.letters(ALPHABET, LENGTH), _Row(room, ids.token(), store.now() + LASTS_MS)
    key = tokens.hashed(code)
    await listings.note(store, room, TABLE, key)
    await store.put(TABLE, key, msgspec.json.encode(row).decode(), order=listings.sortable(row.expires_at))
    return code, _token(row, code)


async def redeem(store: Store, code: str) -> tuple[str, str] | None:
    """The room and the token, until the code expires."""
    if (stored := await store.get(TABLE, tokens.hashed(code))) is None:
        return None
    row = msgspec.json.decode(stored, type=_Row)
    return (row.room, _token(row, code)) if store.now() < row.expires_at else None


async def _sweep(store: Store) -> None:
    """Each new code clears some that have expired, so the table holds little more than the codes in use."""
    for key, _, value in await store.scan(TABLE, limit=SWEPT_AT_ONCE):
        if (row := msgspec.json.decode(value, type=_Row)).expires_at <= store.now():
            await store.remove(TABLE, key)
            await listings.forget(store, row.room, TABLE, key)


def _token(row: _Row, code: str) -> str:
    return sha256(f"{row.salt}{code}".encode()).hexdigest()[:40]
