"""A real server in the test's own event loop, with a round in play and clients connected to it."""

import asyncio
import socket
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import uvicorn
from starlette.types import ASGIApp

from kibitz_client import Client, Room, Seat
from kibitz_engines import Mode, Seating
from kibitz_engines.game import AnyGame, seat_limits, seating_of
from kibitz_server import Settings, create_app


@dataclass(frozen=True)
class Table:
    client: Client
    """For HTTP, and for more connections. `client.url` is the server's address."""
    seats: list[Seat]
    players: list[Room]
    """A connection for each seat. The host's is first."""
    spectator: Room


@asynccontextmanager
async def open_table(
    game: type[AnyGame], options: Mapping[str, Any] | None = None, *, mode: Mode | None = None, seats: int | None = None
) -> AsyncIterator[Table]:
    """The default is the game's first mode, with as few seats as it allows."""
    mode, hosted = mode or game.modes[0], (seating_of(game) or Seating()).hosted
    count = seats or (1 if mode == "solo" else seat_limits(game)[0] + hosted)
    async with _serving_game(game) as url, Client(url, timeout=30) as client, AsyncExitStack() as stack:
        host = await client.create(game.name, options, mode=mode)
        taken = [host, *[await client.join(host.room, host.invite) for _ in range(count - 1)]]
        players = [await stack.enter_async_context(client.play(seat)) for seat in taken]
        spectator = await stack.enter_async_context(client.watch(host.room))
        if mode in ("versus", "race"):
            await players[0].start(countdown_ms=0)
        for room in (*players, spectator):
            await _until_started(room)
        yield Table(client, taken, players, spectator)


async def _until_started(room: Room) -> None:
    await room.until(lambda: room.view.room["phase"] in ("playing", "finished"))


@asynccontextmanager
async def _serving_game(game: type[AnyGame]) -> AsyncIterator[str]:
    with TemporaryDirectory() as folder:
        settings = Settings(store=str(Path(folder, "kibitz.db")), rate_limits=False, log_error_text=True)
        async with serving(create_app(settings, [game])) as url:
            yield url


@asynccontextmanager
async def serving(app: ASGIApp) -> AsyncIterator[str]:
    """Runs an app on a free port of loopback, and gives its URL."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(app, lifespan="on", log_config=None, access_log=False))
        running = asyncio.create_task(server.serve([listener]))
        try:
            # The socket already listens, so an early request waits for the server.
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            await running
