"""`kibitz export` and `kibitz import`."""

import asyncio
import gzip
import io
import json
import stat
import subprocess
import sys

import pytest

from kibitz_cli.main import main
from kibitz_client import Client, Refused
from kibitz_server import Settings, create_app
from kibitz_server.backup.exporting import export_store
from kibitz_server.records import listings
from kibitz_server.stores.opening import store_at
from kibitz_testing.table import serving
from support.audience import hear, outcome, refusal, say, taking_part, texts, vote
from support.clusters import Cluster, Node
from support.players import match_of, person
from support.processes import KIBITZ, clean_environment
from support.waiting import until
from support.wire import RESTART, START, create, failure, flag, get, guess, join, playing, post


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    """Runs the command in this process, which is quicker. Returns its status and what it said."""
    monkeypatch.chdir(tmp_path)

    async def run(*words):
        monkeypatch.setattr(sys, "argv", ["kibitz", *map(str, words)])
        return await asyncio.to_thread(main), capsys.readouterr().err

    return run


async def add_rooms(address, *rooms):
    async with store_at(str(address)) as store:
        for room in rooms:
            await store.append_and_wait(room, f"made in {address}", creates=True)
            await listings.note(store, room, "lobby", room)
            await store.put("lobby", room, "row")


async def names_in(address):
    async with store_at(str(address)) as store:
        return await store.backend.names()


@pytest.fixture
async def exported(command, tmp_path):
    await add_rooms("source.db", "a", "b", "c")
    assert (await command("export", "backup.gz", "--store", "source.db"))[0] == 0
    return tmp_path / "backup.gz"


def lines_of(path):
    return gzip.decompress(path.read_bytes()).splitlines(keepends=True)


async def test_everything_goes_from_a_file_through_redis_and_a_cluster_and_back(command, serve, launch, tmp_path):
    cluster, node = launch(Cluster(tmp_path)), launch(Node(tmp_path / "redis"))
    source = serve("--no-rate-limits")
    race = await create(source.url, mode="race", public=True, name="Zoë 🎲", options={"answer": "apple"})
    guest = await join(source.url, race)
    challenge = (await post(source.url, "/api/challenges", game="wordle", options={"answer": "moist"}))["challenge"]
    attempt, long_game = await create(source.url, challenge=challenge), await create(source.url, "minesweeper")
    async with playing(source.url, race) as host, playing(source.url, attempt) as solver:
        await host.play(START, guess("apple"), {"kind": "room.end"}, {**RESTART, "options": {"answer": "dwarf"}}, START)
        await solver.play(guess("moist"))
    async with playing(source.url, long_game) as sweeper:
        await sweeper.play(*[flag(0, 0)] * 301)
    crowd = await create(source.url, "minesweeper", mode="crowd", chat=True, vote_ms=100)
    async with playing(source.url, crowd) as host, taking_part(source.url, crowd) as troll:
        await vote(troll, flag(0, 0))
        await outcome(host)
        await host.play({"kind": "room.mute", "line": (await say(troll, "boo"))["id"]})
    room = f"/api/rooms/{race['room']}"
    paths = [f"{room}/results", f"/api/rooms/{attempt['room']}/results", f"{room}/replay?round=1"]
    paths += [f"/api/challenges/{challenge}", f"/api/rooms/{long_game['room']}/replay"]
    before = [await get(source.url, path) for path in paths]

    stores, files = [source.store, node.url, cluster.whole().url, tmp_path / "back.db"], []
    for place, store in enumerate(stores):
        if files:
            status, said = await command("import", files[-1], "--store", store)
            assert status == 0 and "Imported 4 rooms" in said
        files.append(tmp_path / f"{place}.jsonl.gz")
        status, said = await command("export", files[-1], "--store", store)
        assert status == 0 and "Exported 4 rooms" in said
        assert sorted(lines_of(files[-1])[1:]) == sorted(lines_of(files[0])[1:])
    assert stat.S_IMODE(files[0].stat().st_mode) == 0o600 and race["token"].encode() not in b"".join(lines_of(files[0]))

    for url in (serve(store=cluster.url).url, serve(store=stores[-1]).url):
        assert [await get(url, path) for path in paths] == before
        assert (await post(url, "/api/codes", code=race["code"]))["room"] == race["room"]
        assert [row["id"] for row in (await get(url, "/api/rooms"))["rooms"]] == [race["room"]]
        async with playing(url, guest) as racer, playing(url, long_game) as sweeper:
            await racer.play(guess("dwarf"))
            assert racer.view.boards["2"].status == "won"
            assert (sweeper.last_id, list(sweeper.board.cells)) == (301, [(0, 0)])
        async with taking_part(url, crowd, troll.person) as muted, taking_part(url, crowd) as voter:
            assert await refusal(muted, type="say", text="boo again") == "muted"
            await say(voter, "hello")
            await vote(voter, flag(0, 1))
            assert (await outcome(muted, 1))["action"] == flag(0, 1)
            await hear(muted, "hello")
            assert texts(muted) == ["boo", "hello"] and sorted(muted.board.cells) == [(0, 0), (0, 1)]


