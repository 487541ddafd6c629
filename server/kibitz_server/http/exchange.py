"""Reads requests and writes answers, the same way on every route."""

from codecs import BOM_UTF8
from typing import Any, TypeVar

import msgspec
import orjson
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from kibitz_engines import Refusal
from kibitz_protocol.codes import http_status
from kibitz_server.access.decoding import decode
from kibitz_server.access.limits import address_of
from kibitz_server.context import Context
from kibitz_server.services.registry import Registry
from kibitz_server.stores.errors import StoreError

T = TypeVar("T")

FAILURES = (Refusal, StoreError, HTTPException, ClientDisconnect)
BYTES_PER_WORK_SECOND = 25_000_000
HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


def registry_of(request: Request) -> Registry:
    registry: Registry = request.app.state.registry
    return registry


def context_of(request: Request) -> Context:
    return registry_of(request).context


async def body_of(request: Request, kind: type[T]) -> T:
    most, body = context_of(request).settings.max_body_bytes, bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > most:
            raise Refusal("too_large", f"A request's body may have at most {most} bytes (max_body_bytes).")
    return decode(msgspec.json.Decoder(kind), bytes(body).removeprefix(BOM_UTF8), "request")


def answer(content: Any, status: int = 200) -> Response:
    """Takes a value, or JSON that is already bytes."""
    return Response(
        content if isinstance(content, bytes) else orjson.dumps(content), status, HEADERS, "application/json"
    )


def large_answer(request: Request, content: bytes) -> Response:
    """It stays in memory until it is read, so its size counts as work."""
    context_of(request).limits.work(address_of(request.scope), len(content) / BYTES_PER_WORK_SECOND)
    return answer(content)


async def on_failure(request: Request, error: Exception) -> Response:
    status = None
    if isinstance(error, Refusal):
        refusal = error
    elif isinstance(error, StoreError):
        refusal = error.as_refusal()
    elif isinstance(error, HTTPException):
        status = error.status_code
        refusal = Refusal("not_found" if status == 404 else "bad_message", f"{error.detail}.")
    else:
        refusal = Refusal("bad_message", "The request was cut short.")
    context_of(request).metrics.refusals.labels(refusal.code).inc()
    return answer({"error": {"code": refusal.code, "message": refusal.message}}, status or http_status(refusal.code))
