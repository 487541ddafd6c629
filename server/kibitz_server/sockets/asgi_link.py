"""A link that needs only ASGI, for a site that mounts Kibitz under its own server."""

import asyncio
from contextlib import suppress

from starlette.types import Message, Receive, Send

from kibitz_server.audience.frames import payloads
from kibitz_server.settings import Settings
from kibitz_server.sockets.link import CLOSE_SECONDS, Link, Receiver


def content_of(event: Message) -> tuple[bytes, bool]:
    """A message's bytes, and whether it is text."""
    text = event.get("text")
    return (event.get("bytes") or b"", False) if text is None else (text.encode(), True)


class AsgiLink(Link):
    def __init__(self, settings: Settings, receive: Receive, send: Send) -> None:
        super().__init__(settings)
        self._receive, self._send = receive, send
        self._outbox: asyncio.Queue[bytes | Message] = asyncio.Queue()
        self._unsent_bytes = 0
        self._allowance = settings.max_unsent_bytes
        self._reading = asyncio.Event()
        self._reading.set()
        self._ended = asyncio.Event()
        self.write = self._write

    async def run(self, receiver: Receiver) -> None:
        self._receiver = receiver
        halves = [asyncio.create_task(self._read()), asyncio.create_task(self._keep_writing())]
        try:
            receiver.on_open()
            await self._ended.wait()
        finally:
            self.closed()
            for half in halves:
                half.cancel()

    def write_snapshot(self, head: bytes, body: bytes) -> None:
        self._allowance = self._settings.max_unsent_bytes + len(body)
        self._write(head + body)

    def _write(self, frames: bytes) -> None:
        # Only what is already waiting counts, as these bytes have had no chance to leave.
        if self._unsent_bytes > self._allowance:
            self.filled()
        self._outbox.put_nowait(frames)
        self._unsent_bytes += len(frames)

    def _unsent(self) -> int:
        return self._unsent_bytes

    def _update_reading(self) -> None:
        (self._reading.clear if self.held else self._reading.set)()

    def _send_close(self, code: int, reason: str) -> None:
        self._outbox.put_nowait({"type": "websocket.close", "code": int(code), "reason": reason})
        asyncio.get_running_loop().call_later(CLOSE_SECONDS, self._ended.set)

    async def _read(self) -> None:
        try:
            while await self._reading.wait() and (event := await self._receive())["type"] == "websocket.receive":
                self.received(*content_of(event))
        finally:
            self._ended.set()

    async def _keep_writing(self) -> None:
        # Servers differ in what they raise once the socket has closed.
        with suppress(Exception):
            while isinstance(item := await self._outbox.get(), bytes):
                for payload in payloads(item):
                    await self._send({"type": "websocket.send", "text": payload.decode()})
                self._unsent_bytes -= len(item)
                if not self._unsent_bytes:
                    self.drained()
            await self._send(item)
        self._ended.set()
