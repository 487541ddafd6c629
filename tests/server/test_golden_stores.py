"""What an earlier version stored must open whole. If this fails, fix the code or add a migration, never the files."""

import json

import msgspec
import pytest

from kibitz_client import Client, Seat
from kibitz_client.bots import STRATEGIES
from kibitz_server.rooms import commands
from kibitz_server.rooms.room import RoomState
from support.command import kibitz
from support.golden import (
    FLAGS,
    GOLDEN,
    assert_holds,
    everything_about,
    over_http,
    over_sockets,
    read,
    restore,
    rooms_in,
)
from support.golden_play import play_on, play_on_at_a_site

RELEASES_EXPORT = GOLDEN / "format-1-export.jsonl.gz"
"""The release wrote it, from format 1's SQLite file."""
EXPORT = GOLDEN / "format-2" / "export.jsonl.gz"


def recorded(name, kind):
    return json.loads(read(GOLDEN / name / f"{kind}-expected.json"))


def restored(name, store):
    restore(GOLDEN / name, store)
    return recorded(name, "redis" if store.startswith("redis://") else "sqlite")


async def imported(export, store):
    ended = await kibitz("", "import", export, "--store", store)
    assert ended.status == 0, ended.err


async def test_a_stored_game_of_each_kind_opens_and_plays_on(serve, store):
    await check_format_1(serve, store, restored("format-1", store))


async def test_an_export_that_the_release_wrote_imports_whole(serve, redis):
    await imported(RELEASES_EXPORT, redis.url)
    await check_format_1(serve, redis.url, recorded("format-1", "sqlite"))


async def test_each_feature_of_format_2_opens_and_plays_on(serve, store):
    """A room in play opens from a checkpoint in the SQLite file, and from its journal on Redis."""
    await check_format_2(serve, store, restored("format-2", store))


async def test_an_export_of_format_2_imports_whole(serve, redis):
    await imported(EXPORT, redis.url)
    await check_format_2(serve, redis.url, recorded("format-2", "sqlite"))


@pytest.mark.parametrize("export", [RELEASES_EXPORT, EXPORT], ids=["format-1", "format-2"])
def test_no_field_of_an_entry_or_a_checkpoint_is_dropped(export):
    """An unknown field is dropped in silence, and some show only in rare cases."""
    entries, checkpoints = rooms_in(export)
    assert entries and checkpoints
    for text in entries:
        stored = json.loads(text)
        stored = stored["command"] if stored["do"] == "needs" else stored
        assert_holds(json.loads(msgspec.json.encode(commands.decode(text))), stored, stored["do"])
    for text in checkpoints:
        state = msgspec.json.decode(text, type=RoomState)
        assert_holds(json.loads(msgspec.json.encode(state)), json.loads(text), "checkpoint")


async def check_format_2(serve, store, made):
    server = serve(*FLAGS, store=store)
    assert_holds(await over_http(server.url, made), made["http"], "http")
    assert_holds(await over_sockets(server.url, made), made["sockets"], "sockets")
    await play_on(server.url, made)
    server.kill()
    assert "Traceback" not in server.log, server.log
    await play_on_at_a_site(store, made)


async def check_format_1(serve, store, made):
    url = serve("--keep-days", 0, "--no-rate-limits", store=store).url
    assert_holds(await everything_about(url, made), made["answers"], "http")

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
