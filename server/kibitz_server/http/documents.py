"""Serves the OpenAPI and AsyncAPI documents."""

from functools import cache, lru_cache

import orjson
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from kibitz_protocol.documents import asyncapi, openapi
from kibitz_server.http.exchange import answer, context_of


async def send_openapi(request: Request) -> Response:
    return answer(_openapi())


async def send_asyncapi(request: Request) -> Response:
    asked_at = str(request.url.replace(path=request.scope.get("root_path", ""), query=""))
    return answer(_asyncapi(context_of(request).settings.public_url or asked_at))


@cache
def _openapi() -> bytes:
    return orjson.dumps(openapi())


@lru_cache(maxsize=8)
def _asyncapi(base_url: str) -> bytes:
    return orjson.dumps(asyncapi(base_url))


ROUTES = [Route("/openapi.json", send_openapi), Route("/asyncapi.json", send_asyncapi)]