async def test_players_go_from_a_file_to_redis_where_an_operator_removes_one(command, serve, redis, midnight_far):
    flags = ("--no-rate-limits", "--time-zone", midnight_far, "--game=support.seated_games:Plain")
    source = serve(*flags)
    ann, rude = people = [await person(source.url, name) for name in ("Ann", "Rude")]
    daily = await ann.create(daily=True)
    async with match_of(people, "plain", "versus") as (winner, _):
        await winner.play({"kind": "finish", "winners": [winner.seat]})
        await winner.until(lambda: "rating_changes" in winner.view.room)
    room = winner.view.room["id"]
    await ann.ticket("plain", "versus")

    async def is_listed_as_won():
        return [(each["status"], each.get("place")) for each in await ann.rooms()] == [("ready", None), ("won", 1)]

    await until(is_listed_as_won)
    paths = ["/api/me", "/api/me/rooms", "/api/ratings/plain", f"/api/players/{rude.id}", f"/api/rooms/{room}/results"]
    before = [await ann.do("GET", path) for path in paths]
    source.kill()
    assert (await command("export", "players.gz", "--store", source.store))[0] == 0
    assert (await command("import", "players.gz", "--store", redis.url))[0] == 0

    ann.url = rude.url = url = serve(*flags, store=redis.url).url
    assert [await ann.do("GET", path) for path in paths] == before and len(before[2]["rows"]) == 2
    assert (await ann.create(daily=True, resume=True))["room"] == daily["room"]
    async with playing(url, await ann.seat_in(room)) as back:
        assert back.view.room["rating_changes"] == winner.view.room["rating_changes"]
    await rude.ticket("plain", "versus")
    assert await ann.matched() == await rude.matched()

    status, said = await command("remove", "player", rude.key, "--store", redis.url)
    assert status == 1 and rude.key.lower() not in said.lower()
    assert (await command("remove", "player", rude.id, "--store", redis.url))[0] == 0
    assert failure(await rude.ask("GET", "/api/me"))[1] == "unknown_player"
    assert [row["name"] for row in (await get(url, "/api/ratings/plain"))["rows"]] == ["Ann"]

    async def is_unnamed():
        return "Rude" not in str(await get(url, f"/api/rooms/{room}/results"))

    await until(is_unnamed)
    assert await command("remove", "player", rude.id, "--store", redis.url) == (1, "kibitz: There is no such player.\n")


async def test_a_ban_survives_an_export_and_the_last_notice_does_not(command):
    def served(store):
        return serving(create_app(Settings(store=store, admin_token="open sesame")))

    async with served("source.db") as url, Client(url) as client:
        await client.console("open sesame").ban(await client.new_player())
        await client.console("open sesame").send_notice("Back soon")
    assert (await command("export", "bans.gz", "--store", "source.db"))[0] == 0
    assert (await command("import", "bans.gz", "--store", "copy.db"))[0] == 0
    assert not {"notices", "reports"} & (await names_in("copy.db")).tables
    async with served("copy.db") as url, Client(url, player_key=client.player_key) as banned:
        with pytest.raises(Refused, match="banned"):
            await banned.create("wordle")


