"""Who a player is: a public id, a name, and the hash of each device's key."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from kibitz_engines import Refusal
from kibitz_server.access import tokens
from kibitz_server.players import attempts
from kibitz_server.records.listings import sortable
from kibitz_server.runtime.ids import Ids, is_id
from kibitz_server.settings import DAY_MS
from kibitz_server.stores.errors import StoreFull
from kibitz_server.stores.store import Store
from kibitz_server.stores.tables import Table

SHARDS = "0123456789abcdef"
"""An account's table goes by the first digit of its id, which spreads players over a cluster."""
MOST_KEYS = 32
FORGOTTEN, LIVING = "0", "1"
"""An account's sort key begins with one of these, so one scan finds the forgotten, and another the longest idle."""


class Account(Struct, omit_defaults=True):
    seen_at: int
    """To within a day."""
    name: str = ""
    key_hashes: list[str] = []
    user_hash: str = ""
    link_hash: str = ""
    """Of the one link code that is still good."""
    ticket: str = ""
    forgotten: bool = False
    """It stays only until its name is out of its rooms. `seen_at` is then when someone last worked on that."""
    heir: str = ""
    """For a site's user who is forgotten: the id of their next player."""


class Identity(NamedTuple):
    """A player who has shown that they are that player."""

    id: str
    account: Account
    key_hash: str = ""
    user: str | None = None
    """The host site's own id."""

    @property
    def name(self) -> str:
        return shown_name(self.id, self.account)


def shown_name(player: str, account: Account) -> str:
    return account.name or f"Player {player[:4].upper()}"


def unknown_player() -> Refusal:
    return Refusal("unknown_player", "That is not the key of any player. It may have been signed out.")


def new_key(ids: Ids, player: str) -> str:
    """It begins with the player's id, so that one read finds the account."""
    return f"{player}.{ids.token()}"


def shard(store: Store, digit: str) -> Table[Account]:
    return Table(store, f"players:{digit}", Account, _order)


async def find(store: Store, player: str) -> Account | None:
    account = await shard(store, player[0]).get(player) if is_id(player) else None
    return None if account is None or account.forgotten else account


async def create(store: Store, player: str, account: Account) -> Account:
    """Leaves an account that exists as it is."""
    return await shard(store, player[0]).update(player, lambda old: old or account) or account


async def update(store: Store, player: str, change: Callable[[Account], Account]) -> Account:
    def change_if_living(account: Account | None) -> Account:
        if account is None or account.forgotten:
            raise unknown_player()
        return change(account)

    changed = await shard(store, player[0]).update(player, change_if_living)
    assert changed is not None
    return changed


async def with_key(store: Store, key: str) -> Identity:
    player, key_hash = key.partition(".")[0], tokens.hashed(key)
    if (account := await find(store, player)) is None or key_hash not in account.key_hashes:
        raise unknown_player()
    return Identity(player, await _seen(store, player, account, account.name), key_hash)


async def of_user(store: Store, ids: Ids, user: str, name: str) -> Identity:
    """Makes the player if need be. Its id is random, as a site's own is often an email address."""
    user_hash = tokens.user_hash(user)
    while True:
        player = await _users(store, user_hash).update(user_hash, lambda known: known or ids.id())
        assert player is not None
        account = await create(store, player, Account(store.now(), name, user_hash=user_hash))
        if not account.forgotten:
            return Identity(player, await _seen(store, player, account, name), user=user)
        await unlink_user(store, player, account)


async def unlink_user(store: Store, player: str, account: Account) -> None:
    """A site's user must not get their attempts back by asking to be forgotten, so an heir keeps which are spent."""
    if not (user_hash := account.user_hash) or await _users(store, user_hash).get(user_hash) != player:
        return
    heir = account.heir if account.heir and await attempts.hand_on(store, player, account.heir) else None
    if heir is not None:
        await create(store, heir, Account(store.now(), user_hash=user_hash))
    await _users(store, user_hash).update(user_hash, lambda known: heir if known == player else known)


async def _seen(store: Store, player: str, account: Account, name: str) -> Account:
    if store.now() - account.seen_at < DAY_MS and name == account.name:
        return account
    renamed = {} if name == account.name else {"name": name}
    with suppress(StoreFull):  # A full store must not lock players out, as deleting their rooms is what frees it.
        account = await update(store, player, lambda latest: replace(latest, seen_at=store.now(), **renamed))
    return account


def _users(store: Store, user_hash: str) -> Table[str]:
    return Table(store, f"users:{user_hash[0]}", str, lambda _: "")


def _order(account: Account) -> str:
    return (FORGOTTEN if account.forgotten else LIVING) + sortable(account.seen_at)
