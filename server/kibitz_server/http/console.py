"""The operator's routes. They exist only with an `admin_token`."""

from collections.abc import Awaitable, Callable
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from kibitz_engines import Refusal
from kibitz_protocol.requests import NewNotice
from kibitz_server.access import tokens
from kibitz_server.access.limits import address_of
from kibitz_server.context import Context
from kibitz_server.http.exchange import Exchange, answer, token_of
from kibitz_server.runtime.ids import is_id
from kibitz_server.services.console import Console
from kibitz_server.services.removal import Removal
from kibitz_server.stores.errors import RoomGone

Handler = Callable[[Request], Awaitable[Any]]


class ConsoleRoutes:
    def __init__(self, context: Context, exchange: Exchange, console: Console, removal: Removal) -> None:
        self._limits, self._token_hash = context.limits, tokens.hashed(context.settings.admin_token.strip())
        self._exchange, self._console, self._removal = exchange, console, removal
        handlers: dict[str, Handler] = {
            "GET ": lambda asked: console.overview(asked.query_params.get("search", "")),
            "GET /versions": self._list_versions,
            "GET /rooms/{room}": lambda asked: console.room(_room_in(asked)),
            "DELETE /rooms/{room}": lambda asked: removal.remove(_room_in(asked)),
            "DELETE /rooms/{room}/rounds/{round}": self._unrank,
            "DELETE /rooms/{room}/lines/{line}": lambda asked: removal.unsay(
                _room_in(asked), asked.path_params["line"]
            ),
            "DELETE /ratings/{game}/{player}": lambda asked: console.unlist(**asked.path_params),
            "POST /bans/{player}": lambda asked: console.ban(**asked.path_params),
            "DELETE /bans/{player}": lambda asked: console.lift_ban(**asked.path_params),
            "POST /notices": self._announce,
        }
        self.routes = [self._route(*route.split(" "), handler=handler) for route, handler in handlers.items()]

    def _route(self, method: str, path: str, *, handler: Handler) -> Route:
        async def handle(request: Request) -> Response:
            if allowance := self._limits.of(address_of(request.scope)):
                allowance.try_secret()
            if not tokens.matches(tokens.hashed(token_of(request)), self._token_hash):
                raise Refusal("not_allowed", "This takes the admin token, in `Authorization: Bearer`.")
            if allowance:
                allowance.secret_was_good()
            return Response(status_code=204) if (found := await handler(request)) is None else answer(found)

        return Route(f"/api/admin{path}", handle, methods=[method])

    async def _list_versions(self, request: Request) -> Any:
        return {"versions": await self._console.versions()}

    async def _unrank(self, request: Request) -> None:
        number = request.path_params["round"]
        if not (number.isdecimal() and len(number) < 17 and await self._removal.unrank(_room_in(request), int(number))):
            raise Refusal("unknown_round", "That round is on no leaderboard.")

    async def _announce(self, request: Request) -> None:
        await self._console.announce((await self._exchange.body_of(request, NewNotice)).text)


def _room_in(request: Request) -> str:
    if not is_id(room := str(request.path_params["room"])):
        raise RoomGone
    return room
