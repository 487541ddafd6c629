"""A server's HTTP routes, and the way into its rooms."""

from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any, Self

from kibitz_client.address import DEFAULT_URL, base_url, page_link, segment, socket_url, with_login, without_login
from kibitz_client.connection import Endpoint
from kibitz_client.console import Console
from kibitz_client.errors import KibitzError
from kibitz_client.http import Http, given
from kibitz_client.matching import Search, Stage, walk_out
from kibitz_client.players import PlayerCalls
from kibitz_client.room import Room
from kibitz_protocol import RoomView
from kibitz_protocol.views import Json


@dataclass(frozen=True)
class Seat:
    """A place in a room. Keep it to come back later. Only the host's has `invite` and `code`."""

    room: str
    seat: str
    token: str = field(repr=False)
    invite: str | None = field(default=None, repr=False)
    code: str | None = field(default=None, repr=False)


class Client(PlayerCalls):
    """Talks to one server. `headers` go with every request and socket, and `timeout` is in seconds."""

    def __init__(
        self,
        url: str = DEFAULT_URL,
        *,
        headers: Mapping[str, str] | None = None,
        timeout: float = 10,
        player_key: str | None = None,
    ):
        self.url = base_url(url)
        self._headers = with_login(self.url, headers or {})
        self._timeout = timeout
        self._http = Http(without_login(self.url), self._headers, timeout)
        if player_key is not None:
            self.player_key = player_key

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._http.close()

    async def create(
        self,
        game: str,
        options: Mapping[str, Any] | None = None,
        *,
        mode: str | None = None,
        name: str | None = None,
        public: bool | None = None,
        tick_ms: int | None = None,
        bot: bool | None = None,
        daily: bool | None = None,
        challenge: str | None = None,
        fair: bool | None = None,
        resume: bool | None = None,
        chat: bool | None = None,
        slow_ms: int | None = None,
        delay_ms: int | None = None,
        analysis: bool | None = None,
        vote_ms: int | None = None,
    ) -> Seat:
        """Makes a room, and takes its first seat as the host.

        With `resume`, a player who has begun this daily or challenge gets that seat back instead.
        """
        room = {"game": game, "options": options, "mode": mode, "public": public, "tick_ms": tick_ms, "fair": fair}
        puzzle = {"daily": daily, "challenge": challenge, "resume": resume or None}
        audience = {"chat": chat, "slow_ms": slow_ms, "delay_ms": delay_ms, "analysis": analysis, "vote_ms": vote_ms}
        made = await self._http.post("/api/rooms", **room, **puzzle, **audience, name=name, bot=bot)
        return Seat(made["room"], made["seat"], made["token"], made.get("invite"), made.get("code"))

    async def join(
        self, room: str, invite: str | None = None, *, name: str | None = None, bot: bool | None = None
    ) -> Seat:
        """Takes a new seat. A player who has one in this room gets it back, and needs no invite."""
        taken = await self._http.post(f"{_path(room)}/seats", invite=invite, name=name, bot=bot)
        return Seat(room, taken["seat"], taken["token"])

    async def join_by_code(self, code: str, *, name: str | None = None, bot: bool | None = None) -> Seat:
        """Takes a new seat by a room's code, or an old one by that seat's code."""
        found = await self.look_up_code(code)
        if "token" in found:
            return Seat(found["room"], found["seat"], found["token"])
        return await self.join(found["room"], found["invite"], name=name, bot=bot)

    def play(self, seat: Seat) -> Room:
        """Open the result with `async with`. It takes the seat from any other client that holds it."""
        return self._room(seat.room, seat.token)

    def watch(self, room: str, *, analysis: bool = False) -> Room:
        """Open the result with `async with`. A client that has a player by now can speak and vote there."""
        return self._room(room, None, given(player_key=self.player_key, analysis=analysis or None))

    @asynccontextmanager
    async def match(
        self,
        game: str,
        options: Mapping[str, Any] | None = None,
        *,
        mode: str | None = None,
        seats: int | None = None,
        bots_after_ms: int | None = None,
    ) -> AsyncIterator[Room]:
        """Waits for strangers, for as long as it takes, and gives the open room once it takes moves.

        It makes a player if there is none. Cancelling it, as `asyncio.timeout` does, cancels the ticket.
        """
        room = await self._find_match(game, given(options=options, mode=mode, seats=seats, bots_after_ms=bots_after_ms))
        try:
            await room.until(lambda: room.view.room["phase"] != "countdown")
        except BaseException:
            await walk_out(room)
            raise
        try:
            yield room
        finally:
            await room.__aexit__()

    def console(self, admin_token: str) -> Console:
        """The operator's calls."""
        return Console(self._http, admin_token)

    def link(self, room: str, invite: str | None = None) -> str:
        """The page that watches a room or, with its invite, joins it."""
        return page_link(self.url, room, invite=invite)

    async def view(self, room: str) -> RoomView:
        """The room as a spectator would see it now."""
        return RoomView.of(await self._http.get(_path(room)))

    async def delete(self, seat: Seat) -> None:
        """Deletes the host's room, with its replays and results."""
        await self._http.delete(_path(seat.room), seat.token)

    async def replay(self, room: str, round: int | None = None) -> Json:
        """`{start, steps}` of a round, the latest by default. `RoomView.apply` takes each in turn."""
        return await self._http.get(f"{_path(room)}/replay", round=round)

    async def review(self, room: str, round: int | None = None, board: str | None = None) -> Json:
        """`{round, board, moves}`: a verdict on each move of a finished board. In a race, `board` is a seat."""
        return await self._http.get(f"{_path(room)}/review", round=round, board=board)

    async def results(self, room: str) -> list[Json]:
        return list((await self._http.get(f"{_path(room)}/results"))["results"])

    async def results_csv(self, room: str) -> bytes:
        return (await self._http.request("GET", f"{_path(room)}/results", query={"format": "csv"})).content

    async def lobby(self, game: str | None = None, *, cursor: str | None = None) -> Json:
        """One page of public rooms, as `{rooms, cursor}`."""
        return await self._http.get("/api/rooms", game=game, cursor=cursor)

    async def games(self) -> list[Json]:
        return list((await self._http.get("/api/games"))["games"])

    async def server(self) -> Json:
        return await self._http.get("/api/server")

    async def ready(self) -> bool:
        """Whether the server is up and its store answers."""
        try:
            await self._http.request("GET", "/readyz")
        except KibitzError:
            return False
        return True

    async def metrics(self) -> str:
        return (await self._http.request("GET", "/metrics")).text

    async def look_up_code(self, code: str) -> Json:
        """`{room, invite}` for a room's code, and `{room, seat, token}` for a seat's."""
        return await self._http.post("/api/codes", code=code)

    async def qr(self, text: str) -> str:
        """A QR code, as SVG."""
        return (await self._http.request("POST", "/api/qr", body={"text": text})).text

    async def preview(self, game: str, options: Mapping[str, Any]) -> Json:
        """What the game makes of these options, such as the words that Wordle finds in a list. It makes no room."""
        return await self._http.post(f"/api/games/{segment(game)}/preview", options=options)

    async def create_challenge(self, game: str, options: Mapping[str, Any] | None = None) -> str:
        """Returns the id to pass to `create` as `challenge`."""
        return str((await self._http.post("/api/challenges", game=game, options=options))["challenge"])

    async def challenge(self, challenge: str) -> Json:
        return await self._http.get(f"/api/challenges/{segment(challenge)}")

    async def leaderboard(self, game: str, *, category: str | None = None, day: str | None = None) -> Json:
        return await self._http.get(f"/api/leaderboards/{segment(game)}", category=category, day=day)

    async def _find_match(self, game: str, terms: Json, tell: Callable[[Stage], object] = lambda _: None) -> Room:
        """The terminal calls this too, as it shows the wait and the countdown."""

        async def sit(room: str) -> Room:
            return self.play(await self.join(room))

        if self.player_key is None:
            await self.new_player()
        if "mode" not in terms:
            usual = next((each.get("match") for each in await self.games() if each["name"] == game), None)
            terms = {**terms, "mode": usual or "versus"}  # If there is none, the server says why.
        return await Search(self._http, {"game": game, **terms}, sit, tell).run()

    def _room(self, room: str, token: str | None, in_hello: Json | None = None) -> Room:
        return Room(room, token, Endpoint(socket_url(self.url, room), self._headers, self._timeout), in_hello)


def _path(room: str) -> str:
    return f"/api/rooms/{segment(room)}"