async def test_names_seat_codes_listing_and_who_moved_survive_an_export(command, serve, tmp_path):
    source = serve("--no-rate-limits")
    async with Client(source.url) as client:
        race = await client.create("wordle", {"answer": "apple"}, mode="race", public=True)
        rude, lost = [await client.join(race.room, race.invite, name=name) for name in ("Rude", "Sam")]
        async with client.play(race) as room:
            await room.start(countdown_ms=0)
            await room.move(guess("apple"))
            await room.restart()
            await room.rename(rude.seat, "Ruth")
            await room.remove(rude.seat)
            await room.update(public=False)
            code = (await room.relink_with_code(lost.seat))["code"]
        results = await client.results(race.room)
        coop = await client.create("roguelike", mode="coop")
        partner = await client.join(coop.room, coop.invite)
        async with client.play(coop) as room:
            seen = room.view.seq
            await room.move({"kind": "sleep"}, seen=seen)
    assert (await command("export", "all.gz", "--store", source.store))[0] == 0
    assert (await command("import", "all.gz", "--store", tmp_path / "copy.db"))[0] == 0

    async with Client(serve(store=tmp_path / "copy.db").url) as client:
        assert await client.results(race.room) == results
        assert [(row["name"], row["points"]) for row in results] == [("Player 1", 3), ("Ruth", 0), ("Sam", 0)]
        assert "Rude" not in str(await client.replay(race.room, 1))
        assert (await client.lobby())["rooms"] == []
        assert (await client.join_by_code(code)).seat == lost.seat
        async with client.play(partner) as room:
            assert room.view.room["last_moves"] == [{"seat": "1"}]
            with pytest.raises(Refused, match="stale_move"):
                await room.move({"kind": "sleep"}, seen=seen)


async def test_an_export_during_play_has_every_move_acknowledged_before_it(command, serve, store, tmp_path):
    url = serve("--no-rate-limits", store=store).url
    made = await create(url, options={"answer": "apple"})
    async with playing(url, made) as player:

        async def play_rounds():
            while True:
                await player.play(guess("crane"), guess("apple"), {**RESTART, "options": {"answer": "apple"}})

        await player.play(guess("plumb"))
        rounds = asyncio.create_task(play_rounds())
        while player.view.room["round"] < 5:
            assert (await command("export", "backup.gz", "--store", store))[0] == 0
        acknowledged = player.last_id - 1
        assert (await command("export", "backup.gz", "--store", store))[0] == 0
        assert not rounds.done()
        rounds.cancel()
    restored = serve(store=tmp_path / "restored.db")
    assert (await command("import", "backup.gz", "--store", restored.store))[0] == 0
    async with playing(restored.url, made) as player:
        assert player.last_id >= acknowledged
        results = (await get(restored.url, f"/api/rooms/{made['room']}/results"))["results"]
        for number in range(1, player.view.room["round"]):
            assert results[number - 1]["round"] == number
            assert (await get(restored.url, f"/api/rooms/{made['room']}/replay?round={number}"))["steps"]


async def test_a_room_made_during_an_export_leaves_no_row_behind(command, monkeypatch, tmp_path):
    await add_rooms("source.db", "early")
    async with store_at("source.db") as store:
        outline = store.outline

        async def make_another_first(*arguments):
            await add_rooms("source.db", "late")
            return await outline(*arguments)

        monkeypatch.setattr(store, "outline", make_another_first)
        await export_store(store, file := io.BytesIO(), lambda *progress: None)
    (tmp_path / "backup.gz").write_bytes(file.getvalue())
    assert b"late" in gzip.decompress(file.getvalue())
    assert (await command("import", "backup.gz", "--store", "target.db"))[0] == 0
    async with store_at("target.db") as store:
        assert await store.backend.names() == ({"early"}, {"lobby", "listings:early", "meta"})
        assert [row.key for row in await store.scan("lobby")] == ["early"]


def with_header(lines, **changes):
    return json.dumps({**json.loads(lines[0]), **changes}).encode() + b"\n" + b"".join(lines[1:])


