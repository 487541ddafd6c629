"""Real servers on loopback, each a child process that a test can kill and start again."""

import atexit
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path

import pytest

TESTS = Path(__file__).parent.parent
ROOT = TESTS.parent
KIBITZ = [sys.executable, "-m", "kibitz_cli"]
_CONFIGS = tempfile.TemporaryDirectory(prefix="kibitz-configs-")
atexit.register(_CONFIGS.cleanup)


# A port that the system picks could be picked again, for another test, while its server is starting or restarting.
# So these lie below the system's range, and each worker has its own.
_OWN_PORTS = range(12_000 + int(os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:]) % 8, 32_000, 8)
_ports = islice(cycle(_OWN_PORTS), os.getpid() * 997 % len(_OWN_PORTS), None)


def free_port():
    while True:
        with suppress(OSError), socket.create_server(("127.0.0.1", port := next(_ports))):
            return port


def require(program, how):
    """The path of a program that a test needs. In CI a skip fails the run."""
    return shutil.which(program) or pytest.skip(f"{program} is not installed: {how}")


def clean_environment(**extra):
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("KIBITZ_", "REDIS_URL"))}
    # Each command is a new player unless a test says otherwise, and none touches the real config folder.
    config = Path(_CONFIGS.name, uuid.uuid4().hex)
    return {**kept, "PYTHONPATH": str(TESTS), "KIBITZ_CONFIG_DIR": str(config), **extra}


class Process:
    def __init__(self, command, port, folder, env=None):
        self.command, self.port, self.folder = [str(word) for word in command], port, Path(folder)
        self.env = clean_environment(**(env or {}))
        self.log_path = self.folder / f"{port}.log"
        self.child = None

    @property
    def log(self):
        return self.log_path.read_text()

    def start(self):
        with self.log_path.open("a") as log:
            self.child = subprocess.Popen(self.command, cwd=self.folder, env=self.env, stdout=log, stderr=log)
        give_up = time.monotonic() + 60
        while not self._listening():
            if self.child.poll() is not None or time.monotonic() > give_up:
                self.kill()
                pytest.fail(f"{self.command} did not start:\n{self.log}")
            time.sleep(0.02)
        return self

    def kill(self):
        """`kill -9`."""
        self.child.kill()
        self.child.wait()

    def restart(self):
        self.kill()
        return self.start()

    def _listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class Redis(Process):
    def __init__(self, folder, *flags):
        program, port = require("redis-server", "apt install redis-server, or brew install redis"), free_port()
        settings = ["--port", port, "--bind", "127.0.0.1", "--save", "", "--appendonly", "yes", "--dir", folder]
        super().__init__([program, *settings, *flags], port, folder)
        self.url = f"redis://127.0.0.1:{port}"


class Server(Process):
    def __init__(self, folder, store, *flags, env=None):
        port = free_port()
        super().__init__([*KIBITZ, "serve", "--port", port, "--store", store, *flags], port, folder, env)
        self.store = store
        self.url = f"http://127.0.0.1:{port}"
        self.ws_url = f"ws://127.0.0.1:{port}"
