"""Run as `PYTHONPATH=scripts python -m write_golden_store`. It takes about two minutes, and never replaces a store.

The store's test needs a clock that is later than the one under which it was written.
"""

import asyncio
import gzip
import json
import logging
import shutil
import sqlite3
import subprocess
import sys
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from redis import Redis

from kibitz_protocol.views import Json
from kibitz_server.stores.backend import ROOM_FORMAT
from support import processes
from support.deployed_games import stop
from support.golden import FLAGS, GOLDEN, assert_holds, over_http, over_sockets, redis_keys, restore
from write_golden_store import audience, players, rooms
from write_golden_store.gaps import gaps_in
from write_golden_store.server import CENTURY_MS
from write_golden_store.stage import Notes, Stage, stage_at

Scene = Callable[[Stage], Awaitable[None]]

SCENES: list[Scene] = [
    *(rooms.after_a_seal, rooms.race, rooms.finished_race, rooms.coop, rooms.fair, rooms.versus, rooms.hosted),
    *(rooms.managed, rooms.wordles, players.puzzles, players.matches, players.tickets),
    *(audience.chat, audience.crowd, audience.analysis, audience.ban),
]
LAST_SCENES: list[Scene] = [audience.flood, rooms.with_deadlines, audience.with_deadlines]
CHECKPOINT_EVERY = {"sqlite": 1, "redis": 256}
"""So that a room in play opens from a checkpoint in one store, and from its journal in the other."""
LASTING = [word for name in ("arrive", "away", "race") for word in (f"--match-{name}-seconds", CENTURY_MS // 1000)]
QUIET_SECONDS = 22
"""By then everyone is away, every room is settled, and the deadlines of the last scenes have passed."""


@contextmanager
def serving(folder: Path, store: str, kind: str, *flags: str) -> Iterator[processes.Server]:
    env = {"CHECKPOINT_EVERY": str(CHECKPOINT_EVERY[kind])}
    server = processes.Server(folder, store, *FLAGS, *LASTING, "--idle-seconds", 3_600, *flags, env=env)
    server.command[1:3] = [str(Path(__file__).with_name("server.py"))]
    server.command.insert(1, "-P")  # Or this package's modules would hide others.
    server.start()
    try:
        yield server
    finally:
        server.kill()
    assert "Traceback" not in server.log, server.log


async def play(url: str, notes: Notes, scenes: list[Scene]) -> None:
    for scene in scenes:
        async with asyncio.timeout(20), stage_at(url, notes) as stage:
            print(f"{url}: {scene.__module__.partition('.')[2]}.{scene.__name__}", flush=True)
            await scene(stage)


async def fill(folder: Path, store: str, kind: str) -> tuple[Json, Json]:
    """Returns the notes, and what the server that made the rooms said of those that will stay as they are."""
    notes = Notes()
    deploys: list[tuple[list[str], list[Scene]]] = [
        (["--game=golden.games:OldSketch"], [players.accounts, rooms.before_a_deploy]),
        ([], [rooms.before_a_restart]),
    ]
    await players.site_users(store, notes)
    for flags, scenes in deploys:
        with serving(folder, store, kind, *flags) as server:
            async with stage_at(server.url, notes) as stage:
                for scene in scenes:
                    await scene(stage)
            stop(server)
    with serving(folder, store, kind) as server:
        await play(server.url, notes, SCENES)
        await over_http(server.url, vars(notes))  # It opens each room, and so starts its away timers.
        await asyncio.sleep(QUIET_SECONDS)
        said = await over_http(server.url, vars(notes))
        await play(server.url, notes, LAST_SCENES)
    return vars(notes), said


@contextmanager
def new_store(kind: str) -> Iterator[tuple[Path, str]]:
    with TemporaryDirectory() as name:
        if kind == "sqlite":
            yield Path(name), str(Path(name, "store.db"))
            return
        redis = processes.Redis(name).start()
        try:
            yield Path(name), redis.url
        finally:
            redis.kill()


def keep(store: str, kind: str, target: Path) -> None:
    if kind == "redis":
        keys = redis_keys(Redis.from_url(store, decode_responses=True))
        _write_zipped(target / "redis.jsonl.gz", "".join(json.dumps(command) + "\n" for command in keys).encode())
        return
    subprocess.run([*processes.KIBITZ, "export", target / "export.jsonl.gz", "--store", store], check=True)
    with closing(sqlite3.connect(store)) as database:
        database.execute("VACUUM")
    _write_zipped(target / "sqlite.db.gz", Path(store).read_bytes())


async def write(kind: str, target: Path) -> None:
    with new_store(kind) as (folder, store):
        made, said = await fill(folder, store, kind)
        keep(store, kind, target)
    await asyncio.sleep(QUIET_SECONDS)
    # Taking a seat is an entry, so the answers are read from a copy, just as the test will.
    with new_store(kind) as (folder, store):
        restore(target, store)
        server = processes.Server(folder, store, *FLAGS).start()
        try:
            answers = await over_http(server.url, made)
            assert_holds(answers, said, kind)
            recorded = {**made, "http": answers, "sockets": await over_sockets(server.url, made)}
        finally:
            server.kill()
    _write_zipped(target / f"{kind}-expected.json.gz", json.dumps(recorded).encode())


def _write_zipped(path: Path, content: bytes) -> None:
    path.write_bytes(gzip.compress(content, mtime=0))


def main() -> None:
    if (folder := GOLDEN / f"format-{ROOM_FORMAT}").exists():
        sys.exit(f"Format {ROOM_FORMAT} already has its store, which must never change.")
    logging.disable()  # The site's hook fails on purpose.
    with TemporaryDirectory() as name:
        (draft := Path(name, "draft")).mkdir()

        with ThreadPoolExecutor() as threads:
            list(threads.map(lambda kind: asyncio.run(write(kind, draft)), CHECKPOINT_EVERY))
        shutil.copytree(draft, folder)
    print("No entry or checkpoint has:", ", ".join(gaps_in(folder / "export.jsonl.gz")))


if __name__ == "__main__":
    main()
