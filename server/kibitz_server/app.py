"""Puts the server together."""

from collections.abc import AsyncIterator, Callable, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager
from typing import Any, NamedTuple

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.routing import Router, WebSocketRoute
from starlette.types import ASGIApp, Receive, Scope, Send

from kibitz_engines.game import AnyGame
from kibitz_protocol.requests import PLAYER_HEADER, TOKEN_HEADER
from kibitz_server.access.gate import Gate
from kibitz_server.context import Context
from kibitz_server.games.catalogue import Catalogue, installed_games
from kibitz_server.hooks import Authorize, OnChat, OnResult, User
from kibitz_server.http.about import AboutRoutes
from kibitz_server.http.console import ConsoleRoutes
from kibitz_server.http.events import EventRoutes
from kibitz_server.http.exchange import FAILURES, Exchange
from kibitz_server.http.metering import Metering
from kibitz_server.http.players import PlayerRoutes
from kibitz_server.http.previews import PreviewRoutes
from kibitz_server.http.rooms import RoomRoutes
from kibitz_server.http.site import site
from kibitz_server.http.tickets import TicketRoutes
from kibitz_server.runtime.clock import Clock
from kibitz_server.runtime.ids import Ids
from kibitz_server.services.assembly import Services, open_services
from kibitz_server.settings import Settings
from kibitz_server.sockets.handshake import Handshake
from kibitz_server.stores.opening import store_at

WrapHttp = Callable[[ASGIApp, Context, Services], ASGIApp]
"""Puts something in front of a running server's HTTP, as `kibitz serve --reload` does."""


LONGEST_ARRIVAL_SECONDS = 86_400
NOT_RUNNING = "Kibitz is not running. Enter `async with app.lifespan():` in the host app's lifespan."


class Running(NamedTuple):
    apps: dict[str, ASGIApp]
    """By the type of connection."""
    services: Services


class App:
    """An ASGI app. `create_app` makes one."""

    def __init__(
        self,
        settings: Settings,
        games: Iterable[type[AnyGame]],
        authorize: Authorize | None,
        on_result: OnResult | None,
        *,
        on_chat: OnChat | None = None,
        _wrap_http: WrapHttp | None = None,
    ) -> None:
        self._settings, self._games = settings, Catalogue(games, settings.max_game_seconds)
        self._authorize, self._on_result, self._wrap_http = authorize, on_result, _wrap_http
        self._on_chat = on_chat
        self._lifespan_protocol = Router(lifespan=lambda _: self.lifespan())
        self._running: Running | None = None

    @property
    def _seal_seconds(self) -> float:
        """How long a supervisor must allow for sealing rounds at a stop. Built-in games are never sealed."""
        return self._settings.seal_seconds if self._games.brought else 0

    @asynccontextmanager
    async def lifespan(self) -> AsyncIterator[None]:
        """Opens the store, and runs the rooms. A site that mounts this app enters it in its own lifespan."""
        async with store_at(self._settings.store, serving=True, replicas=self._settings.wait_for_replicas) as store:
            context = Context(self._settings, self._games, store, Clock(), Ids(), self._on_chat)
            with self._games.bounded():
                async with running(context, self._authorize, self._on_result, self._wrap_http) as self._running:
                    try:
                        await self._running.services.follow_operator()
                        yield
                    finally:
                        self._running = None

    async def create_match(
        self,
        game: str,
        mode: str,
        users: Sequence[User],
        options: Mapping[str, Any] | None = None,
        *,
        rated: bool = True,
        arrive_seconds: float = 300,
    ) -> str:
        """Makes a room with no host and a seat for each user, in that order. Returns its id, or raises a `Refusal`."""
        if self._running is None:
            raise RuntimeError(NOT_RUNNING)
        if not 0 < arrive_seconds <= LONGEST_ARRIVAL_SECONDS:
            raise ValueError(f"arrive_seconds must be above 0 and at most {LONGEST_ARRIVAL_SECONDS}")
        services = self._running.services
        players = [await services.players.of_user(user) for user in users]
        return await services.matches.make_for(
            players, game, mode, dict(options or {}), rated=rated, arrive_seconds=arrive_seconds
        )

    def stop_waiting(self) -> None:
        """Answers the requests that wait for a match. An ASGI server lets those end before it ends the lifespan."""
        if self._running is not None:
            self._running.services.tickets.stop_waiting()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._lifespan_protocol(scope, receive, send)
        elif self._running:
            await self._running.apps[scope["type"]](scope, receive, send)
        else:
            raise RuntimeError(NOT_RUNNING)


def create_app(
    settings: Settings | None = None,
    games: Iterable[type[AnyGame]] | None = None,
    *,
    authorize: Authorize | None = None,
    on_result: OnResult | None = None,
    on_chat: OnChat | None = None,
) -> App:
    """The server for these games, or else for all that are installed."""
    return App(
        settings or Settings(), installed_games() if games is None else games, authorize, on_result, on_chat=on_chat
    )


@asynccontextmanager
async def running(
    context: Context, authorize: Authorize | None, on_result: OnResult | None, wrap_http: WrapHttp | None = None
) -> AsyncIterator[Running]:
    """Runs one server. The simulator starts here."""
    gate = Gate(context.settings, authorize)
    async with open_services(context, on_result) as services:
        services.start_chores()
        sockets = Router([WebSocketRoute("/ws/{room}", Handshake(context, gate, services))], redirect_slashes=False)
        http = _http_app(context, gate, services)
        yield Running(
            {"http": wrap_http(http, context, services) if wrap_http else http, "websocket": sockets}, services
        )


def _http_app(context: Context, gate: Gate, services: Services) -> ASGIApp:
    exchange = Exchange(context, gate, services.rooms, services.players)
    cors = Middleware(
        CORSMiddleware,
        allow_origins=gate.cors_origins,
        allow_methods=["GET", "POST", "PATCH", "DELETE"],
        allow_headers=["Authorization", "Content-Type", TOKEN_HEADER, PLAYER_HEADER],
        allow_credentials="*" not in gate.cors_origins,
    )
    metering = Middleware(Metering, context.limits, exchange.on_failure)
    routes = [
        *RoomRoutes(exchange, services.rooms, services.removal, services.watching, services.reviews).routes,
        *EventRoutes(exchange, gate, services).routes,
        *PlayerRoutes(exchange, services.players, services.forgetting).routes,
        *TicketRoutes(exchange, services.tickets).routes,
        *PreviewRoutes(exchange, services.planner).routes,
        *AboutRoutes(context, has_accounts=gate.has_accounts).routes,
    ]
    if services.has_console:
        routes += ConsoleRoutes(context, exchange, services.console, services.removal).routes
    app = Starlette(
        routes=routes, middleware=[cors, metering], exception_handlers=dict.fromkeys(FAILURES, exchange.on_failure)
    )
    app.router.redirect_slashes, app.router.default = False, site(context.settings.frame_ancestors)
    return app
