"""A poor network on loopback, between a browser and a server."""

import asyncio
from contextlib import suppress


class LaggyRelay:
    """`async with LaggyRelay(server.port) as relay`: `relay.url` is that server, `lag_ms` later in each direction."""

    def __init__(self, port, lag_ms=60):
        self.port = port
        self.lag_ms = lag_ms
        """A test can raise it once its pages have loaded, which takes many round trips."""
        self._links = set()
        self._down = False
        self._flowing = asyncio.Event()
        self._flowing.set()

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._listener.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self._listener.close()
        self.cut()
        await asyncio.gather(*self._links, return_exceptions=True)

    def cut(self):
        """Breaks every connection, loses what was on its way, and refuses new connections until `mend`."""
        self._down = True
        for link in self._links:
            link.cancel()

    def mend(self):
        self._down = False

    def hold(self):
        """Delays everything until `release`, so that a test can make two moves cross without racing them."""
        self._flowing.clear()

    def release(self):
        self._flowing.set()

    def _accept(self, reader, writer):
        if self._down:
            writer.transport.abort()
            return
        link = asyncio.create_task(self._link(reader, writer))
        self._links.add(link)
        link.add_done_callback(self._links.discard)
        link.add_done_callback(lambda _: writer.close())

    async def _link(self, requests, back):
        with suppress(OSError):
            answers, onward = await asyncio.open_connection("127.0.0.1", self.port)
            try:
                await asyncio.gather(self._carry(requests, onward), self._carry(answers, back))
            finally:
                onward.close()

    async def _carry(self, source, sink):
        clock, on_the_way = asyncio.get_running_loop().time, asyncio.Queue()

        async def deliver():
            while True:
                due, data = await on_the_way.get()
                await asyncio.sleep(due - clock())
                await self._flowing.wait()
                if not data or sink.is_closing():
                    return sink.close()
                sink.write(data)

        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(deliver())
            with suppress(OSError):
                while data := await source.read(65_536):
                    on_the_way.put_nowait((clock() + self.lag_ms / 1000, data))
            on_the_way.put_nowait((clock() + self.lag_ms / 1000, b""))
