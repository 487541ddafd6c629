"""Starts servers on loopback, pinned to one core, and ends them. The comparison uses this too."""

import os
import resource
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

SERVER_CORE, CLIENT_CORE = min(os.sched_getaffinity(0)), max(os.sched_getaffinity(0))
KIBITZ = [sys.executable, "-m", "kibitz_cli"]
START_SECONDS = 30


def become_client() -> None:
    """Moves this process to the clients' core, and lets it and its children open all the sockets that they may."""
    os.sched_setaffinity(0, {CLIENT_CORE})
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


class Processes:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._started: list[psutil.Popen] = []

    def start(self, port: int, *command: object, core: int = SERVER_CORE) -> psutil.Process:
        """Adds `--port` to the command, and returns once it listens there."""
        words = [*map(str, command), "--port", str(port)]
        process = psutil.Popen(["taskset", "-c", str(core), *words], stdout=subprocess.DEVNULL)
        self._started.append(process)
        give_up = time.monotonic() + START_SECONDS
        while process.poll() is None and time.monotonic() < give_up:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    return process
            time.sleep(0.1)
        sys.exit(f"This did not start: {' '.join(words)}")

    def start_redis(self, appendfsync: str = "everysec") -> tuple[psutil.Process, str]:
        """Returns the process and its URL."""
        port = free_port()
        files = ["--dir", self.folder, "--save", "", "--appendonly", "yes", "--appendfsync", appendfsync]
        return self.start(port, "redis-server", "--bind", "127.0.0.1", *files), f"redis://127.0.0.1:{port}"

    def living(self) -> list[psutil.Process]:
        """With their children, because a command may be a wrapper."""
        parents = [process for process in self._started if process.poll() is None]
        return [process for parent in parents for process in (parent, *parent.children(recursive=True))]

    def kill(self) -> None:
        for process in reversed(self.living()):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        for process in self._started:
            process.wait()


@contextmanager
def temporary_processes() -> Iterator[Processes]:
    with TemporaryDirectory() as folder:
        processes = Processes(Path(folder))
        try:
            yield processes
        finally:
            processes.kill()
