import os
import time

import pytest
from hypothesis import HealthCheck, settings

from kibitz_server.records.days import day_at, end_of
from kibitz_server.stores.timekeeper import Timekeeper
from support import seated_games
from support.processes import Redis, Server

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=50, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

STORES = ["sqlite", "redis"]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"In CI a skip is a failure. {report.longrepr[2]}"
    return report


@pytest.fixture
def launch():
    """Starts a `Process`, and kills it when the test ends."""
    started = []

    def start(process):
        started.append(process.start())
        return process

    yield start
    for process in reversed(started):
        process.kill()


@pytest.fixture
def redis(launch, tmp_path):
    """A Redis for this test alone."""
    return launch(Redis(tmp_path))


@pytest.fixture(params=STORES)
def store(request, tmp_path):
    """The `--store` of a new, empty store of each kind."""
    return request.getfixturevalue("redis").url if request.param == "redis" else str(tmp_path / "kibitz.db")


@pytest.fixture
def serve(launch, tmp_path):
    """Starts a server for this test alone: `serve(*flags, store=..., env=...)`. The default store is a file."""
    return lambda *flags, store=tmp_path / "kibitz.db", env=None: launch(Server(tmp_path, store, *flags, env=env))


@pytest.fixture(scope="session")
def shared_servers(tmp_path_factory):
    servers, processes = {}, []

    def get(kind):
        if kind not in servers:
            folder = tmp_path_factory.mktemp(kind)
            store = folder / "kibitz.db"
            if kind == "redis":
                processes.append(Redis(folder).start())
                store = processes[-1].url
            servers[kind] = Server(folder, store, "--no-rate-limits").start()
            processes.append(servers[kind])
        return servers[kind]

    yield get
    for process in reversed(processes):
        process.kill()


@pytest.fixture(params=STORES)
def server(request, shared_servers):
    """A server on each store, without rate limits. Tests share it, so they leave it running."""
    return shared_servers(request.param)


@pytest.fixture
def one_server(shared_servers):
    """The shared server on SQLite, for tests to which the store makes no difference."""
    return shared_servers("sqlite")


@pytest.fixture(scope="session")
def seated_pair(tmp_path_factory):
    """Two servers on one Redis, with the games that hear of their seats. Tests share them."""
    folder = tmp_path_factory.mktemp("seated")
    redis = Redis(folder).start()
    servers = [Server(folder, redis.url, *seated_games.FLAGS).start() for _ in range(2)]
    yield servers
    for process in (*servers, redis):
        process.kill()


@pytest.fixture
def midnight_far():
    """A time zone in which it is about noon, so that the daily puzzles stay."""
    return f"Etc/GMT{time.gmtime().tm_hour - 12:+}"


@pytest.fixture
def skip_to_midnight(monkeypatch, midnight_far):
    """A function that moves this process's servers on to half a second before the day ends in `midnight_far`."""

    def skip():
        now, at = Timekeeper.now, int(time.time() * 1000)
        ms = end_of(day_at(at, midnight_far), midnight_far) - at - 500
        monkeypatch.setattr(Timekeeper, "now", lambda keeper: now(keeper) + ms)

    return skip
