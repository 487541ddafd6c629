"""Runs the app under uvicorn until a signal ends it."""

import asyncio
import logging
import signal
import socket
import sys
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import partial
from typing import Any

import uvicorn
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from kibitz_server.app import App
from kibitz_server.settings import Settings
from kibitz_server.standalone.admission import Admission
from kibitz_server.standalone.collector import collect_garbage
from kibitz_server.standalone.connections import Connections
from kibitz_server.standalone.http_protocol import HttpProtocol, counting_answers

GRACE_SECONDS = 2
KEEP_ALIVE_SECONDS = 10
"""Longer than the 5 s for which httpx reuses a connection, or a request could meet one that is just closing."""
SWITCH_SECONDS = 0.0005
"""How long the rooms wait for their turn while a bot computes on another thread. Python's own is ten times this."""

Companion = Callable[[], Coroutine[Any, Any, None]]


@asynccontextmanager
async def accompanied(companions: Sequence[Companion]) -> AsyncIterator[None]:
    running = [asyncio.create_task(companion()) for companion in companions]
    try:
        yield
    finally:
        for task in running:
            task.cancel()
        for task in running:
            with suppress(asyncio.CancelledError):
                await task


class _Server(uvicorn.Server):
    def __init__(
        self, config: uvicorn.Config, app: App, connections: Connections, companions: Sequence[Companion]
    ) -> None:
        super().__init__(config)
        self._app, self._connections, self._companions = app, connections, companions

    async def main_loop(self) -> None:
        # They end while the server still answers, so that the demo can delete its rooms.
        async with accompanied(self._companions):
            await super().main_loop()
        self._app.stop_waiting()
        self._connections.stop()

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        # uvicorn would raise the signal again as it returns, before the store is closed.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self.handle_exit)
        yield


def run_server(
    app: App, settings: Settings, listener: socket.socket, proxies: Sequence[str], companions: Sequence[Companion]
) -> None:
    """Companions start once the server answers, and are cancelled when it stops."""
    proxied: Any = ProxyHeadersMiddleware(app, list(proxies)) if proxies else app  # type: ignore[arg-type]
    connections = Connections(proxied, settings)
    config = uvicorn.Config(
        counting_answers(proxied),
        http=partial(HttpProtocol, connections),  # type: ignore[arg-type]
        ws=partial(Admission, connections),  # type: ignore[arg-type]
        lifespan="off",
        backlog=8192,
        proxy_headers=False,
        timeout_graceful_shutdown=GRACE_SECONDS,
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        server_header=False,
        # An access log would hold room ids, and the answer in a `?code=` link.
        access_log=False,
        log_config=None,
        log_level="error",
    )
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    _allow_many_sockets()
    sys.setswitchinterval(SWITCH_SECONDS)
    with asyncio.Runner(loop_factory=_new_loop) as runner:
        runner.run(_serve(app, _Server(config, app, connections, companions), connections, listener))


async def _serve(app: App, server: uvicorn.Server, connections: Connections, listener: socket.socket) -> None:
    async with app.lifespan(), accompanied([partial(collect_garbage, connections.open)]):
        await server.serve([listener])
        await connections.wait_stopped()


def _new_loop() -> asyncio.AbstractEventLoop:
    if sys.platform == "win32" or sys.implementation.name != "cpython":  # uvloop is not installed there.
        return asyncio.new_event_loop()
    import uvloop

    return uvloop.new_event_loop()


def _allow_many_sockets() -> None:
    if sys.platform != "win32":
        import resource

        _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (65_536 if hard == resource.RLIM_INFINITY else hard, hard))
