"""What an earlier version stored must open whole. If this fails, fix the code or add a migration, never the files."""

import json
import shutil

import pytest
from redis import Redis

from kibitz_client import Client, Seat
from kibitz_client.bots import STRATEGIES
from support.golden import everything_about
from support.processes import TESTS


def assert_holds(actual, recorded, where):
    """A later version may add keys, and nothing else."""
    if isinstance(recorded, dict):
        for key, value in recorded.items():
            assert key in actual, f"{where}.{key}"
            assert_holds(actual[key], value, f"{where}.{key}")
    elif isinstance(recorded, list):
        assert len(actual) == len(recorded), where
        for index, value in enumerate(recorded):
            assert_holds(actual[index], value, f"{where}[{index}]")
    else:
        assert actual == recorded, where


@pytest.mark.parametrize("name", ["format-1"])
async def test_a_stored_game_of_each_kind_opens_and_plays_on(serve, store, name):
    folder, kind = TESTS / "golden" / name, "redis" if store.startswith("redis://") else "sqlite"
    if kind == "sqlite":
        shutil.copy(folder / "sqlite.db", store)
    else:
        with Redis.from_url(store) as redis:
            for line in (folder / "redis.jsonl").read_text().splitlines():
                redis.execute_command(*json.loads(line))
    made = json.loads((folder / f"{kind}-expected.json").read_text())
    url = serve("--keep-days", 0, "--no-rate-limits", store=store).url
    assert_holds(await everything_about(url, made), made["answers"], kind)

    in_play = set()
    async with Client(url) as client:
        for seat in (Seat(**seat) for seat in made["seats"]):
            async with client.play(seat) as room:
                game = room.view.room["game"]
                if room.board.finished:
                    assert (await client.review(seat.room))["moves"]
                    await room.restart()
                else:
                    in_play.add(game)
                while not room.board.finished:
                    await room.move(STRATEGIES[game](room.board))
            assert seat.code is None or (await client.look_up_code(seat.code))["room"] == seat.room
    assert in_play == {"minesweeper", "roguelike", "wordle"}
