"""What a player does outside any room, and what others may read of them."""

from msgspec.structs import replace

from kibitz_engines import Refusal
from kibitz_protocol.requests import NewPlayer, PlayerChanges
from kibitz_protocol.views import Json
from kibitz_server.access import tokens
from kibitz_server.access.allowance import ROW_BYTES
from kibitz_server.access.names import clean_name, tidy_name
from kibitz_server.context import Context
from kibitz_server.hooks import User
from kibitz_server.players import accounts, attempts, links, ratings, room_lists
from kibitz_server.players.accounts import Account, Identity
from kibitz_server.records import codes
from kibitz_server.records.days import day_at

DAY_BYTES = 60
"""What one day of a player's daily record takes in the store."""


class Players:
    def __init__(self, context: Context) -> None:
        self._store, self._settings, self._games = context.store, context.settings, context.games
        self._ids, self._limits = context.ids, context.limits
        self._bans = context.bans

    async def identify(self, user: User | None, key: str | None) -> Identity | None:
        """Where the host site names a user, that is who it is, whatever key a browser has kept."""
        if user is not None:
            return await self.of_user(user)
        return None if key is None else await accounts.with_key(self._store, key.strip())

    async def of_user(self, user: User) -> Identity:
        name = tidy_name(user.name, self._settings.max_name_length)
        return await accounts.of_user(self._store, self._ids, str(user.id), name)

    async def create(self, asked: NewPlayer, address: str) -> Json:
        name = clean_name(asked.name, self._settings.max_name_length)
        self._charge(address, ROW_BYTES)
        if asked.link is not None:
            return await self._redeem(codes.cleaned(asked.link), address)
        key = accounts.new_key(self._ids, player := self._ids.id())
        await accounts.create(self._store, player, Account(self._store.now(), name, [tokens.hashed(key)]))
        return {"player": player, "key": key}

    async def describe(self, player: Identity) -> Json:
        store = self._store
        return {
            "player": player.id,
            "name": player.name,
            "named": bool(player.account.name),
            "ratings": await ratings.all_of(store, player.id),
            "dailies": await attempts.dailies(store, player.id, day_at(store.now(), self._settings.time_zone)),
            **({"link_unused": True} if player.account.link_hash else {}),
        }

    async def change(self, player: Identity, asked: PlayerChanges, address: str) -> Identity:
        name, dailies = clean_name(asked.name, self._settings.max_name_length), asked.dailies or {}
        if asked.name is not None and player.user is not None:
            raise Refusal("not_allowed", "The site names its users.")
        today = day_at(self._store.now(), self._settings.time_zone)
        for game, days in dailies.items():
            if not self._games.named(game).has_daily:
                raise Refusal("bad_message", f"`dailies` names {game}, which has no daily puzzle.")
            if len(days) > attempts.DAYS_KEPT:
                raise Refusal("too_large", f"`dailies` may have {attempts.DAYS_KEPT} days of a game.")
        self._charge(address, DAY_BYTES * sum(map(len, dailies.values())))
        for game, days in dailies.items():
            await attempts.take_in(
                self._store, player.id, game, {day: each for day, each in days.items() if day <= today}
            )
        if asked.name is None:
            return player
        return player._replace(
            account=await accounts.update(self._store, player.id, lambda old: replace(old, name=name))
        )

    async def rooms_of(self, player: Identity, cursor: str) -> Json:
        page = await room_lists.page(self._store, player.id, cursor)
        return {**page, "rooms": [room for room in page["rooms"] if self._games.get(room["game"])]}

    async def attempt_at(self, player: Identity, challenge: str) -> Json | None:
        return await attempts.at_challenge(self._store, player.id, challenge)

    async def link(self, player: Identity, address: str) -> Json:
        if player.user is not None:
            raise Refusal("not_allowed", "Log in to the site on the other device.")
        self._charge(address, ROW_BYTES)
        code, expires_at = await links.issue(self._store, self._ids, player.id)
        return {"code": code, "expires_at": expires_at}

    async def sign_out_others(self, player: Identity) -> None:
        def keep_own(account: Account) -> Account:
            if player.key_hash not in account.key_hashes:
                raise accounts.unknown_player()  # Another device has just signed this one out.
            return replace(account, key_hashes=[player.key_hash], link_hash="")

        if player.user is None:
            await accounts.update(self._store, player.id, keep_own)

    async def profile(self, player: str) -> Json:
        store = self._store
        if (account := await accounts.find(store, player)) is None:
            raise Refusal("not_found", "There is no such player.")
        return {
            "player": player,
            "name": accounts.shown_name(player, account),
            "ratings": await ratings.all_of(store, player),
            "rounds": await ratings.latest_rounds(store, player),
        }

    async def ladder(self, game: str) -> list[Json]:
        return [row for row in await ratings.ladder(self._store, game) if row["player"] not in self._bans.by_player]

    async def _redeem(self, code: str, address: str) -> Json:
        if allowance := self._limits.of(address):
            allowance.try_secret()
        if (found := await links.redeem(self._store, self._ids, code)) is None:
            raise Refusal("unknown_code", "That code is wrong, has been used, or is over five minutes old.")
        if allowance:
            allowance.secret_was_good()
        return {"player": found[0], "key": found[1]}

    def _charge(self, address: str, size: int) -> None:
        if allowance := self._limits.of(address):
            allowance.storage.spend(size)
