"""The operator's routes, as methods."""

from typing import Any

from kibitz_client.address import segment
from kibitz_client.http import Http, given
from kibitz_protocol.requests import TOKEN_HEADER
from kibitz_protocol.views import Json


class Console:
    """Made by `Client.console`. A server with no admin token refuses every call as `not_found`."""

    def __init__(self, http: Http, token: str) -> None:
        if not (token.isascii() and token.isprintable()):  # The HTTP library's own error would quote the secret.
            raise ValueError("That is not an admin token.")
        self._http, self._headers = http, {TOKEN_HEADER: token.strip()}

    async def overview(self, search: str | None = None) -> Json:
        """`{processes, rooms, halted, bans}`. `search` is part of a room's id, its game or a name in it."""
        return await self._ask("GET", query=given(search=search))

    async def versions(self) -> list[Json]:
        """What still needs each version of each game. The server reads every stored room for it."""
        return list((await self._ask("GET", "versions"))["versions"])

    async def room(self, room: str) -> Json:
        """`{id, game, mode, seats, lines}`."""
        return await self._ask("GET", "rooms", room)

    async def remove_room(self, room: str) -> None:
        await self._ask("DELETE", "rooms", room)

    async def remove_row(self, room: str, round: int) -> None:
        """Takes one round off the leaderboards."""
        await self._ask("DELETE", "rooms", room, "rounds", str(round))

    async def remove_line(self, room: str, line: str) -> None:
        await self._ask("DELETE", "rooms", room, "lines", line)

    async def remove_rating(self, game: str, player: str) -> None:
        """Takes a player off a ladder, until their next rated round."""
        await self._ask("DELETE", "ratings", game, player)

    async def ban(self, player: str, on: bool = True) -> None:
        await self._ask("POST" if on else "DELETE", "bans", player)

    async def send_notice(self, text: str) -> None:
        await self._ask("POST", "notices", body={"text": text})

    async def _ask(self, method: str, *parts: str, **details: Any) -> Json:
        path = "/".join(["/api/admin", *map(segment, parts)])
        return await self._http.ask(method, path, headers=self._headers, **details)
