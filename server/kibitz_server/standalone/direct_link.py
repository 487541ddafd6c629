"""A link straight to the transport. ASGI's `send` costs three times as much for each viewer."""

from kibitz_server.settings import Settings
from kibitz_server.sockets.link import Link, Receiver
from kibitz_server.standalone.websocket import WebSocket


class DirectLink(Link):
    __slots__ = ("_socket", "_transport")

    def __init__(self, settings: Settings, socket: WebSocket) -> None:
        super().__init__(settings)
        self._socket, self._transport = socket, socket.transport
        self.write = self._transport.write

    async def run(self, receiver: Receiver) -> None:
        """Returns at once. So the socket's ASGI call ends, which also frees that call's memory."""
        self._receiver = receiver
        if self._socket.closing or self._transport.is_closing():
            self.closed()
            return
        self._socket.hand_to(self)
        receiver.on_open()
        self._socket.update_reading()

    def write_snapshot(self, head: bytes, body: bytes) -> None:
        self._transport.set_write_buffer_limits(high=self._settings.max_unsent_bytes + len(body), low=0)
        self._transport.writelines((head, body))

    def _unsent(self) -> int:
        return self._transport.get_write_buffer_size()

    def _update_reading(self) -> None:
        self._socket.update_reading()

    def _send_close(self, code: int, reason: str) -> None:
        self._socket.close(code, reason)
