"""A Redis that is not Kibitz's alone: access lists, other databases, and services that restrict scripts."""

import pytest

from kibitz_server.stores.errors import StoreError, StoreMisconfigured
from kibitz_server.stores.opening import existing_store_at, store_at
from kibitz_server.stores.redis import script
from kibitz_server.stores.redis.problems import ACCESS
from support.clusters import Node
from support.command import kibitz
from support.docs import code_blocks
from support.waiting import until
from support.wire import create, flag, get, playing, request, watching


@pytest.fixture
def node(launch, tmp_path):
    return launch(Node(tmp_path / "redis"))


def as_user(node, *rules):
    node.call("ACL", "SETUSER", "kibitz", "on", ">word", *rules)
    return f"redis://kibitz:word@{node.address}"


def listeners(node, made, suffix=""):
    return node.call("PUBSUB", "SHARDNUMSUB", script.channel_of(made["room"]) + suffix)[1]


async def test_the_access_list_in_the_docs_is_enough_to_play_export_and_delete(serve, node, tmp_path):
    [line] = [block for block in code_blocks("reference/redis.md", "text") if block.startswith("ACL SETUSER")]
    assert ACCESS.strip("`") in line
    node.call(*line.split())
    store = f"redis://kibitz:PASSWORD@{node.address}/2"
    first, second = serve(store=store), serve("--heartbeat-seconds", 600, store=store)
    made = await create(first.url, "minesweeper")
    async with playing(first.url, made) as player, watching(second.url, made) as spectator:
        await until(lambda: listeners(node, made, ":db2") == 2)
        await player.play(flag(0, 0))
        await spectator.until(lambda: spectator.board.cells)
    for words in (("export", tmp_path / "backup.gz"), ("remove", "room", made["room"])):
        assert (await kibitz(first.url, *words, "--store", store)).status == 0
    assert "WARNING" not in first.log + second.log


async def test_a_room_whose_first_entry_was_forbidden_leaves_nothing_behind(node):
    async with store_at(as_user(node, "~kibitz:*", "&kibitz:*", "+@all", "-xadd")) as store:
        with pytest.raises(StoreMisconfigured, match="access list"):
            await store.append_and_wait("room", "first", creates=True)
        assert not (await store.names()).rooms
        as_user(node, "+xadd")
        assert (await store.append_and_wait("room", "first", creates=True)).seq == 1


@pytest.mark.parametrize("rules", ["~kibitz:* +@all", "~kibitz:* &kibitz:* +@all -@pubsub"])
async def test_a_user_without_channels_plays_on_and_is_told_once_until_it_is_mended(serve, node, rules):
    limited, other = serve(store=as_user(node, *rules.split())), serve(store=node.url)
    made = await create(limited.url, "minesweeper")
    async with playing(limited.url, made) as player, watching(other.url, made):
        await until(lambda: "&kibitz:*" in limited.log and listeners(node, made) == 1)
        await player.play(flag(0, 0))
        await get(limited.url, f"/api/rooms/{(await create(limited.url))['room']}")
        as_user(node, "&kibitz:*", "+@all")
        await until(lambda: listeners(node, made) == 2)
    assert limited.log.count("WARNING") == 1 and "forbids this user Kibitz's channels" in limited.log


@pytest.mark.parametrize("rules", ["~other:* +@all", "~kibitz:* +@all -@scripting", "~kibitz:* +@all -@hash"])
async def test_a_user_without_the_keys_or_the_commands_is_told_what_it_needs(node, rules):
    async with store_at(as_user(node, *rules.split())) as store:
        with pytest.raises(StoreMisconfigured, match="access list needs `~kibitz"):
            await store.check()


@pytest.mark.parametrize("opener", [store_at, existing_store_at])
@pytest.mark.parametrize("start", ["redis:/", "rediss+sentinel:"])
def test_a_url_that_lacks_a_slash_is_not_taken_for_a_file_and_printed(opener, start):
    with pytest.raises(StoreError, match="needs :// after its scheme") as raised:
        opener(f"{start}kibitz:hush@127.0.0.1")
    assert "hush" not in str(raised.value)


async def test_a_copy_in_another_database_does_nothing_to_the_live_room(serve, node, tmp_path):
    live = serve(store=node.url)
    made, backup = await create(live.url, "minesweeper"), tmp_path / "backup.gz"
    async with playing(live.url, made) as player:
        assert (await kibitz(live.url, "export", backup, "--store", node.url)).status == 0
        assert (await kibitz(live.url, "import", backup, "--store", f"{node.url}/1")).status == 0
        copy = serve(store=f"{node.url}/1")
        async with playing(copy.url, made) as double:
            await until(lambda: listeners(node, made) == listeners(node, made, ":db1") == 1)
            await double.play(flag(5, 5))
            await request(
                copy.url, "DELETE", f"/api/rooms/{made['room']}", headers={"Authorization": f"Bearer {made['token']}"}
            )
            assert (await double.closed())[0] == 4404
        await player.play(flag(0, 0))
        assert list(player.board.cells) == [(0, 0)]


@pytest.mark.parametrize(
    "refusal",
    [
        "ERR script tried accessing undeclared key, key: kibitz:{1c}:table:meta",
        "ERR Lua scripts without any input keys are not supported.",
        "ERR Script attempted to access keys that do not hash to the same slot",
    ],
)
async def test_a_store_that_wants_a_scripts_keys_declared_is_named_as_the_cause(node, monkeypatch, refusal):
    """Redis stands in for Dragonfly and ElastiCache Serverless, with the words that their users report."""
    refusing = script.Script(f"return redis.error_reply('{refusal}')", "0" * 40)
    monkeypatch.setattr(script, "script_for", lambda *_: refusing)
    async with store_at(node.url) as store:
        with pytest.raises(StoreMisconfigured, match=r"does not declare its keys.*Use Redis 7\.0 or later, or Valkey"):
            await store.check()
