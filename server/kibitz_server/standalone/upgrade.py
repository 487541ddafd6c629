"""Checks a request for a WebSocket, and describes it as ASGI does."""

import asyncio
from http import HTTPStatus
from urllib.parse import unquote

from starlette.types import Scope
from websockets.http11 import Request
from websockets.server import ServerProtocol

from kibitz_server.standalone.request_reader import plain_response


def read_upgrade(head: bytes, transport: asyncio.Transport) -> tuple[Scope | None, bytes]:
    """The scope, and the response that accepts the socket. Or else no scope, and the response that says why."""
    handshake = ServerProtocol()
    handshake.receive_data(head)
    request = next(iter(handshake.events_received()), None)
    if not isinstance(request, Request):
        return None, plain_response(HTTPStatus.BAD_REQUEST, "That is not a valid request for a WebSocket.")
    handshake.send_response(response := handshake.accept(request))
    accepted = response.status_code == HTTPStatus.SWITCHING_PROTOCOLS
    return _scope(request, transport) if accepted else None, b"".join(handshake.data_to_send())


def _scope(request: Request, transport: asyncio.Transport) -> Scope:
    path, _, query = request.path.partition("?")
    client, server = (transport.get_extra_info(end) for end in ("peername", "sockname"))
    return {
        "type": "websocket",
        "asgi": {"version": "3.0", "spec_version": "2.4"},
        "scheme": "ws",
        "client": client and client[:2],
        "server": server and server[:2],
        "path": unquote(path),
        "raw_path": _as_sent(path),
        "query_string": _as_sent(query),
        "headers": [(_as_sent(name.lower()), _as_sent(value)) for name, value in request.headers.raw_items()],
    }


def _as_sent(text: str) -> bytes:
    # Bytes beyond ASCII come as Latin-1 from websockets 17, and as surrogates from earlier versions.
    return text.encode("latin-1", "surrogateescape")
