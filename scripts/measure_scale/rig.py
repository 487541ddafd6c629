"""A server and its Redis on one core. Their clients run on another."""

import asyncio
import json
import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import psutil
from processes import CLIENT_CORE, KIBITZ, SERVER_CORE, free_port, temporary_processes

from kibitz_client import Client

FLAGS = str(Path(__file__).with_name("flags.py"))
Figures = dict[str, float]


def cpu_seconds(process: psutil.Process) -> float:
    """Finer than `cpu_times`, which counts in hundredths."""
    tasks = Path(f"/proc/{process.pid}/task").iterdir()
    return sum(int((task / "schedstat").read_text().split()[0]) for task in tasks) / 1e9


def p99(values: list[float]) -> float:
    return sorted(values)[len(values) * 99 // 100]


class Rig:
    def __init__(
        self, folder: Path, client: Client, servers: dict[str, psutil.Process], redis: psutil.Process, store_url: str
    ) -> None:
        """`servers` are by URL. `client` and `server` are the first one's."""
        self.folder, self.client, self.redis, self.store_url = folder, client, redis, store_url
        self.urls, self.servers, self.server = list(servers), list(servers.values()), servers[client.url]

    @property
    def cpu(self) -> float:
        return sum(map(cpu_seconds, [*self.servers, self.redis]))

    @property
    def mib(self) -> float:
        return float(self.server.memory_info().rss / 2**20)

    def socket_url(self, room: str) -> str:
        return f"{self.client.url.replace('http', 'ws', 1).rstrip('/')}/ws/{room}"

    async def metric(self, name: str) -> float:
        lines = (line.split() for line in (await self.client.metrics()).splitlines())
        return next(float(words[1]) for words in lines if words[0] == f"kibitz_{name}")

    async def until_metric(self, name: str, value: float) -> None:
        async with asyncio.timeout(120):
            while await self.metric(name) != value:
                await asyncio.sleep(0.2)

    async def load(self, *groups: dict[str, Any], **run: Any) -> Any:
        """Runs `kibitz load`, and returns its report."""
        scenario, report = self.folder / "scenario.toml", self.folder / "report.json"
        shared = {"url": self.client.url, "script": FLAGS, "timeout": 60, **run}
        scenario.write_text("\n[[group]]\n".join(map(_toml, [shared, *groups])), "utf-8")
        command = [*KIBITZ, "load", str(scenario), "--json", str(report)]
        ended = await asyncio.to_thread(subprocess.run, command, capture_output=True, text=True)
        if ended.returncode:
            sys.exit(f"kibitz load failed:\n{ended.stdout}{ended.stderr}")
        return json.loads(report.read_text())

    async def cpu_per_move(self, group: dict[str, Any], ramp: float) -> tuple[float, float]:
        """Microseconds of the server and of Redis, over six steady seconds."""
        loading = asyncio.create_task(self.load(group, ramp=ramp, duration=10))
        await self.until_metric("connections", group["rooms"] * (1 + group["spectators"]))
        await asyncio.sleep(3)
        samples = []
        for seconds in (6, 0):
            samples.append((await self.metric("moves_total"), cpu_seconds(self.server), cpu_seconds(self.redis)))
            await asyncio.sleep(seconds)
        await loading
        moves, server, redis = (after - before for before, after in zip(*samples, strict=True))
        return server / moves * 1e6, redis / moves * 1e6


def _toml(table: dict[str, Any]) -> str:
    def text(value: Any) -> str:
        return (
            "{" + _toml(value).replace("\n", ", ") + "}"
            if isinstance(value, dict)
            else json.dumps(value, ensure_ascii=False)
        )

    return "\n".join(f"{key} = {text(value)}" for key, value in table.items() if value is not None)


@asynccontextmanager
async def running(*flags: object, rate_limits: bool = False, servers: int = 1) -> AsyncIterator[Rig]:
    """A second server shares the clients' core."""
    with temporary_processes() as processes:
        redis, store_url = processes.start_redis()
        limits = "--rate-limits" if rate_limits else "--no-rate-limits"
        by_url = dict[str, psutil.Process]()
        for core in (SERVER_CORE, CLIENT_CORE)[:servers]:
            port, command = free_port(), (*KIBITZ, "serve", "--store", store_url, limits, *flags)
            by_url[f"http://127.0.0.1:{port}"] = processes.start(port, *command, core=core)
        async with Client(next(iter(by_url)), timeout=60) as client:
            yield Rig(processes.folder, client, by_url, redis, store_url)
