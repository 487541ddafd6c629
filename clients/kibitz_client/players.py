"""The routes of players and ratings, as methods."""

import re
from typing import Any

from kibitz_client.address import segment
from kibitz_client.errors import Refused
from kibitz_client.http import Http, given
from kibitz_protocol.requests import PLAYER_HEADER
from kibitz_protocol.views import Json

# What a server says of a route that it lacks. A missing player has a message of its own.
_NO_SUCH_ROUTE = ("Not Found.", "Method Not Allowed.")


async def ask(http: Http, method: str, path: str, **details: Any) -> Json:
    """Makes a request that Kibitz 0.1 does not know, and says so if that is why it fails."""
    try:
        return await http.ask(method, path, **details)
    except Refused as refusal:
        if refusal.message in _NO_SUCH_ROUTE:
            raise Refused("too_old", "This server is too old to have players, matches and ratings.") from None
        raise


class PlayerCalls:
    _http: Http

    @property
    def player_key(self) -> str | None:
        """Goes with every request. Keep it secret, and pass it to a later `Client` to be the same player."""
        return self._http.headers.get(PLAYER_HEADER)

    @player_key.setter
    def player_key(self, key: str | None) -> None:
        if key is None:
            self._http.headers.pop(PLAYER_HEADER, None)
        elif re.fullmatch(r"[!-~]+", key.strip()):
            self._http.headers[PLAYER_HEADER] = key.strip()
        else:  # The HTTP library would refuse it too, but would quote the secret in its error.
            raise ValueError("That is not a player's key.")

    async def new_player(self, name: str | None = None, *, link: str | None = None) -> str:
        """Becomes a new player or, with the code of a `link`, the one who made it. Returns the player's public id."""
        made = await ask(self._http, "POST", "/api/players", body=given(name=name, link=link))
        self.player_key = made.get("key")  # A site with logins gives none.
        return str(made["player"])

    async def me(self) -> Json:
        """`{player, name, named, ratings, dailies}`."""
        return await ask(self._http, "GET", "/api/me")

    async def rename_me(self, name: str) -> Json:
        """Returns the same as `me`. Seats that exist keep their names."""
        return await ask(self._http, "PATCH", "/api/me", body={"name": name})

    async def my_rooms(self, *, cursor: str | None = None) -> Json:
        """One page of `{rooms, cursor}`, unfinished first. `join(room)` gives the seat back."""
        return await ask(self._http, "GET", "/api/me/rooms", query=given(cursor=cursor))

    async def link_device(self) -> Json:
        """`{code, expires_at}`. Another client passes the code to `new_player` as `link`."""
        return await ask(self._http, "POST", "/api/me/links")

    async def sign_out_others(self) -> None:
        """Every other key of this player stops working."""
        await ask(self._http, "DELETE", "/api/me/keys")

    async def forget_me(self) -> None:
        """Deletes what the server keeps about this player. The client then has no player."""
        await ask(self._http, "DELETE", "/api/me")
        self.player_key = None

    async def player(self, player: str) -> Json:
        """Anyone's `{player, name, ratings, rounds}`, by their public id."""
        if not player:
            raise ValueError("A player's id cannot be empty.")
        return await ask(self._http, "GET", f"/api/players/{segment(player)}")

    async def ladder(self, game: str) -> list[Json]:
        """The best players, as `{player, name, rating, rounds}`."""
        return list((await ask(self._http, "GET", f"/api/ratings/{segment(game)}"))["rows"])

    async def waiting(self) -> dict[str, int]:
        """How many are waiting for a match of each game, on its usual terms."""
        return dict((await ask(self._http, "GET", "/api/waiting"))["waiting"])
