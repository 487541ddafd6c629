"""Takes a new WebSocket from uvicorn, and gives the app as much of ASGI as it needs until it takes a `DirectLink`."""

import asyncio
import logging
from http import HTTPStatus
from typing import Any, cast

from starlette.types import Message, Scope

from kibitz_server.sockets.link import EXTENSION
from kibitz_server.standalone.connections import Connections
from kibitz_server.standalone.direct_link import DirectLink
from kibitz_server.standalone.request_reader import plain_response
from kibitz_server.standalone.upgrade import read_upgrade
from kibitz_server.standalone.websocket import WebSocket

log = logging.getLogger("kibitz")


class Admission(asyncio.Protocol):
    """For uvicorn's `ws` setting, which hands it the transport and then the request. It hears the first message."""

    def __init__(self, connections: Connections, **_from_uvicorn: Any) -> None:
        self._connections, self.most_bytes = connections, connections.settings.max_message_bytes
        self._events: asyncio.Queue[Message] = asyncio.Queue()
        self._socket: WebSocket | None = None
        self.held = False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        scope, self._response = read_upgrade(data, self._transport)
        if scope is None:
            self._refuse(self._response)
            return
        self._transport.pause_reading()
        self._events.put_nowait({"type": "websocket.connect"})
        self._connections.admissions.add(task := asyncio.create_task(self._run_app(scope)))
        task.add_done_callback(self._connections.admissions.discard)

    def received(self, data: bytes, is_text: bool) -> None:
        assert self._socket is not None
        self._events.put_nowait(
            {"type": "websocket.receive", **({"text": data.decode()} if is_text else {"bytes": data})}
        )
        self.held = True
        self._socket.update_reading()

    def filled(self) -> None:
        self._transport.abort()  # Only the pongs for a flood of pings can have filled it.

    def drained(self) -> None:
        pass

    def closed(self) -> None:
        self._events.put_nowait({"type": "websocket.disconnect"})

    async def _run_app(self, scope: Scope) -> None:
        scope["extensions"] = {
            EXTENSION: {"make": lambda settings: DirectLink(settings, cast(WebSocket, self._socket))}
        }
        try:
            await self._connections.app(scope, self._events.get, self._send)
        except Exception:
            log.exception("A socket's handler failed")
            self._transport.abort()

    async def _send(self, message: Message) -> None:
        if message["type"] == "websocket.accept":
            self._accept()
        elif self._socket is not None:
            self._socket.close(message["code"], message["reason"])
        else:
            self._refuse(plain_response(HTTPStatus.FORBIDDEN, "There is no socket at this address."))

    def _accept(self) -> None:
        if self._transport.is_closing():
            raise ConnectionResetError
        self._transport.write(self._response)
        self._socket = WebSocket(self._connections, self._transport, self)
        self._transport.set_protocol(self._socket)
        self._socket.update_reading()
        self._connections.add(self._socket)

    def _refuse(self, response: bytes) -> None:
        if not self._transport.is_closing():
            self._transport.write(response)
            self._transport.close()
