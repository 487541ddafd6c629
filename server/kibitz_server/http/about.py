"""What the server says of itself: its games, its health, and its protocol as OpenAPI and AsyncAPI documents."""

import re
from functools import cache, lru_cache

import orjson
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from kibitz_engines import Refusal
from kibitz_protocol.documents import asyncapi, openapi
from kibitz_protocol.messages import REACTIONS
from kibitz_server.context import Context
from kibitz_server.http.exchange import HEADERS, answer
from kibitz_server.records.days import day_at

_LOOPBACK = re.compile(r"((.*\.)?localhost|(::ffff:)?127\.[\d.]+|0\.0\.0\.0|::1|\[::1?\])(:\d+)?", re.IGNORECASE)


class AboutRoutes:
    def __init__(self, context: Context, *, has_accounts: bool) -> None:
        self._store, self._settings, self._games = context.store, context.settings, context.games
        self._metrics, self._has_accounts = context.metrics, has_accounts
        self.routes = [
            Route("/api/games", self.list_games),
            Route("/api/games/{game}/view.js", self.send_view_module),
            Route("/api/server", self.describe_server),
            Route("/healthz", self.check_alive),
            Route("/readyz", self.check_ready),
            Route("/metrics", self.show_metrics),
            Route("/openapi.json", self.send_openapi),
            Route("/asyncapi.json", self.send_asyncapi),
        ]

    async def list_games(self, request: Request) -> Response:
        return answer({"games": [rules.describe() for rules in self._games]})

    async def send_view_module(self, request: Request) -> Response:
        rules = self._games.get(request.path_params["game"])
        if rules is None or rules.view_module is None:
            raise Refusal("not_found", "That game brings no view module.")
        return Response(rules.view_module, headers=HEADERS, media_type="text/javascript")

    async def describe_server(self, request: Request) -> Response:
        settings = self._settings
        url = settings.public_url or (settings.lan_url if _lan_url_fits(request, settings.lan_url) else None)
        return answer(
            {
                "url": url.rstrip("/") + "/" if url else None,
                "loopback_only": settings.loopback_only,
                "accounts": self._has_accounts,
                "today": str(day_at(self._store.now(), settings.time_zone)),
                "time_zone": settings.time_zone,
                "chat": settings.chat,
                "reactions": REACTIONS,
                **({"login_url": settings.login_url} if settings.login_url else {}),
            }
        )

    async def check_alive(self, request: Request) -> Response:
        return answer({"status": "ok"})

    async def check_ready(self, request: Request) -> Response:
        await self._store.check()
        return answer({"status": "ok"})

    async def show_metrics(self, request: Request) -> Response:
        return Response(self._metrics.text(), media_type=CONTENT_TYPE_LATEST)

    async def send_openapi(self, request: Request) -> Response:
        return answer(_openapi(with_console=bool(self._settings.admin_token)))

    async def send_asyncapi(self, request: Request) -> Response:
        asked_at = str(request.url.replace(path=request.scope.get("root_path", ""), query=""))
        return answer(_asyncapi(self._settings.public_url or asked_at))


def _lan_url_fits(request: Request, lan_url: str) -> bool:
    """Whether the request came to that address, or from this machine to loopback. Any other address is a better one.

    A request for localhost that arrives on another interface was forwarded, as into a container, whose own address
    nobody else can reach.
    """
    host, arrived_at = request.headers.get("host", ""), (request.scope.get("server") or ("",))[0]
    return lan_url == f"http://{host}" or bool(_LOOPBACK.fullmatch(host) and _LOOPBACK.fullmatch(arrived_at))


@cache
def _openapi(*, with_console: bool) -> bytes:
    return orjson.dumps(openapi(with_console=with_console))


@lru_cache(maxsize=8)
def _asyncapi(base_url: str) -> bytes:
    return orjson.dumps(asyncapi(base_url))