BAD_FILES = {
    "empty": (lambda whole, lines: b"", "was not written by `kibitz export`"),
    "text": (lambda whole, lines: b"name,score\r\n", "was not written by `kibitz export`"),
    "other json": (lambda whole, lines: gzip.compress(b'{"rooms": []}\n'), "was not written by `kibitz export`"),
    "binary": (lambda whole, lines: bytes(range(255, 0, -1)), "was not written by `kibitz export`"),
    "half": (lambda whole, lines: whole[: len(whole) // 2], "cut short"),
    "less a byte": (lambda whole, lines: whole[:-1], "cut short"),
    "wrong checksum": (lambda whole, lines: whole[:-8] + b"\0\0\0\0" + whole[-4:], "damaged"),
    "no end": (lambda whole, lines: b"".join(lines[:-1]), "cut short or damaged after 3 rooms"),
    "a room missing": (lambda whole, lines: b"".join(lines[:1] + lines[2:]), "damaged"),
    "two in one": (lambda whole, lines: whole * 2, "damaged"),
    "later file": (lambda whole, lines: with_header(lines, kibitz_export=2), "later version"),
    "later store": (lambda whole, lines: with_header(lines, store_format=2), "later version"),
}


@pytest.mark.parametrize("kind", BAD_FILES)
async def test_a_bad_file_is_named_before_anything_is_written(command, exported, tmp_path, kind):
    spoil, named = BAD_FILES[kind]
    exported.write_bytes(spoil(exported.read_bytes(), lines_of(exported)))
    status, said = await command("import", "backup.gz", "--store", "target.db")
    assert status == 1 and said.startswith("kibitz: backup.gz ") and named in said and said.count("\n") == 1
    assert not (tmp_path / "target.db").exists()


async def test_an_unpacked_export_is_read_even_with_windows_line_ends(command, exported):
    exported.write_bytes(b"".join(lines_of(exported)).replace(b"\n", b"\r\n") + b"\r\n")
    assert (await command("import", "backup.gz", "--store", "target.db"))[0] == 0
    assert await names_in("target.db") == await names_in("source.db")


async def test_a_store_that_has_some_of_the_rooms_is_refused_unless_they_are_skipped(command, exported):
    await add_rooms("target.db", "b")
    status, said = await command("import", "backup.gz", "--store", "target.db")
    assert status == 1 and "already has 1 room of the 3" in said and (await names_in("target.db")).rooms == {"b"}
    status, said = await command("import", "backup.gz", "--store", "target.db", "--skip-existing")
    assert status == 0 and "Imported 2 rooms" in said and "Skipped 1 room " in said
    async with store_at("target.db") as store:
        assert [(await store.read(room, 0))[1][0].command[8:] for room in "ab"] == ["source.db", "target.db"]


async def test_an_import_that_a_full_redis_stopped_can_go_on(command, exported, launch, tmp_path):
    node = launch(Node(tmp_path / "redis", "--maxmemory", "1"))
    status, said = await command("import", "backup.gz", "--store", node.url)
    assert status == 1 and "maxmemory" in said and "--skip-existing" in said
    node.call("CONFIG", "SET", "maxmemory", 0)
    assert (await command("import", "backup.gz", "--store", node.url, "--skip-existing"))[0] == 0
    assert await names_in(node.url) == await names_in("source.db")


async def test_a_mistaken_export_harms_no_file(command, exported, tmp_path):
    async def state():
        return sorted(tmp_path.iterdir()), exported.read_bytes(), await names_in("source.db")

    before = await state()
    for name, store, named in [
        ("source.db", "source.db", "is not an earlier export"),
        ("backup.gz", "mistyped.db", "There is no store at mistyped.db"),
        ("nowhere/backup.gz", "source.db", "Cannot write nowhere/backup.gz"),
    ]:
        status, said = await command("export", name, "--store", store)
        assert status == 1 and named in said
    assert await state() == before
    assert "Cannot read absent.gz" in (await command("import", "absent.gz", "--store", "target.db"))[1]


async def test_a_pipe_moves_a_store_and_a_terminal_gets_bars(exported, tmp_path):
    def run(*words, piped=None):
        env = clean_environment(FORCE_COLOR="1", TERM="xterm")
        return subprocess.run([*KIBITZ, *words], input=piped, env=env, cwd=tmp_path, capture_output=True, check=True)

    export = run("export", "-", "--store", "source.db")
    imported = run("import", "-", "--store", "target.db", piped=export.stdout)
    assert b"Rooms" in export.stderr and b"Importing" in imported.stderr and b"100%" in imported.stderr
    assert await names_in("target.db") == await names_in("source.db")
