"""A stretch of network on loopback that can be cut."""

import asyncio

FIRST_BYTES = 256


class Relay:
    """Passes each connection on to a port."""

    def __init__(self, target_port: int) -> None:
        self._target_port = target_port
        self._ends: dict[_End, _End] = {}
        """From the caller's end of each connection to the other."""
        self.port = 0

    async def __aenter__(self) -> "Relay":
        self._server = await asyncio.start_server(self._connect, "127.0.0.1", 0, backlog=4096)
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_: object) -> None:
        self._server.close()
        self._abort()

    async def cut(self, deaf_seconds: float, naming: bytes = b"") -> None:
        """First answers are lost while requests still arrive, which is the hard case. Then the connections break.

        It takes only those whose first bytes have `naming` in them.
        """
        for end in self._callers(naming):
            end.deaf = True
        await asyncio.sleep(deaf_seconds)
        self._abort(naming)

    def _callers(self, naming: bytes) -> list["_End"]:
        return [end for end, onward in self._ends.items() if naming in onward.first_bytes]

    def _abort(self, naming: bytes = b"") -> None:
        for end in self._callers(naming):
            end.writer.transport.abort()

    async def _connect(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        caller = _End(writer)
        try:
            answers, onward = await asyncio.open_connection("127.0.0.1", self._target_port)
            self._ends[caller] = _End(onward)
            await asyncio.gather(self._ends[caller].feed(reader), caller.feed(answers))
        except OSError:
            writer.transport.abort()
        finally:
            self._ends.pop(caller, None)


class _End:
    def __init__(self, writer: asyncio.StreamWriter) -> None:
        self.writer = writer
        self.deaf = False
        self.first_bytes = b""

    async def feed(self, source: asyncio.StreamReader) -> None:
        try:
            while (data := await source.read(65_536)) and not self.writer.is_closing():
                self.first_bytes += data[: FIRST_BYTES - len(self.first_bytes)]
                if not self.deaf:
                    self.writer.write(data)
                    await self.writer.drain()
        except OSError:
            pass
        finally:
            self.writer.close()
