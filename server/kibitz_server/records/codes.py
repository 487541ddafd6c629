"""Short codes that lead to a room."""

import re
import unicodedata

from kibitz_engines import Refusal
from kibitz_server.records import listings
from kibitz_server.runtime.ids import Ids
from kibitz_server.stores.store import Store

TABLE = "codes"
LENGTH = 6
# No two of these look or sound alike, and with no vowel they spell nothing.
ALPHABET = "CFHJKLMQRSWXY234679"


async def unused(store: Store, ids: Ids) -> str:
    while True:
        if await room_of(store, code := ids.letters(ALPHABET, LENGTH)) is None:
            return code


async def reserve(store: Store, code: str, room: str) -> None:
    await listings.note(store, room, TABLE, code)
    if await store.put(TABLE, code, room, keep_old=True) != room:
        await listings.forget(store, room, TABLE, code)
        raise Refusal("unavailable", "Another room took the same join code at the same moment. Try again.")


def cleaned(typed: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", typed)).upper()


async def room_of(store: Store, code: str) -> str | None:
    return await store.get(TABLE, code)
