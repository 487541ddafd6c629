"""The servers that can be measured, and how each is started."""

import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from comparison import joining
from measure_scale.processes import Processes, free_port

PEERS_FOLDER = Path(__file__).with_name("peers")


@dataclass(frozen=True)
class Server:
    command: Sequence[object]
    join: joining.Joining
    appendfsync: str | None = None
    """The setting of its Redis, if it has one."""
    sqlite: bool = False

    def start(self, processes: Processes) -> int:
        """Returns its port."""
        store: list[object] = []
        if self.appendfsync:
            _, url = processes.start_redis(self.appendfsync)
            store = ["--store", url]
        elif self.sqlite:
            store = ["--store", processes.folder / "kibitz.db"]
        port = free_port()
        processes.start(port, *self.command, *store)
        return port


def kibitz_servers(name: str, command: Sequence[str]) -> dict[str, Server]:
    serve = [*command, "serve", "--host", "127.0.0.1", "--no-rate-limits"]
    return {
        name: Server(serve, joining.kibitz, appendfsync="everysec"),
        f"{name}-fsync": Server(serve, joining.kibitz, appendfsync="always"),
        f"{name}-sqlite": Server(serve, joining.kibitz, sqlite=True),
    }


_COLYSEUS = ["node", PEERS_FOLDER / "colyseus.js"]
PEERS = {
    "colyseus": Server(_COLYSEUS, joining.colyseus),
    "colyseus-50ms": Server([*_COLYSEUS, "--merge-ms", 50], joining.colyseus),
    "colyseus-stored": Server(_COLYSEUS, joining.colyseus, appendfsync="everysec"),
    "socketio": Server(["node", PEERS_FOLDER / "socketio.js"], joining.socketio),
    "ws": Server(["node", PEERS_FOLDER / "ws.js"], joining.ws),
}


def install_peers() -> None:
    """Does nothing if the versions in package.json are installed already."""
    wanted, stamp = (PEERS_FOLDER / "package.json").read_text(), PEERS_FOLDER / "node_modules/.installed"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    if not shutil.which("npm"):
        sys.exit("The other servers need Node.js 20 or later, and npm.")
    print(f"Installing the other servers in {stamp.parent}", file=sys.stderr)
    install = ["npm", "install", "--loglevel=error", "--no-package-lock", "--no-audit", "--no-fund", "--ignore-scripts"]
    if subprocess.run(install, cwd=PEERS_FOLDER, stdout=sys.stderr).returncode:
        sys.exit("npm could not install them.")
    stamp.write_text(wanted)
