"""Plays some games into a SQLite file and a Redis, and keeps both in tests/golden for later versions to open."""

import asyncio
import json
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from redis import Redis

from kibitz_client import Client, Seat
from kibitz_client.bots import STRATEGIES
from kibitz_server.stores.backend import ROOM_FORMAT

TESTS = Path(__file__).resolve().parents[1] / "tests"
sys.path.insert(0, str(TESTS))

from support import processes  # noqa: E402
from support.golden import everything_about, redis_keys  # noqa: E402

FOLDER = TESTS / "golden" / f"format-{ROOM_FORMAT}"


async def let_the_bot_play(client: Client, seat: Seat, moves: int, first: list[dict[str, Any]] | None = None) -> Seat:
    async with client.play(seat) as room:
        for action in first or []:
            await room.move(action)
        while moves and not room.board.finished:
            await room.move(STRATEGIES[room.view.room["game"]](room.board))
            moves -= 1
    return seat


async def play(url: str) -> dict[str, Any]:
    async with Client(url) as client:
        flags = [{"kind": "flag", "row": 0, "col": 0}] * 260
        draft = [{"kind": "guess", "word": "crane"}, {"kind": "type", "text": "mo"}]
        challenge = await client.create_challenge("wordle", {"answer": "apple"})
        race = await client.create("minesweeper", {"seed": "race"}, mode="race", public=True)
        await client.join(race.room, race.invite, name="Guest")
        rooms = [
            (await client.create("minesweeper", {"difficulty": "intermediate", "seed": "golden"}), 12, None),
            (await client.create("minesweeper", {"seed": "past a checkpoint"}), 1, flags),
            (await client.create("wordle", {"answer": "moist"}, mode="coop"), 0, draft),
            (await client.create("roguelike", {"seed": "golden"}), 40, None),
            (await client.create("wordle", name="Ranked"), 99, None),
            (await client.create("wordle", challenge=challenge), 99, None),
            (race, 2, [{"kind": "room.start", "countdown_ms": 0}]),
        ]
        seats = [await let_the_bot_play(client, *room) for room in rooms]
    made = {"seats": [vars(seat) for seat in seats], "challenge": challenge}
    return {**made, "answers": await everything_about(url, made)}


def record(folder: str, store: object, name: str) -> None:
    server = processes.Server(folder, store, "--no-rate-limits", "--keep-days", 0).start()
    try:
        (FOLDER / f"{name}-expected.json").write_text(json.dumps(asyncio.run(play(server.url))) + "\n")
    finally:
        server.kill()


def main() -> None:
    if FOLDER.exists():
        sys.exit(f"Format {ROOM_FORMAT} already has its store, which must never change.")
    FOLDER.mkdir(parents=True)
    with TemporaryDirectory() as folder:
        record(folder, Path(folder, "store.db"), "sqlite")
        with closing(sqlite3.connect(Path(folder, "store.db"))) as database:
            database.execute("VACUUM")
        shutil.copy(Path(folder, "store.db"), FOLDER / "sqlite.db")
        redis = processes.Redis(folder).start()
        try:
            record(folder, redis.url, "redis")
            keys = redis_keys(Redis.from_url(redis.url, decode_responses=True))
            (FOLDER / "redis.jsonl").write_text("".join(json.dumps(command) + "\n" for command in keys))
        finally:
            redis.kill()


if __name__ == "__main__":
    main()
