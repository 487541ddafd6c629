"""One open WebSocket, straight on its transport: its frames, its pings and its closing."""

import asyncio
import os
from typing import Protocol

from websockets.frames import CloseCode

from kibitz_protocol import Close
from kibitz_server.sockets.link import CLOSE_SECONDS, short_reason
from kibitz_server.sockets.sizes import too_large
from kibitz_server.standalone.connections import Connections
from kibitz_server.standalone.frame_reader import (
    BINARY,
    CLOSE,
    PING,
    PONG,
    TEXT,
    BadFrame,
    FrameReader,
    TooLarge,
    control_frame,
)

READ_SLICE_BYTES = 1024


class Listener(Protocol):
    """As `Link` has them."""

    @property
    def held(self) -> bool: ...

    @property
    def most_bytes(self) -> int: ...

    def received(self, data: bytes, is_text: bool) -> None: ...

    def filled(self) -> None: ...

    def drained(self) -> None: ...

    def closed(self) -> None: ...


class WebSocket(asyncio.Protocol):
    __slots__ = ("_connections", "_has_turn", "_listener", "_ping", "_reader", "_timer", "transport")

    def __init__(self, connections: Connections, transport: asyncio.Transport, listener: Listener) -> None:
        self._connections, self.transport = connections, transport
        self._listener: Listener | None = listener
        """None once it is closing."""
        self._reader: FrameReader | None = FrameReader()
        """None after a bad frame, as nothing behind that can be understood."""
        self._has_turn = False
        self._ping: bytes | None = None
        """The payload of a ping that is not answered yet."""
        self._timer = asyncio.get_running_loop().call_later(connections.settings.ping_seconds, self._keep_alive)

    @property
    def closing(self) -> bool:
        return self._listener is None

    def hand_to(self, listener: Listener) -> None:
        self._listener = listener

    def close(self, code: int, reason: str) -> None:
        if self._listener is not None:
            self._send_close(code.to_bytes(2) + short_reason(reason).encode())

    def stop(self) -> None:
        self.close(Close.RESTARTING, "The server is stopping.")

    def update_reading(self) -> None:
        """Reads from the client only when all that it sent before has been dealt with."""
        if self.transport.is_closing():
            return
        held = self._listener is not None and self._listener.held
        if not held and not self._has_turn and self._reader is not None and self._reader.has_more:
            self._has_turn = True
            self._connections.turnstile.add(self._take_turn)
        (self.transport.pause_reading if held or self._has_turn else self.transport.resume_reading)()

    def data_received(self, data: bytes) -> None:
        reader, listener = self._reader, self._listener
        if reader is None:
            return
        if listener is not None and (text := reader.lone_text(data)) is not None:
            listener.received(text, True)
            return
        reader.add(data)
        if len(data) > READ_SLICE_BYTES:
            self.update_reading()
        else:
            self._read_slice()

    def pause_writing(self) -> None:
        if self._listener is not None:
            self._listener.filled()

    def resume_writing(self) -> None:
        if self._listener is not None:
            # Not from within the transport's own write callback.
            asyncio.get_running_loop().call_soon(self._listener.drained)

    def connection_lost(self, exc: Exception | None) -> None:
        self._connections.open.discard(self)
        self._timer.cancel()
        self._let_listener_go()

    def _take_turn(self) -> None:
        self._has_turn = False
        self._read_slice()

    def _read_slice(self) -> None:
        """Parses one slice in a turn of the event loop, so that a flood cannot delay other sockets' moves."""
        if (reader := self._reader) is None:
            return
        stop_at = reader.unread_bytes - READ_SLICE_BYTES
        try:
            while reader.has_more and reader.unread_bytes > stop_at and not self.transport.is_closing():
                listener = self._listener
                if listener is not None and listener.held:
                    break
                most = self._connections.settings.max_message_bytes if listener is None else listener.most_bytes
                if frame := reader.next(most):
                    self._on_frame(*frame)
        except TooLarge:
            self._fail(Close.TOO_LARGE, too_large(self._connections.settings))
        except BadFrame as error:
            self._fail(error.code, error.reason)
        self.update_reading()

    def _on_frame(self, opcode: int, payload: bytes) -> None:
        if opcode == CLOSE:
            if self._listener is not None:
                self._send_close(payload)
            self.transport.close()
        elif self._listener is None:
            return
        elif opcode in (TEXT, BINARY):
            self._listener.received(payload, opcode == TEXT)
        elif opcode == PING:
            self.transport.write(control_frame(PONG, payload))
        elif opcode == PONG and payload == self._ping:
            self._ping = None

    def _fail(self, code: CloseCode | Close, reason: str) -> None:
        self._reader = None
        self.close(code, reason)

    def _send_close(self, payload: bytes) -> None:
        """The connection lasts until the client answers, as closing it on unread data could lose this frame."""
        self._let_listener_go()
        self._timer.cancel()
        if not self.transport.is_closing():
            self.transport.write(control_frame(CLOSE, payload))
        self._timer = asyncio.get_running_loop().call_later(CLOSE_SECONDS, self.transport.abort)
        self.update_reading()

    def _let_listener_go(self) -> None:
        listener, self._listener = self._listener, None
        if listener is not None:
            listener.closed()

    def _keep_alive(self) -> None:
        if self._ping is not None or self.transport.is_closing():
            self.transport.abort()
            return
        self._ping = os.urandom(4)
        self._timer = asyncio.get_running_loop().call_later(self._connections.settings.ping_seconds, self._keep_alive)
        self.transport.write(control_frame(PING, self._ping))
