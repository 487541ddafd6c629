"""Takes a new socket from its `hello` to a place in a room."""

import asyncio
from contextlib import suppress

from starlette.requests import HTTPConnection
from starlette.types import Receive, Scope, Send

from kibitz_engines import Refusal
from kibitz_protocol import PROTOCOL, Close
from kibitz_protocol.messages import Hello, Move
from kibitz_server.access import tokens
from kibitz_server.access.limits import SEAT_COST, address_of
from kibitz_server.replicas.replica import LiveRoom
from kibitz_server.rooms.commands import Sit
from kibitz_server.rooms.seats import SEAT_TAKEN
from kibitz_server.services.registry import Registry
from kibitz_server.sockets.asgi_link import AsgiLink, content_of
from kibitz_server.sockets.link import EXTENSION, short_reason
from kibitz_server.sockets.player import Player
from kibitz_server.sockets.session import Session, disconnected, parse
from kibitz_server.stores.errors import NewerData, RoomGone, StoreError

COOLING_SECONDS = 1.0
"""Slows a client that reconnects as soon as it is refused, as each handshake costs more than a move."""
CLOSE_FOR = {
    "bad_message": Close.BAD_HELLO,
    "too_large": Close.TOO_LARGE,
    "not_allowed": Close.FORBIDDEN,
    "rate_limited": Close.RATE_LIMITED,
    SEAT_TAKEN: Close.SEAT_TAKEN,
}


class Greeter:
    """The ASGI app behind `/ws/{room}`."""

    def __init__(self, registry: Registry) -> None:
        self._registry, self._context = registry, registry.context

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        context, address = self._context, address_of(scope)
        session = None
        context.metrics.connections.inc()
        try:
            try:
                context.limits.connect(address)
            finally:
                await receive()
                await send({"type": "websocket.accept"})
            if hello := await self._hear_hello(receive):
                session = await self._admit(scope, receive, send, hello, address)
        except (Refusal, StoreError) as error:
            code, refusal = _close_for(error), error if isinstance(error, Refusal) else error.as_refusal()
            context.metrics.refusals.labels(refusal.code).inc()
            if code is Close.RATE_LIMITED:
                await asyncio.sleep(COOLING_SECONDS)
            with suppress(OSError, RuntimeError):  # It may have hung up first.
                await send({"type": "websocket.close", "code": int(code), "reason": short_reason(refusal.message)})
        except OSError:
            pass  # It hung up during the handshake.
        finally:
            if session is None:
                disconnected(context, address)
        if session is not None:
            await session.link.run(session)

    async def _hear_hello(self, receive: Receive) -> Hello | None:
        settings = self._context.settings
        try:
            async with asyncio.timeout(settings.hello_seconds):
                event = await receive()
        except TimeoutError:
            raise Refusal("bad_message", f"No hello came in {settings.hello_seconds:g} s (hello_seconds).") from None
        if event["type"] != "websocket.receive":
            return None
        data, is_text = content_of(event)
        if len(data) > settings.max_message_bytes:
            raise Refusal("too_large", f"A message may have at most {settings.max_message_bytes} bytes.")
        message = parse(data, is_text)
        if not isinstance(message, Hello):
            sent = "move" if isinstance(message, Move) else "ping"
            raise Refusal("bad_message", f"The first message must be a hello, not a {sent}.")
        if message.protocol != PROTOCOL:
            raise Refusal("bad_message", f"`protocol` must be {PROTOCOL}.")
        return message

    async def _admit(self, scope: Scope, receive: Receive, send: Send, hello: Hello, address: str) -> Session:
        context = self._context
        live = await self._registry.open(scope["path_params"]["room"])
        user = await context.gate.admit(
            HTTPConnection(scope), "watch" if hello.token is None else "play", room=live.id, game=live.room.profile.game
        )
        seated = None if hello.token is None else await _sit(live, hello.token, hello, user.id if user else None)
        direct = (scope.get("extensions") or {}).get(EXTENSION)
        link = direct["make"](context.settings) if direct else AsgiLink(context.settings, receive, send)
        return Session(live, link, address) if seated is None else Player(live, link, address, *seated)


async def _sit(live: LiveRoom, token: str, hello: Hello, user: str | None) -> tuple[str, str]:
    """Returns the seat and this connection's key. A wrong token reaches no journal."""
    sit = Sit(live.context.ids.id(), tokens.hashed(token), hello.client)
    try:
        seat_id = live.room.seats.with_token(sit.token_hash)
    except Refusal:
        await live.refresh()  # The seat may have been made on another process just now.
        seat_id = live.room.seats.with_token(sit.token_hash)
    if user is not None and live.room.seats.by_id[seat_id].user not in (None, user):
        raise Refusal("not_allowed", "This seat belongs to another user.")
    bucket = live.seat_buckets.setdefault(seat_id, live.context.limits.message_bucket())
    if bucket is not None and not bucket.take(SEAT_COST):
        raise live.context.limits.too_fast()
    return await live.ask(sit), sit.key


def _close_for(error: Refusal | StoreError) -> Close:
    if isinstance(error, Refusal):
        return CLOSE_FOR.get(error.code, Close.TRY_LATER)
    return {RoomGone: Close.NO_ROOM, NewerData: Close.RESTARTING}.get(type(error), Close.TRY_LATER)
