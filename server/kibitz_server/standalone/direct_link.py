"""A link straight to uvicorn's transport. ASGI's `send` costs three times as much for each viewer.

Once a viewer is admitted its ASGI call ends, which also frees that call's memory.
uvicorn does not make these parts public, so its version is pinned.
"""

import asyncio
from typing import Any

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame, apply_mask  # type: ignore[attr-defined]
from websockets.http11 import Request

from kibitz_server.audience.frames import header
from kibitz_server.settings import Settings
from kibitz_server.sockets.asgi_link import content_of
from kibitz_server.sockets.link import CLOSE_SECONDS, EXTENSION, Link, Receiver
from kibitz_server.standalone.http_protocol import Turnstile

READ_SLICE_BYTES = 1024
TEXT = 0x81
SHORT_FRAME_BYTES = {bytes([0x80 | length]): 6 + length for length in range(126)}
"""A masked frame's whole length, by its second byte."""
_UNUSED = asyncio.Event()


class DirectLink(Link):
    __slots__ = ("_protocol", "_transport")

    def __init__(self, settings: Settings, protocol: "DirectProtocol") -> None:
        super().__init__(settings)
        self._protocol, self._transport = protocol, protocol.transport
        self.write = self._transport.write

    async def run(self, receiver: Receiver) -> None:
        self._receiver = receiver
        if self._protocol.close_sent or self._transport.is_closing():
            self.closed()
            return
        early = self._protocol.hand_over(self)
        self.hold()
        try:
            receiver.on_open()
        except BaseException:
            self._transport.abort()
            raise
        for event in early:
            self.received(*content_of(event))
        self.release()

    def write_snapshot(self, head: bytes, body: bytes) -> None:
        self._transport.set_write_buffer_limits(high=self._settings.max_unsent_bytes + len(body), low=0)
        self._transport.writelines((head, body))

    def put_nowait(self, event: object) -> None:
        """Stands in for uvicorn's queue, which from now on would get nothing but the disconnect."""
        self.closed()

    def _unsent(self) -> int:
        return self._transport.get_write_buffer_size()

    def _update_reading(self) -> None:
        self._protocol.update_reading()

    def _send_close(self, code: int, reason: str) -> None:
        protocol = self._protocol
        if protocol.close_sent or self._transport.is_closing():
            return
        protocol.conn.send_close(code, reason)
        self._transport.write(b"".join(protocol.conn.data_to_send()))
        protocol.close_sent = True
        protocol.close_timer = protocol.loop.call_later(CLOSE_SECONDS, self._transport.abort)
        self._update_reading()


class DirectProtocol(WebSocketsSansIOProtocol):
    """uvicorn's `ws` protocol. It behaves as its base does until the app asks for a link."""

    link: DirectLink | None = None

    def __init__(self, *, turnstile: Turnstile, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._turnstile = turnstile
        self._unread = b""
        self._unparsed = 0
        """Bytes that the parser has of a frame that is not whole yet."""

    def handle_connect(self, event: Request) -> None:
        super().handle_connect(event)
        if not self.close_sent:
            self.scope["extensions"][EXTENSION] = {"make": lambda settings: DirectLink(settings, self)}

    def hand_over(self, link: DirectLink) -> list[Any]:
        """Returns the messages that came after the hello."""
        early = [self.queue.get_nowait() for _ in range(self.queue.qsize())]
        self.link, self.queue, self.writable = link, link, _UNUSED  # type: ignore[assignment]
        del self.request, self.response
        return early

    async def run_asgi(self) -> None:
        try:
            await self.app(self.scope, self.receive, self.send)
        except Exception:
            self.logger.exception("A socket's handler failed")
            self.send_500_response()
        finally:
            del self.scope
            if self.link is None and self.close_timer is None:
                self.transport.close()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        # Without these two cycles a socket's memory is freed at once, and not by a long pause of the collector.
        if self.link is not None:
            del self.link, self.queue
        self.conn.parser.close()

    def data_received(self, data: bytes) -> None:
        link = self.link
        if link is None or self._unread or len(data) > READ_SLICE_BYTES:
            self._wait_for_a_turn(data)
        elif data[0] == TEXT and len(data) == SHORT_FRAME_BYTES.get(data[1:2]) and not (self._unparsed or self.frames):
            # Nearly every move is one short text frame by itself, and the general parser costs ten times this.
            link.received(apply_mask(data[6:], data[2:6]), True)
        else:
            self._parse(data)

    def update_reading(self) -> None:
        if not self.transport.is_closing():
            wait = self._unread or (self.read_paused if self.link is None else self.link.held and not self.close_sent)
            (self.transport.pause_reading if wait else self.transport.resume_reading)()

    def send_receive_event_to_app(self) -> None:
        if self.link is None:
            super().send_receive_event_to_app()
        else:
            frames, self.frames = self.frames, []
            self.link.received(b"".join(frames), self.curr_msg_data_type == "text")

    def pause_writing(self) -> None:
        if self.link is None:
            super().pause_writing()
        else:
            self.link.filled()

    def resume_writing(self) -> None:
        if self.link is None:
            super().resume_writing()
        else:
            # Not from within the transport's own write callback.
            self.loop.call_soon(self.link.drained)

    def keepalive_timeout(self) -> None:
        self.transport.abort()

    def shutdown(self) -> None:
        super().shutdown()
        self._abort_unless_flushed()

    def handle_events(self) -> None:
        for event in self.conn.events:
            if isinstance(event, Frame):
                self._unparsed -= len(header(len(event.data))) + 4 + len(event.data)
        super().handle_events()
        if self.transport.is_closing():
            self._abort_unless_flushed()

    def handle_parser_exception(self) -> None:
        super().handle_parser_exception()
        self._abort_unless_flushed()

    def _abort_unless_flushed(self) -> None:
        """Closing waits for the write buffer, which a viewer that has stopped reading never empties."""
        if self.close_timer is None:
            self.close_timer = self.loop.call_later(CLOSE_SECONDS, self.transport.abort)

    def _parse(self, data: bytes) -> None:
        self._unparsed += len(data)
        super().data_received(data)

    def _wait_for_a_turn(self, data: bytes) -> None:
        """Parses new sockets and large reads one slice per loop turn, so that they cannot delay moves."""
        if not self.handshake_initiated:  # The upgrade request has already waited, in `HttpProtocol`.
            super().data_received(data)
            return
        if not self._unread:
            self._turnstile.add(self._read_slice)
        self._unread += data
        self.update_reading()

    def _read_slice(self) -> None:
        if self.transport.is_closing():
            return
        data, self._unread = self._unread[:READ_SLICE_BYTES], self._unread[READ_SLICE_BYTES:]
        if self._unread:
            self._turnstile.add(self._read_slice)
        self._parse(data)
        self.update_reading()
