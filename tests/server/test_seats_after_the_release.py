"""The release's races keep their points, and its client still plays co-op."""

import asyncio
import sys

import pytest

from kibitz_client import Client
from support.processes import clean_environment
from support.release import install_release

PIPELINED = """
import asyncio, inspect, sys
from kibitz_client import Client, Room

async def main(url, code):
    assert "seen" not in inspect.signature(Room.move).parameters, "this is not the released client"
    async with Client(url) as client, client.play(await client.join_by_code(code)) as room:
        await asyncio.gather(*(room.send({"kind": "sleep"}) for _ in range(3)))
        print(room.board.fields["days_used"])

asyncio.run(main(*sys.argv[1:]))
"""


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    return {"PYTHONPATH": install_release(tmp_path_factory.mktemp("release"))}


async def test_rounds_that_the_release_began_keep_its_points_and_the_next_has_todays(serve, release):
    old = serve(env=release)
    async with Client(old.url) as client:
        host = await client.create("wordle", mode="race")
        await client.join(host.room, host.invite)
        async with client.play(host) as room:
            await room.start(countdown_ms=0)
            await room.restart()
            await room.start(countdown_ms=0)
    old.kill()
    async with Client(serve().url) as client:
        async with client.play(host) as room:
            await room.restart()
            await room.start(countdown_ms=0)
            await room.end()
        rows = [(row["round"], row["points"], row["total"]) for row in await client.results(host.room)]
    assert rows == [(1, 2, 2)] * 2 + [(2, 2, 4)] * 2 + [(3, 0, 4)] * 2


async def test_the_released_client_pipelines_its_moves_beside_one_that_sends_seen(one_server, release, tmp_path):
    async with Client(one_server.url) as client:
        host = await client.create("roguelike", mode="coop")
        await client.join(host.room, host.invite)
        async with client.play(host) as room:
            await room.move({"kind": "sleep"}, seen=room.view.seq)
            command, env = [sys.executable, "-c", PIPELINED, client.url, host.code], clean_environment(**release)
            child = await asyncio.create_subprocess_exec(
                *command, env=env, cwd=tmp_path, stdout=asyncio.subprocess.PIPE
            )
            assert (await child.communicate())[0] == b"4\n"
