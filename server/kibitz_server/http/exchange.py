"""Reads requests and writes answers, the same way on every route."""

import re
from codecs import BOM_UTF8
from contextlib import AbstractAsyncContextManager, AbstractContextManager, nullcontext
from typing import Any, TypeVar

import msgspec
import orjson
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Match

from kibitz_engines import Refusal
from kibitz_protocol.codes import http_status
from kibitz_protocol.requests import CURSOR, PLAYER_HEADER, TOKEN_HEADER
from kibitz_server.access.allowance import ROW_SECONDS
from kibitz_server.access.decoding import decode
from kibitz_server.access.gate import Gate
from kibitz_server.access.limits import address_of
from kibitz_server.context import Context
from kibitz_server.hooks import Doing, User
from kibitz_server.http import site
from kibitz_server.players.accounts import Identity
from kibitz_server.services.players import Players
from kibitz_server.services.rooms import Rooms
from kibitz_server.stores.errors import StoreError, as_refusal

T = TypeVar("T")

FAILURES = (Refusal, StoreError, HTTPException, ClientDisconnect)
HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


def answer(content: Any, status: int = 200) -> Response:
    """Takes a value, or JSON that is already bytes."""
    return Response(
        content if isinstance(content, bytes) else orjson.dumps(content), status, HEADERS, "application/json"
    )


def token_of(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return (request.headers.get(TOKEN_HEADER) or (token if scheme.lower() == "bearer" else "")).strip()


def cursor_of(request: Request) -> str:
    if not re.fullmatch(CURSOR, cursor := request.query_params.get("cursor", "")):
        raise Refusal("bad_message", "`cursor` must come from an earlier page.")
    return cursor


class Exchange:
    def __init__(self, context: Context, gate: Gate, rooms: Rooms, players: Players) -> None:
        self._settings, self._games = context.settings, context.games
        self._limits, self._metrics = context.limits, context.metrics
        self._gate, self._rooms, self._players = gate, rooms, players

    async def body_of(self, request: Request, kind: type[T], if_empty: bytes = b"") -> T:
        most, body = self._settings.max_body_bytes, bytearray()
        async for chunk in request.stream():
            body += chunk
            if len(body) > most:
                raise Refusal("too_large", f"A request's body may have at most {most} bytes (max_body_bytes).")
        return decode(msgspec.json.Decoder(kind), bytes(body).removeprefix(BOM_UTF8) or if_empty, "request")

    async def admit_to_game(self, request: Request, action: Doing, game: str | None) -> User | None:
        if game is not None:
            self._games.named(game)
        return await self._gate.admit(request, action, game=game)

    async def admit_to_room(self, request: Request, action: Doing) -> tuple[str, User | None]:
        """The id of the room that the path names, if it exists and the visitor may do this there."""
        profile = await self._rooms.profile_of(request.path_params["room"], address_of(request.scope))
        return profile.id, await self._gate.admit(request, action, room=profile.id, game=profile.game)

    async def player_of(self, request: Request, user: User | None) -> Identity | None:
        return await self._players.identify(user, request.headers.get(PLAYER_HEADER))

    async def admit_player(self, request: Request, action: Doing = "play", game: str | None = None) -> Identity:
        """For a route that only a player can use."""
        if (player := await self.player_of(request, await self.admit_to_game(request, action, game))) is None:
            raise Refusal("unknown_player", f"This takes a player's key, in the header `{PLAYER_HEADER}`.")
        return player

    def waiting(self, request: Request) -> AbstractContextManager[None]:
        allowance = self._limits.of(address_of(request.scope))
        return allowance.waiting() if allowance else nullcontext()

    def charge_creation(self, request: Request) -> str:
        """Returns the address that was charged."""
        if allowance := self._limits.of(address := address_of(request.scope)):
            allowance.creations.spend()
        return address

    def turn_to_fetch(self, request: Request) -> AbstractAsyncContextManager[None]:
        """Build an answer that may be large inside this, and return it at once."""
        allowance = self._limits.of(address_of(request.scope))
        return allowance.fetching() if allowance else nullcontext()

    def charge_rows(self, request: Request, rows: int) -> None:
        if allowance := self._limits.of(address_of(request.scope)):
            allowance.work.charge(rows * ROW_SECONDS)

    async def on_failure(self, request: Request, error: Exception) -> Response:
        status = None
        if isinstance(error, Refusal | StoreError):
            refusal = as_refusal(error)
        elif isinstance(error, HTTPException):
            status = error.status_code
            refusal = Refusal("not_found" if status == 404 else "bad_message", f"{error.detail}.")
        else:
            refusal = Refusal("bad_message", "The request was cut short.")
        self._metrics.count_refusal(refusal.code)
        body = {"error": {"code": refusal.code, "message": refusal.message}}
        response = answer(body, status or http_status(refusal.code))
        if status == 405:
            response.headers["Allow"] = _allowed_methods(request)
        return response


def _allowed_methods(request: Request) -> str:
    """Starlette would name only those of the first route that has this path."""
    routes = [route for route in request.app.routes if route.matches(request.scope)[0] is not Match.NONE]
    return ", ".join(sorted({method for route in routes for method in route.methods} or site.METHODS))
