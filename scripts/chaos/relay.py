"""A stretch of network on loopback that can be cut."""

import asyncio


class Relay:
    """Passes each connection on to a port."""

    def __init__(self, target_port: int) -> None:
        self._target_port = target_port
        self._ends: set[_End] = set()
        self.port = 0

    async def __aenter__(self) -> "Relay":
        self._server = await asyncio.start_server(self._connect, "127.0.0.1", 0, backlog=4096)
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_: object) -> None:
        self._server.close()
        self._abort()

    async def cut(self, deaf_seconds: float) -> None:
        """First answers are lost while requests still arrive, which is the hard case. Then every connection breaks."""
        for end in self._ends:
            end.deaf = True
        await asyncio.sleep(deaf_seconds)
        self._abort()

    def _abort(self) -> None:
        for end in self._ends:
            end.writer.transport.abort()

    async def _connect(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._ends.add(caller := _End(writer))
        try:
            answers, onward = await asyncio.open_connection("127.0.0.1", self._target_port)
            await asyncio.gather(_End(onward).feed(reader), caller.feed(answers))
        except OSError:
            writer.transport.abort()
        finally:
            self._ends.remove(caller)


class _End:
    def __init__(self, writer: asyncio.StreamWriter) -> None:
        self.writer = writer
        self.deaf = False

    async def feed(self, source: asyncio.StreamReader) -> None:
        try:
            while (data := await source.read(65_536)) and not self.writer.is_closing():
                if not self.deaf:
                    self.writer.write(data)
                    await self.writer.drain()
        except OSError:
            pass
        finally:
            self.writer.close()
