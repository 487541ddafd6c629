"""Replaces the server after each save. It holds the port, so a page that connects in between only waits.

The new code is imported before the old server stops. If that fails, the old one plays on and shows the error.
"""

import signal
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing import get_context
from pathlib import Path
from threading import Event

from kibitz_cli.errors import CommandError
from kibitz_cli.reloading import child
from kibitz_cli.reloading.child import Broken, Load, Loaded, Orders, Serve, Serving
from kibitz_cli.reloading.watching import saved_files

IMPORT_SECONDS = 30

Announce = Callable[[list[str]], None]
"""Called once, when the first server answers, with some lines about its games."""


def run_reloading(orders: Orders, folders: Sequence[Path], announce: Announce) -> None:
    """Returns after SIGINT or SIGTERM."""
    stop, supervisor = Event(), _Supervisor(orders, announce)

    def on_signal(*_: object) -> None:
        if stop.is_set():
            supervisor.kill()
        stop.set()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, on_signal)
    try:
        for turn, saved in enumerate(saved_files(folders, stop)):
            if saved or turn == 0:
                supervisor.load(saved)
            if not stop.is_set():
                supervisor.attend()
    finally:
        supervisor.stop()


class _Child:
    def __init__(self, orders: Orders) -> None:
        processes = get_context("spawn")
        self._line, theirs = processes.Pipe()
        self._process = processes.Process(target=child.main, args=(orders, theirs))
        self._stop_seconds = orders.stop_seconds
        # It inherits this, so that Ctrl-C prints no traceback from a process that is still importing.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            self._process.start()
        finally:
            signal.signal(signal.SIGINT, handler)
            theirs.close()

    @property
    def is_alive(self) -> bool:
        return self._process.is_alive()

    def tell(self, order: Load | Serve | Broken) -> None:
        with suppress(OSError):  # `hear` will say that it has ended.
            self._line.send(order)

    def hear(self) -> Loaded | Serving | Broken | None:
        """Never waits for news."""
        try:
            return self._line.recv() if self._line.poll() else None
        except (EOFError, OSError):
            self.stop()
            status = self._process.exitcode or 0
            ending = f"was ended by signal {-status}" if status < 0 else f"exited with {status}"
            return Broken(f"The server's process {ending}. Save a file to start it again.")

    def stop(self) -> None:
        """Leaves it time to seal its rounds."""
        self._line.close()
        self._process.join(self._stop_seconds)
        self.kill()

    def kill(self) -> None:
        self._process.kill()
        self._process.join()


class _Supervisor:
    def __init__(self, orders: Orders, announce: Announce) -> None:
        self._orders = orders
        self._announce: Announce | None = announce
        self._spare: _Child | None = None
        self._loading: _Child | None = None
        self._server: _Child | None = None
        self._began, self._load, self._about_games = 0.0, Load(), list[str]()
        self._server_has_games = False

    def load(self, saved: set[Path]) -> None:
        if saved:
            print(f"Saved {', '.join(sorted({path.name for path in saved}))}", flush=True)
        # Someone who works on Kibitz itself changes what the spare has already imported.
        imported = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
        if self._spare and not imported.isdisjoint(map(str, saved)):
            self._spare.kill()
        self._begin(Load())

    def attend(self) -> None:
        if self._server and (news := self._server.hear()) is not None:
            self._on_server_news(news)
        if self._loading is None:
            return
        if isinstance(news := self._loading.hear(), Loaded):
            self._hand_over(self._loading, news)
        elif isinstance(news, Broken):
            self._on_not_loaded(self._loading, news)
        elif time.monotonic() > self._began + IMPORT_SECONDS:
            self._on_not_loaded(self._loading, Broken(f"Importing the game took over {IMPORT_SECONDS} s."))

    def stop(self) -> None:
        for idle in filter(None, (self._spare, self._loading)):
            idle.kill()
        if self._server:
            self._server.stop()

    def kill(self) -> None:
        if self._server:
            self._server.kill()

    def _begin(self, load: Load) -> None:
        if self._loading:
            self._loading.kill()
        self._loading = self._spare if self._spare and self._spare.is_alive else _Child(self._orders)
        self._spare, self._load, self._began = None, load, time.monotonic()
        self._loading.tell(load)

    def _hand_over(self, loaded: _Child, news: Loaded) -> None:
        if self._server:
            self._server.stop()
        self._server, self._loading = loaded, None
        self._server_has_games, self._about_games = self._load.instead is None, news.about_games
        loaded.tell(Serve())

    def _on_not_loaded(self, failed: _Child, news: Broken) -> None:
        failed.kill()
        self._loading = None
        if self._server:
            self._server.tell(news)
            self._keep_spare()
        elif self._load.instead is None:
            self._begin(Load(instead=news.text))
        else:
            raise CommandError("The server cannot start.")
        print(f"{news.text}\nWaiting for the next save.", file=sys.stderr, flush=True)

    def _on_server_news(self, news: Loaded | Serving | Broken) -> None:
        if isinstance(news, Broken):
            self._server = None
            if not self._server_has_games:
                raise CommandError("The server cannot run.")
            print(news.text, file=sys.stderr, flush=True)
            if self._loading is None:
                self._begin(Load(instead=news.text))
            return
        if self._announce:
            self._announce(self._about_games)
        elif self._server_has_games:
            print(f"Restarted in {time.monotonic() - self._began:.1f} s", flush=True)
        self._announce = None
        self._keep_spare()

    def _keep_spare(self) -> None:
        self._spare = self._spare or _Child(self._orders)
