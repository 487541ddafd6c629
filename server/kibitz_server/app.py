"""Puts the server together."""

from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.routing import Router, WebSocketRoute
from starlette.types import ASGIApp, Receive, Scope, Send

from kibitz_engines.game import AnyGame
from kibitz_server.context import Context
from kibitz_server.games.catalogue import catalogue, installed_games
from kibitz_server.hooks import Authorize, OnResult
from kibitz_server.http import about, documents, events, rooms
from kibitz_server.http.exchange import FAILURES, on_failure
from kibitz_server.http.site import site
from kibitz_server.runtime.clock import Clock
from kibitz_server.runtime.ids import Ids
from kibitz_server.services.chores import start_chores
from kibitz_server.services.registry import Registry
from kibitz_server.settings import Settings
from kibitz_server.sockets.handshake import Greeter
from kibitz_server.stores.opening import store_at


class App:
    """An ASGI app. `create_app` makes one."""

    def __init__(
        self,
        settings: Settings,
        games: Iterable[type[AnyGame]],
        authorize: Authorize | None,
        on_result: OnResult | None,
    ) -> None:
        self._settings, self._games = settings, catalogue(games)
        self._authorize, self._on_result = authorize, on_result
        self._lifespan_protocol = Router(lifespan=lambda _: self.lifespan())
        self._running: dict[str, ASGIApp] = {}

    @asynccontextmanager
    async def lifespan(self) -> AsyncIterator[None]:
        """Opens the store, and runs the rooms. A site that mounts this app enters it in its own lifespan."""
        async with store_at(self._settings.store, serving=True) as store:
            context = Context(self._settings, self._games, store, Clock(), Ids(), self._authorize, self._on_result)
            async with running(context) as self._running:
                try:
                    yield
                finally:
                    self._running = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._lifespan_protocol(scope, receive, send)
        elif self._running:
            await self._running[scope["type"]](scope, receive, send)
        else:
            raise RuntimeError("Kibitz is not running. Enter `async with app.lifespan():` in the host app's lifespan.")


def create_app(
    settings: Settings | None = None,
    games: Iterable[type[AnyGame]] | None = None,
    *,
    authorize: Authorize | None = None,
    on_result: OnResult | None = None,
) -> App:
    """The server for these games, or else for all that are installed."""
    return App(settings or Settings(), installed_games() if games is None else games, authorize, on_result)


@asynccontextmanager
async def running(context: Context) -> AsyncIterator[dict[str, ASGIApp]]:
    """Runs one server, and gives the ASGI app for each type of connection. The simulator starts here."""
    registry = Registry(context)
    start_chores(registry)
    try:
        yield {"http": _http_app(registry), "websocket": _socket_app(registry)}
    finally:
        await registry.close()
        await context.tasks.cancel()


def _socket_app(registry: Registry) -> ASGIApp:
    return Router([WebSocketRoute("/ws/{room}", Greeter(registry))], redirect_slashes=False)


def _http_app(registry: Registry) -> ASGIApp:
    origins = registry.context.gate.cors_origins
    cors = Middleware(
        CORSMiddleware,
        allow_origins=origins,
        allow_methods=["GET", "POST", "DELETE"],
        allow_headers=["Authorization", "Content-Type"],
        allow_credentials="*" not in origins,
    )
    app = Starlette(
        routes=[*rooms.ROUTES, *events.ROUTES, *about.ROUTES, *documents.ROUTES],
        middleware=[cors],
        exception_handlers=dict.fromkeys(FAILURES, on_failure),
    )
    app.router.redirect_slashes, app.router.default = False, site()
    app.state.registry = registry
    return app
