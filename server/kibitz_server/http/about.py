"""What the server says of itself."""

from prometheus_client import CONTENT_TYPE_LATEST
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from kibitz_engines import Refusal
from kibitz_server.http.exchange import HEADERS, answer, context_of
from kibitz_server.services.puzzles import day_at


async def list_games(request: Request) -> Response:
    return answer({"games": [rules.describe() for rules in context_of(request).games.values()]})


async def send_view_module(request: Request) -> Response:
    rules = context_of(request).games.get(request.path_params["game"])
    if rules is None or rules.view_module is None:
        raise Refusal("not_found", "That game brings no view module.")
    return Response(rules.view_module, headers=HEADERS, media_type="text/javascript")


async def describe_server(request: Request) -> Response:
    context = context_of(request)
    settings = context.settings
    return answer(
        {
            "url": settings.public_url.rstrip("/") + "/" if settings.public_url else None,
            "loopback_only": settings.loopback_only,
            "accounts": context.gate.has_accounts,
            "today": str(day_at(context.store.now(), settings.time_zone)),
            "time_zone": settings.time_zone,
        }
    )


async def check_alive(request: Request) -> Response:
    return answer({"status": "ok"})


async def check_ready(request: Request) -> Response:
    await context_of(request).store.check()
    return answer({"status": "ok"})


async def show_metrics(request: Request) -> Response:
    return Response(context_of(request).metrics.text(), media_type=CONTENT_TYPE_LATEST)


ROUTES = [
    Route("/api/games", list_games),
    Route("/api/games/{game}/view.js", send_view_module),
    Route("/api/server", describe_server),
    Route("/healthz", check_alive),
    Route("/readyz", check_ready),
    Route("/metrics", show_metrics),
]
