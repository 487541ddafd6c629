"""A stand-in on loopback for the two outside word services."""

import asyncio
import json
from contextlib import asynccontextmanager, suppress


class WordService:
    """Gives each request the current `answer`: a status and a body, or "hang" or "drop"."""

    def __init__(self):
        self.url, self.answer, self.asked = "", (200, []), []

    async def _serve(self, reader, writer):
        with suppress(ConnectionError, asyncio.IncompleteReadError):
            self.asked.append((await reader.readuntil(b"\r\n\r\n")).split()[1].decode())
            if self.answer == "hang":
                await reader.read()
            elif self.answer != "drop":
                status, body = self.answer
                text = body if isinstance(body, bytes) else json.dumps(body).encode()
                writer.write(b"HTTP/1.1 %d X\r\nContent-Length: %d\r\n\r\n%s" % (status, len(text), text))
                await writer.drain()
        writer.close()

    @asynccontextmanager
    async def running(self):
        async with await asyncio.start_server(self._serve, "127.0.0.1", 0) as server:
            self.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
            yield self
