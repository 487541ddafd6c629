"""Short codes that give another device a key to the same player."""

from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from kibitz_engines import Refusal
from kibitz_server.access import tokens
from kibitz_server.players import accounts
from kibitz_server.players.accounts import MOST_KEYS, Account
from kibitz_server.records.codes import ALPHABET
from kibitz_server.records.listings import sortable
from kibitz_server.runtime.ids import Ids
from kibitz_server.stores.store import READ_LIMIT, Store
from kibitz_server.stores.tables import Table

LENGTH = 8
LASTS_MS = 5 * 60_000


class _Link(Struct):
    player: str
    expires_at: int


async def issue(store: Store, ids: Ids, player: str) -> tuple[str, int]:
    """A code, and when it expires. It takes the place of the player's last one."""
    link = _Link(player, store.now() + LASTS_MS)
    while True:
        code = ids.letters(ALPHABET, LENGTH)
        if await _table(store).update(link_hash := tokens.hashed(code), lambda taken: taken or link) == link:
            await accounts.update(store, player, lambda account: replace(account, link_hash=link_hash))
            return code, link.expires_at


async def redeem(store: Store, ids: Ids, code: str) -> tuple[str, str] | None:
    """The player, and a new key. One write spends the code and adds the key, so the code is good once."""
    link = await _table(store).get(link_hash := tokens.hashed(code))
    if link is None or link.expires_at <= store.now():
        return None
    key_hash = tokens.hashed(key := accounts.new_key(ids, link.player))

    def add_key(account: Account) -> Account:
        if account.link_hash != link_hash:
            return account
        return replace(account, link_hash="", key_hashes=[*account.key_hashes, key_hash][-MOST_KEYS:])

    with suppress(Refusal):  # The player has been deleted.
        if key_hash in (await accounts.update(store, link.player, add_key)).key_hashes:
            return link.player, key
    return None


async def expire(store: Store) -> None:
    table = _table(store)
    while expired := [link for link in await table.first(READ_LIMIT) if link.value.expires_at <= store.now()]:
        for link in expired:
            await table.replace(link, None)


def _table(store: Store) -> Table[_Link]:
    return Table(store, "player-links", _Link, lambda link: sortable(link.expires_at))
