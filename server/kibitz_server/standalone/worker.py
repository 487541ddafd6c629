"""One worker of `kibitz serve --workers`. Its argument is a socket to the supervisor, which sends its orders."""

import asyncio
import os
import pickle
import shutil
import signal
import socket
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from kibitz_engines.game import AnyGame
from kibitz_server.app import create_app
from kibitz_server.games.errors import GameError
from kibitz_server.settings import Settings
from kibitz_server.standalone.process import run_server

METRICS_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
ORPHAN_SECONDS = 5


class Orders(NamedTuple):
    settings: Settings
    load_games: Callable[[], list[type[AnyGame]]]
    """Each worker calls this, because a game with its word list cannot be pickled."""
    trusted_proxies: Sequence[str]
    family: socket.AddressFamily
    address: Any
    seal_seconds: float


def main() -> None:
    line = socket.socket(fileno=int(sys.argv[1]))
    line.set_inheritable(False)
    try:
        with line.makefile("rb") as incoming:
            orders: Orders = pickle.load(incoming)
        app = create_app(orders.settings, orders.load_games())
    except (EOFError, GameError) as error:
        sys.exit(f"kibitz: A worker cannot start: {error}")
    # A socket of its own, which dies with it. So the kernel shares out connections evenly, and only among the living.
    listener = socket.socket(orders.family)
    for option in (socket.SO_REUSEADDR, socket.SO_REUSEPORT):
        listener.setsockopt(socket.SOL_SOCKET, option, 1)
    listener.bind(orders.address)
    run_server(
        app, orders.settings, listener, orders.trusted_proxies, [partial(_follow_supervisor, line, orders.seal_seconds)]
    )


async def _follow_supervisor(line: socket.socket, seal_seconds: float) -> None:
    """Says that this worker is serving, and stops it when the supervisor is gone, however that came about."""
    loop = asyncio.get_running_loop()
    line.setblocking(False)
    with suppress(OSError):
        await loop.sock_sendall(line, b".")
        await loop.sock_recv(line, 1)
    shutil.rmtree(os.environ[METRICS_FOLDER], ignore_errors=True)
    # Nobody is left to kill a worker whose shutdown hangs.
    signal.alarm(ORPHAN_SECONDS + round(seal_seconds))
    signal.raise_signal(signal.SIGTERM)
