"""One server process. It starts ahead of need, so that a restart has only the game left to import.

The supervisor sends `Load`, hears `Loaded` or `Broken`, sends `Serve`, and hears `Serving`. After that it sends only
`Broken`, about a later save. Closing the line stops the process at any stage.
"""

import argparse
import importlib
import os
import signal
import socket
import sys
import time
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from threading import Event, Thread
from typing import NamedTuple

from kibitz_cli.game_flags import describe_own_games, games_from
from kibitz_server import App, Settings
from kibitz_server.authoring.access import Exposure
from kibitz_server.authoring.problems import Problems, explain
from kibitz_server.authoring.routes import AuthoringRoutes
from kibitz_server.games.errors import GameError
from kibitz_server.standalone.addresses import local_url
from kibitz_server.standalone.process import Companion, run_server
from kibitz_server.stores.errors import StoreError

GOODBYE_SECONDS = 4


class Orders(NamedTuple):
    arguments: argparse.Namespace
    settings: Settings
    listener: socket.socket
    exposure: Exposure

    @property
    def stop_seconds(self) -> float:
        return GOODBYE_SECONDS + self.settings.seal_seconds


class Load(NamedTuple):
    instead: str | None = None
    """A failure to show, on a server with no games. Such a server can change no room."""


class Loaded(NamedTuple):
    about_games: list[str]


class Broken(NamedTuple):
    text: str


class Serve(NamedTuple):
    pass


class Serving(NamedTuple):
    pass


def main(orders: Orders, line: Connection) -> None:
    with suppress(EOFError, ConnectionError):
        _run(orders, line, line.recv())


def _run(orders: Orders, line: Connection, load: Load) -> None:
    problems, may_serve = Problems(load.instead), Event()
    Thread(target=_follow_supervisor, args=(line, problems, may_serve, orders.stop_seconds), daemon=True).start()
    # Python takes a cached module for current if the file has the same size and was saved in the same second.
    sys.dont_write_bytecode = True
    importlib.invalidate_caches()
    try:
        games = [] if load.instead else games_from(orders.arguments)
        app = App(orders.settings, games, None, None, _wrap_http=partial(AuthoringRoutes, problems, orders.exposure))
    except (Exception, SystemExit) as error:
        line.send(Broken(_why_not_loaded(error)))
        return
    line.send(Loaded(describe_own_games(games)))
    may_serve.wait()

    async def say_serving() -> None:
        with suppress(OSError):
            line.send(Serving())

    companions: list[Companion] = [say_serving]
    if orders.arguments.demo:
        from kibitz_cli.demo import run_demo

        companions.append(partial(run_demo, local_url(orders.listener)))
    try:
        run_server(app, orders.settings, orders.listener, orders.arguments.trusted_proxies, companions)
    except StoreError as error:
        sys.exit(f"kibitz: {error}")


def _why_not_loaded(error: BaseException) -> str:
    if isinstance(error, GameError):
        return explain(error.__cause__, otherwise=str(error)) if error.__cause__ else str(error)
    return explain(error)


def _follow_supervisor(line: Connection, problems: Problems, may_serve: Event, stop_seconds: float) -> None:
    with suppress(EOFError, OSError):
        while True:
            if isinstance(order := line.recv(), Broken):
                problems.not_loaded(order.text)
            else:
                may_serve.set()
    signal.raise_signal(signal.SIGTERM)
    # The supervisor may have been killed, and then nobody else would end a shutdown that hangs.
    time.sleep(stop_seconds)
    os._exit(1)
