"""During a rolling deploy, the released server and this one share a Redis."""

import subprocess
from dataclasses import replace

import pytest

from kibitz_client import Client, Refused
from kibitz_protocol import RoomView
from support.command import kibitz
from support.in_process import move, services_on
from support.processes import KIBITZ, ROOT, clean_environment, require
from support.release import install_release
from support.waiting import until
from support.wire import (
    RESTART,
    create,
    failure,
    flag,
    get,
    guess,
    join,
    mines_at,
    opened,
    playing,
    request,
    reveal,
    watching,
)


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    env = {"PYTHONPATH": install_release(tmp_path_factory.mktemp("release"))}
    probe = [KIBITZ[0], "-c", "import kibitz_server.live.room"]  # Only the release has it.
    subprocess.run(probe, env=clean_environment(**env), check=True)
    return env


@pytest.fixture
def old_and_new(serve, redis, release):
    return serve(store=redis.url, env=release), serve(store=redis.url)


async def let_the_server_play(redis, made, seat, action):
    """The release has no such move, so this raises the room's format."""
    async with services_on(redis.url) as (_, services):
        room, replica, *_ = await services.registry.open(made["room"])
        next_move = move(room.last_move_of(seat) + 1, action, room.round.number)
        await replica.ask(await services.moves.prepare_for_seat(replica, seat, next_move))


def opened_cells(view):
    return {place: cell["state"] for place, cell in view.boards["main"].cells.items()}


@pytest.mark.parametrize("maker", [0, 1])
async def test_a_room_plays_across_both_whichever_made_it(old_and_new, maker):
    here, there = old_and_new[maker].url, old_and_new[1 - maker].url
    options = mines_at((0, 1), (1, 0), rows=5, cols=5)
    made = await create(here, "minesweeper", mode="coop", options=options)
    assert (await request(there, "POST", "/api/codes", json={"code": made["code"]})).json()["room"] == made["room"]
    async with playing(here, made) as host, playing(there, await join(there, made)) as guest:
        for number, (first, last) in enumerate([(host, guest), (guest, host)], 1):
            await first.play(flag(0, 1), reveal(0, 0))
            await last.until(lambda last=last, number=number: last.view.room["round"] == number and last.board.cells)
            await last.play(reveal(4, 4))
            await first.until(lambda first=first: first.board.finished)
            assert first.board.status == "won" and opened_cells(first.view) == opened_cells(last.view)
            await host.play({**RESTART, "options": options})
            await guest.until(lambda number=number: guest.view.room["round"] > number)
    for url in (here, there):
        results = (await get(url, f"/api/rooms/{made['room']}/results"))["results"]
        assert [(row["round"], row["status"]) for row in results] == [(1, "won")] * 2 + [(2, "won")] * 2
        assert (await get(url, f"/api/rooms/{made['room']}/replay?round=2"))["steps"]
    assert "Traceback" not in old_and_new[0].log + old_and_new[1].log


async def test_a_room_that_the_release_cannot_follow_closes_there_and_its_other_rooms_play_on(old_and_new, redis):
    old, new = (server.url for server in old_and_new)
    made, other = await create(old, "minesweeper", mode="coop"), await create(old, options={"answer": "apple"})
    bot, path = await join(new, made, bot=True), f"/api/rooms/{made['room']}"
    async with playing(old, made) as host, watching(old, made) as behind, watching(new, made) as ahead:
        await host.play(flag(0, 0))
        await let_the_server_play(redis, made, bot["seat"], flag(1, 1))
        assert (await host.closed())[0] == (await behind.closed())[0] == 1012
        await ahead.until(lambda: len(ahead.board.cells) == 2)
        assert list(host.board.cells) == list(behind.board.cells) == [(0, 0)]

    # Once that entry is trimmed away, only the room's format keeps the release out.
    async with playing(new, made) as host:
        await host.play(RESTART, flag(2, 2))
    await get(new, f"{path}/results")
    async with opened(old, made["room"]) as late:
        await late.hello()
        assert ((await late.closed())[0], late.messages) == (1012, [])
    assert failure(await request(old, "GET", path))[0] == 503
    assert list(RoomView.of(await get(new, path)).boards["main"].cells) == [(2, 2)]
    async with playing(old, other) as player:
        await player.play(guess("apple"))
    assert [(await request(old, "GET", "/readyz")).status_code, player.board.status] == [200, "won"]


