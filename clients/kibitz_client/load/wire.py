"""One WebSocket connection with no task, queue or timer of its own, so that thousands are cheap."""

import asyncio
import ssl
from collections.abc import Callable, Mapping
from functools import cache
from typing import cast

from websockets.client import ClientProtocol
from websockets.frames import DATA_OPCODES, Frame, Opcode
from websockets.protocol import State
from websockets.uri import WebSocketURI

WHOLE_TEXT = 0x81

tls = cache(ssl.create_default_context)


class Wire(asyncio.Protocol):
    def __init__(
        self, uri: WebSocketURI, headers: Mapping[str, str], hello: bytes, on_message: Callable[[bytes], None]
    ) -> None:
        self._protocol = ClientProtocol(uri, max_size=None)
        self._headers, self._hello, self._on_message = headers, hello, on_message
        self._fragments = b""
        self._partial, self._needed = bytearray(), 0
        """The start of a frame, and the size at which it is worth looking at again."""
        self.closed = asyncio.Event()
        self.close_code: int | None = None
        self.http_status: int | None = None
        self.failure: Exception | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        request = self._protocol.connect()
        request.headers.update(self._headers)
        self._protocol.send_request(request)
        self._flush()

    def connection_lost(self, error: Exception | None) -> None:
        self.closed.set()

    def data_received(self, data: bytes) -> None:
        """Cuts out whole text frames itself, at a fraction of the library's cost, and leaves the library the rest."""
        if self._protocol.state is State.CONNECTING:
            self._parse(data)
            return
        if self._partial:
            self._partial += data
            if len(self._partial) < self._needed:
                return
            data, self._partial = bytes(self._partial), bytearray()
        at, size = 0, len(data)
        while at < size and not self._transport.is_closing():
            start, length = at + 2, data[at + 1] & 0x7F if at + 1 < size else 0
            if length >= 126:
                start += 2 if length == 126 else 8
                length = int.from_bytes(data[at + 2 : start]) if start <= size else 0
            if (end := start + length) > size:
                self._partial, self._needed = bytearray(data[at:]), end - at
                return
            if data[at] == WHOLE_TEXT:
                self._deliver(data[start:end])
            else:
                self._parse(data[at:end])
            at = end

    def send(self, message: bytes) -> None:
        if not self._protocol.close_expected():
            self._protocol.send_text(message)
            self._flush()

    def abort(self) -> None:
        self._transport.abort()

    def _parse(self, data: bytes) -> None:
        protocol = self._protocol
        protocol.receive_data(data)
        for event in protocol.events_received():
            if not isinstance(event, Frame):
                self._open(event.status_code)  # type: ignore[union-attr]
            elif event.opcode in DATA_OPCODES:
                self._fragments += event.data
                if event.fin:
                    message, self._fragments = self._fragments, b""
                    self._deliver(message)
            elif event.opcode is Opcode.CLOSE and protocol.close_rcvd:
                self.close_code = protocol.close_rcvd.code
        self._flush()
        if self.close_code is not None:
            self._transport.close()

    def _open(self, status: int) -> None:
        if self._protocol.handshake_exc:
            self.http_status = status
            self.abort()
        else:
            self.send(self._hello)

    def _deliver(self, message: bytes) -> None:
        try:
            self._on_message(message)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            self.failure = error  # A message that breaks the protocol is a finding, and costs this connection.
            self.abort()

    def _flush(self) -> None:
        for data in self._protocol.data_to_send():
            if self._transport.is_closing():
                return
            if data:
                self._transport.write(data)
            else:
                self._transport.close()
