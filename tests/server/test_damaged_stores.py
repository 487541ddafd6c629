"""A SQLite file with a zeroed page, one that is deleted in use, and a Redis that evicted a part of a room."""

import asyncio
import io
import shutil
import sqlite3
from contextlib import closing

import pytest

from kibitz_server.backup.exporting import export_store
from kibitz_server.backup.file import RoomRecord, records
from kibitz_server.stores.backend import Position
from kibitz_server.stores.opening import store_at
from kibitz_server.stores.redis.script import channel_of
from kibitz_server.stores.sqlite import ops
from support.command import kibitz
from support.wire import create, failure, flag, get, playing, request

PAGE = 4_096


def pages_with(path, text):
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    data = path.read_bytes()
    return [start for start in range(0, len(data), PAGE) if text.encode() in data[start : start + PAGE]]


def zero(path, start):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(bytes(PAGE))


async def exported(address):
    async with store_at(str(address)) as store:
        await store.check()
        _, damaged = await export_store(store, file := io.BytesIO(), lambda *progress: None)
    found = list(records(file))
    rooms = {each.room.id: each.room for each in found if isinstance(each, RoomRecord)}
    return (
        rooms,
        {(each.table, *row) for each in found if not isinstance(each, RoomRecord) for row in each.rows},
        damaged,
    )


@pytest.mark.parametrize("which", ["middle", "last"])
async def test_a_zeroed_page_fails_only_its_room_which_export_names_and_remove_takes(serve, tmp_path, which):
    server, path, backup = serve("--no-rate-limits"), tmp_path / "kibitz.db", tmp_path / "backup.gz"
    url, rooms = server.url, [await create(server.url, "minesweeper") for _ in range(2)]
    healthy, broken = sorted(rooms, key=lambda made: made["room"])
    for made in rooms:
        async with playing(url, made) as player:
            await player.play(*[flag(0, 0)] * 200)
    assert (await kibitz(url, "export", backup, "--store", path)).status == 0
    earlier = backup.read_bytes()
    server.kill()
    with closing(sqlite3.connect(path)) as database:
        query = "SELECT id || previous_id FROM entries WHERE room = ? ORDER BY seq"
        ids = [both for (both,) in database.execute(query, (broken["room"],))]
    # Other pages can have an entry too: one that is free, or one above the leaves.
    leaves = (pages_with(path, both) for both in (ids[120:] if which == "middle" else ids[::-1]))
    zero(path, next(found[0] for found in leaves if len(found) == 1 and path.read_bytes()[found[0]] == 10))
    server.start()

    answers = await asyncio.gather(*(request(url, "GET", f"/api/rooms/{m['room']}") for m in [healthy, broken] * 10))
    assert [answer.status_code for answer in answers] == [200, 503] * 10 and "damaged" in failure(answers[1])[2]
    async with playing(url, healthy) as player:
        await player.play(flag(1, 1))
    assert server.log.count(f"is damaged where it holds {broken['room']}") == 1 and await get(url, "/readyz")

    status, _, said = await kibitz(url, "export", backup, "--store", path)
    assert status == 1 and "Exported 1 room" in said and said.endswith(f"left out:\n  room {broken['room']}\n")
    assert backup.read_bytes() == earlier and f"{backup}.rest" in said
    assert "Imported 1 room" in (await kibitz(url, "import", f"{backup}.rest", "--store", tmp_path / "new.db")).err

    assert (await kibitz(url, "remove", "room", broken["room"], "--store", path)).status == 0
    assert (await request(url, "GET", f"/api/rooms/{broken['room']}")).status_code == 404
    assert (await exported(path))[2] == [] and "Traceback" not in server.log


async def test_whichever_page_is_zeroed_an_export_has_each_thing_whole_or_names_it(tmp_path, monkeypatch):
    monkeypatch.setattr(ops, "DUE_GRACE_MS", 0)
    path, names = tmp_path / "whole.db", [f"{number:0200}" for number in range(24)]
    async with store_at(str(path)) as store:
        for name in names:
            entry = await store.append_and_wait(name, "c" * 300, creates=True)
            await store.put(f"table {name}", "key", "v" * 200)
        await store.archive(name, Position(entry.seq, entry.id), "s" * 9_000, [(1, "r" * 9_000), (2, "kept")], 10**6)
    all_rooms, all_rows, _ = await exported(path)
    kinds, claims = set(), []
    for start in range(PAGE, path.stat().st_size, PAGE):  # Without its first page, a file is no database.
        zero(copy := shutil.copy(path, tmp_path / f"{start}.db"), start)
        rooms, rows, damaged = await exported(copy)
        for name, whole in all_rooms.items():
            if any(each.startswith(f"room {name}: replay") for each in damaged):
                assert rooms[name].entries == whole.entries and set(rooms[name].replays) < set(whole.replays)
            else:
                assert rooms.get(name) == (None if f"room {name}" in damaged else whole)
        assert all(f"rows of the table {table}" in damaged for table, *_ in all_rows - rows)
        kinds |= {"replay" if "replay" in each else each.split()[0] for each in damaged}
        async with store_at(str(copy)) as store:
            claims.append(len(await store.claim_due(256)))
    assert kinds == {"room", "replay", "rows"}
    assert any(0 < claimed < len(names) for claimed in claims)


async def test_an_export_names_a_room_of_which_redis_evicted_a_part(redis):
    async with store_at(redis.url) as store:
        for room in ("whole", "evicted"):
            await store.append_and_wait(room, "c", creates=True)
        await store.backend._redis.delete(f"{channel_of('evicted')}:journal")
    rooms, _, damaged = await exported(redis.url)
    assert (list(rooms), damaged) == (["whole"], ["room evicted"])


@pytest.mark.parametrize("name", ["kibitz.db", "kibitz.db-wal"])
async def test_moves_are_refused_while_the_file_is_gone_or_another_has_its_name(serve, tmp_path, name):
    server, path = serve(), tmp_path / name
    made = await create(server.url, "minesweeper")
    async with playing(server.url, made) as player:
        await player.play(flag(0, 0))
        aside = path.rename(tmp_path / "aside")
        for _ in ("gone", "replaced"):
            refused = await player.move(flag(1, 1))
            assert refused["code"] == "unavailable" and str(tmp_path) not in refused["message"]
            assert (await request(server.url, "GET", "/readyz")).status_code == 503
            shutil.copy(aside, path)
        assert server.log.count(f"{path} was deleted or replaced") == 1
        aside.replace(path)
        await player.play(flag(2, 2))
    async with playing(server.restart().url, made) as player:
        assert sorted(player.board.cells) == [(0, 0), (2, 2)]


async def test_a_commit_asks_for_the_drive_and_not_its_cache(tmp_path):
    async with store_at(str(tmp_path / "kibitz.db")) as store:
        [database] = store.backend._connections
        query = "SELECT * FROM pragma_fullfsync, pragma_synchronous"
        assert store.backend._thread.submit(lambda: database.execute(query).fetchone()).result() == (1, 2)
