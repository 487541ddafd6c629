"""Takes a new socket from its `hello` to a place in a room."""

import asyncio
from contextlib import suppress
from functools import partial

from starlette.requests import HTTPConnection
from starlette.types import Receive, Scope, Send

from kibitz_engines import Refusal
from kibitz_protocol import PROTOCOL, Close
from kibitz_protocol.messages import Hello
from kibitz_server.access.gate import Gate
from kibitz_server.access.limits import address_of
from kibitz_server.audience.viewer import ANALYSTS, SPECTATORS
from kibitz_server.context import Context
from kibitz_server.hooks import Doing, User
from kibitz_server.replicas.outcome import close_for
from kibitz_server.rooms.room import Room
from kibitz_server.rooms.seats import SEAT_TAKEN
from kibitz_server.services.assembly import Services
from kibitz_server.services.speakers import Visitor
from kibitz_server.sockets.asgi_link import AsgiLink, content_of
from kibitz_server.sockets.link import EXTENSION, Link, short_reason
from kibitz_server.sockets.player import Player
from kibitz_server.sockets.session import Session, parse
from kibitz_server.stores.errors import StoreError, as_refusal

COOLING_SECONDS = 1.0
"""Slows a client that reconnects as soon as it is refused, as each handshake costs more than a move."""
CLOSE_FOR = {
    "bad_message": Close.BAD_HELLO,
    "too_large": Close.TOO_LARGE,
    "not_allowed": Close.FORBIDDEN,
    "unknown_player": Close.FORBIDDEN,
    "rate_limited": Close.RATE_LIMITED,
    SEAT_TAKEN: Close.SEAT_TAKEN,
}


class Handshake:
    """The ASGI app behind `/ws/{room}`."""

    def __init__(self, context: Context, gate: Gate, services: Services) -> None:
        self._context, self._gate = context, gate
        self._settings, self._limits, self._metrics = context.settings, context.limits, context.metrics
        self._registry, self._rooms, self._moves = services.registry, services.rooms, services.moves
        self._room_actions, self._players = services.room_actions, services.players

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        address, session = address_of(scope), None
        allowance = self._limits.of(address)
        self._metrics.connections.inc()
        try:
            try:
                if allowance:
                    allowance.open_socket()
            finally:
                # Even a refusal accepts the socket first, because only an open one can carry a close code.
                await receive()
                await send({"type": "websocket.accept"})
            if hello := await self._hear_hello(receive):
                session = await self._admit(scope, receive, send, hello, address)
        except (Refusal, StoreError) as error:
            code, refusal = _close_for(error), as_refusal(error)
            self._metrics.count_refusal(refusal.code)
            if code is Close.RATE_LIMITED:
                await asyncio.sleep(COOLING_SECONDS)
            with suppress(OSError, RuntimeError):  # It may have hung up first.
                await send({"type": "websocket.close", "code": int(code), "reason": short_reason(refusal.message)})
        except OSError:
            pass  # It hung up during the handshake.
        finally:
            if session is None:
                self._disconnected(address)
        if session is not None:
            await session.link.run(session)

    async def _hear_hello(self, receive: Receive) -> Hello | None:
        settings = self._settings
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
            sent = message.__struct_config__.tag
            raise Refusal("bad_message", f"The first message must be a hello, not a {sent}.")
        if message.protocol != PROTOCOL:
            raise Refusal("bad_message", f"`protocol` must be {PROTOCOL}.")
        return message

    async def _admit(self, scope: Scope, receive: Receive, send: Send, hello: Hello, address: str) -> Session:
        room_id, on_gone = scope["path_params"]["room"], partial(self._disconnected, address)
        action: Doing = "watch" if hello.token is None else "play"
        game = (await self._rooms.profile_of(room_id, address)).game
        user = await self._gate.admit(HTTPConnection(scope), action, room=room_id, game=game)
        opened, allowance = await self._registry.open(room_id), self._limits.of(address)
        if allowance:
            allowance.spend_on_snapshot(opened.room.cells)
        visitor = await self._visitor(opened.room, user, hello.player_key)
        if hello.token is None:
            if opened.extras.delay is not None:
                await opened.extras.delay.wait_for_start()
            link, bucket = self._link(scope, receive, send), self._limits.message_bucket()
            session = Session(self._context, opened, link, bucket, allowance, on_gone)
            session.address, session.group = address, ANALYSTS if hello.analysis else SPECTATORS
        else:
            opened, mover = await self._rooms.sit(room_id, hello.token, hello.client, user, address)
            link = self._link(scope, receive, send)
            session = Player(self._context, self._moves, self._room_actions, opened, mover, link, on_gone)
        session.visitor = visitor
        return session

    async def _visitor(self, room: Room, user: User | None, key: str | None) -> Visitor | None:
        """A site's user needs no key. But their player is looked up, or made, only where it is of use."""
        is_of_use = key is not None or room.profile.audience.chat or room.mode.takes_votes
        player = await self._players.identify(user, key) if is_of_use else None
        return player and Visitor(player.id, player.name, player.user)

    def _link(self, scope: Scope, receive: Receive, send: Send) -> Link:
        direct = (scope.get("extensions") or {}).get(EXTENSION)
        link: Link = direct["make"](self._settings) if direct else AsgiLink(self._settings, receive, send)
        return link

    def _disconnected(self, address: str) -> None:
        if allowance := self._limits.of(address):
            allowance.sockets -= 1
        self._metrics.connections.dec()


def _close_for(error: Refusal | StoreError) -> Close:
    if isinstance(error, Refusal):
        return CLOSE_FOR.get(error.code, Close.TRY_LATER)
    return close_for(error) or Close.TRY_LATER
