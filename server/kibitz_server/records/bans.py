"""The players whom the operator has banned. Each process keeps a copy, so a check costs no round trip."""

from msgspec import Struct

from kibitz_engines import Refusal
from kibitz_server.access import tokens
from kibitz_server.records.listings import TOP, sortable
from kibitz_server.runtime.ids import Ids
from kibitz_server.stores.store import Store
from kibitz_server.stores.tables import Table

CHANGES = "ban-changes"
"""Its one row has the id of the last change, so that the bans are read again only after one."""


class Ban(Struct):
    name: str
    at: int
    user_hash: str = ""
    """A site's user stays banned under any later player."""


class Bans:
    def __init__(self, store: Store, ids: Ids) -> None:
        self._store, self._ids = store, ids
        self._last_change: str | None = ""
        self._table = Table(store, "bans", Ban, lambda ban: sortable(TOP - ban.at))
        self.by_player: dict[str, Ban] = {}
        self._users: set[str] = set()

    def check(self, player: str | None, user: str | None) -> None:
        if player in self.by_player or (user is not None and self._users and tokens.user_hash(user) in self._users):
            raise Refusal("not_allowed", "The operator of this server has banned you.")

    async def put(self, player: str, ban: Ban | None) -> None:
        await self._table.update(player, lambda _: ban)
        await self._store.put(CHANGES, "last", self._ids.short_id(), even_if_full=True)
        await self.refresh()

    async def refresh(self) -> None:
        if (change := await self._store.get(CHANGES, "last")) == self._last_change:
            return
        self.by_player = {player: ban for player, _, ban in await self._table.all()}
        self._users = {ban.user_hash for ban in self.by_player.values() if ban.user_hash}
        self._last_change = change