async def test_the_release_imports_an_export_only_if_it_can_follow_every_room(serve, redis, release, tmp_path):
    def run(*words, **env):
        command = [*KIBITZ, *map(str, words)]
        return subprocess.run(command, cwd=tmp_path, env=clean_environment(**env), capture_output=True, text=True)

    made = await create(serve(store=redis.url).url, "minesweeper")
    assert run("export", "before.gz", "--store", redis.url).returncode == 0
    await let_the_server_play(redis, made, "1", flag(0, 0))
    assert run("export", "after.gz", "--store", redis.url).returncode == 0

    assert run("import", "before.gz", "--store", "old.db", **release).returncode == 0
    assert "Nothing was imported" in run("import", "after.gz", "--store", "refused.db", **release).stderr
    assert run("import", "after.gz", "--store", "copy.db").returncode == 0
    old = serve(store=tmp_path / "copy.db", env=release)
    assert "stored by a later version" in failure(await request(old.url, "GET", f"/api/rooms/{made['room']}"))[2]
    old.kill()
    new = serve(store=tmp_path / "copy.db")
    assert (await until(lambda: get(new.url, f"/api/rooms/{made['room']}")))["boards"]["main"]["cells"]


async def test_outside_database_0_the_channels_differ_and_the_heartbeat_brings_each_move(serve, redis, release):
    old, new = (serve("--heartbeat-seconds", 0.2, store=f"{redis.url}/1", env=env).url for env in (release, None))
    made = await create(old, "minesweeper", mode="coop")
    async with playing(old, made) as host, playing(new, await join(new, made)) as guest:
        await host.play(flag(0, 0))
        await guest.until(lambda: guest.board.cells)
        await guest.play(flag(0, 1))
        await host.until(lambda: len(host.board.cells) == 2)


DELETE_IN_JAVASCRIPT = """
import { Client } from "./kibitz.mjs";
const client = new Client(process.argv[2]);
const host = await client.create("wordle");
for (const token of ["wrong", host.token, host.token]) {
  console.log(await client.delete({ ...host, token }).then(() => "deleted", (error) => error.code));
}
"""


async def test_todays_clients_delete_a_room_on_either(old_and_new, tmp_path):
    (tmp_path / "kibitz.mjs").write_bytes((ROOT / "clients/kibitz_web/static/kibitz.js").read_bytes())
    (tmp_path / "delete.mjs").write_text(DELETE_IN_JAVASCRIPT)
    for server in old_and_new:
        command = [require("node", "install Node 20.10 or later"), "delete.mjs", server.url]
        printed = subprocess.check_output(command, cwd=tmp_path, text=True)
        assert printed.split() == ["not_allowed", "deleted", "unknown_room"]


async def test_todays_client_with_a_login_deletes_a_room_on_either(old_and_new):
    for server in old_and_new:
        async with Client(server.url, headers={"Authorization": "Bearer the site's own"}) as client:
            host = await client.create("wordle")
            with pytest.raises(Refused, match="host's token"):
                await client.delete(replace(host, token="wrong"))
            await client.delete(host)
        assert (await request(server.url, "GET", f"/api/rooms/{host.room}")).status_code == 404


async def test_todays_client_says_that_the_release_has_no_players(serve, release):
    async def match(client):
        async with client.match("wordle"):
            pass

    async with Client(serve(env=release).url, player_key="from.later") as client:
        for call in (client.new_player(), client.me(), client.player("1"), client.forget_me(), match(client)):
            with pytest.raises(Refused, match="too old to have players"):
                await call
        assert (await client.create("wordle", resume=False)).seat == "1"
    played = await kibitz(client.url, "play", "wordle", "-o", "answer=apple", typed="apple\n")
    assert "You won!" in played.out and not played.err
    assert "too old" in (await kibitz(client.url, "play", "wordle", "--stranger")).err
