"""What a cluster adds to the stores' contract: TLS between many nodes, slots that move, and nodes that die."""

import asyncio

import pytest

from kibitz_client import Client
from kibitz_server.stores.errors import StoreError, StoreMisconfigured, StoreUnavailable
from kibitz_server.stores.opening import store_at
from kibitz_server.stores.redis.cluster import SLOTS
from kibitz_server.stores.redis.script import bucket_of, channel_of
from support.audience import hear, outcome, say, taking_part, vote
from support.clusters import PASSWORD_IN_URL, Cluster, Node, wait_until
from support.players import match_of, person
from support.waiting import until
from support.wire import create, flag, playing, watching


def slot_of(room):
    return SLOTS[bucket_of(room)]


async def failure_of(address):
    with pytest.raises(StoreError) as raised:
        async with store_at(address) as store:
            await store.check()
    assert "s3cret" not in str(raised.value)
    return raised.value


async def test_over_tls_each_node_is_verified_and_a_mistake_is_named(launch, tmp_path):
    cluster = launch(Cluster(tmp_path, tls=True)).whole()
    async with store_at(cluster.url) as store:
        await asyncio.gather(*(store.append_and_wait(f"room{number}", "c", creates=True) for number in range(30)))
        assert len((await store.backend.names()).rooms) == 30 and all(node.call("DBSIZE") for node in cluster.nodes)
    assert "certificate verify failed" in str(await failure_of(cluster.url.partition("?")[0]))
    assert isinstance(await failure_of(cluster.url.replace(PASSWORD_IN_URL, "wrong")), StoreMisconfigured)
    assert "Use a redis+cluster:// URL" in str(await failure_of(cluster.nodes[0].url))


async def test_a_lone_redis_is_no_cluster(launch, tmp_path):
    node = launch(Node(tmp_path / "redis"))
    assert "Leave `+cluster` out" in str(await failure_of(node.url.replace("redis", "redis+cluster")))


@pytest.mark.parametrize("scheme", ["redis", "rediss+cluster"])
@pytest.mark.parametrize(
    "rest", [":s3cret/x@127.0.0.1:1", ":s3cret#x@127.0.0.1:1", ":1?s3cret@127.0.0.1:1", "127.0.0.1:port", "[::1"]
)
def test_a_malformed_url_is_refused_without_quoting_its_password(scheme, rest):
    with pytest.raises(StoreError, match="must look like") as raised:
        store_at(f"{scheme}://{rest}")
    assert "s3cret" not in str(raised.value)


def test_an_unknown_option_in_a_url_is_named_and_a_password_there_is_not():
    with pytest.raises(StoreError, match="colour") as raised:
        store_at("redis://127.0.0.1:1?password=s3cret&colour=red")
    assert "s3cret" not in str(raised.value)


async def test_play_goes_on_through_a_slot_that_moves_and_a_primary_that_dies(launch, serve, tmp_path):
    cluster = launch(Cluster(tmp_path, "--cluster-require-full-coverage", "no")).whole()
    everyone = "redis+cluster://" + ",".join(node.address for node in cluster.nodes)
    first, second = serve(store=cluster.url), serve("--heartbeat-seconds", 600, store=everyone)
    await a_match_is_rated_across_slots(first.url, second.url)
    await an_audience_takes_part_across_slots(first.url, second.url)
    async with Client(first.url, timeout=60) as client:
        seat = await client.create("minesweeper")
        slot, channel = slot_of(seat.room), channel_of(seat.room)
        source = cluster.home_of(slot)
        target, bystander = (node for node in cluster.nodes if node is not source)
        replica = cluster.add_replica_of(target)

        async with client.play(seat) as player, watching(second.url, {"room": seat.room}) as spectator:

            async def play_on(home, waiting, col):
                await waiting
                await until(lambda: home.call("PUBSUB", "SHARDNUMSUB", channel)[1] == 2)
                await player.move(flag(1, col))
                await spectator.until(lambda: spectator.view.boards == player.view.boards)

            await play_on(source, player.send(flag(0, 0)), 0)

            target.call("CLUSTER", "SETSLOT", slot, "IMPORTING", source.call("CLUSTER", "MYID"))
            source.call("CLUSTER", "SETSLOT", slot, "MIGRATING", target.call("CLUSTER", "MYID"))
            source.call("MIGRATE", "127.0.0.1", target.port, f"{channel}:journal", 0, 60_000)
            waiting = player.send(flag(0, 1))
            await until(lambda: "errorstat_ASK" in source.call("INFO", "errorstats"))
            while keys := source.call("CLUSTER", "GETKEYSINSLOT", slot, 100):
                source.call("MIGRATE", "127.0.0.1", target.port, "", 0, 60_000, "KEYS", *keys)
            assert not waiting.done()
            for node in (target, source, bystander):
                node.call("CLUSTER", "SETSLOT", slot, "NODE", target.call("CLUSTER", "MYID"))
            await play_on(target, waiting, 1)

            def replica_has_it_all():
                sent = target.call("INFO", "replication")["master_repl_offset"]
                return replica.call("INFO", "replication")["master_repl_offset"] >= sent

            wait_until(replica_has_it_all)
            wait_until(lambda: cluster.home_of(slot, asking=replica) is target)
            target.kill()
            waiting = player.send(flag(0, 2))
            await only_its_own_rooms_fail(everyone, cluster, seat.room, bystander)
            replica.call("CLUSTER", "FAILOVER", "TAKEOVER")
            await play_on(replica, waiting, 2)
            assert sorted(player.board.cells) == [(row, col) for row in range(2) for col in range(3)]
    assert "Traceback" not in first.log + second.log


async def a_match_is_rated_across_slots(*urls):
    people = [await person(url) for url in urls]
    async with match_of(people, phase="countdown") as (stayer, leaver):
        await leaver.play({"kind": "room.leave"})
        await stayer.until(lambda: "rating_changes" in stayer.view.room)
    ladder = await people[1].do("GET", "/api/ratings/wordle")
    assert [(row["player"], row["rating"]) for row in ladder["rows"]] == [(people[0].id, 1605), (people[1].id, 1395)]


async def an_audience_takes_part_across_slots(here, there):
    made = await create(here, "minesweeper", mode="crowd", chat=True, vote_ms=500)
    async with taking_part(here, made) as one, taking_part(there, made) as other:
        await say(other, "the corner")
        await hear(one, "the corner")
        await one.send({"type": "react", "emoji": "🔥"})
        assert (await other.next("reactions"))["counts"] == {"🔥": 1}
        await asyncio.gather(vote(one, flag(0, 0)), vote(other, flag(0, 0)))
        assert await outcome(other) == {"poll": 1, "voters": 2, "votes": 2, "action": flag(0, 0)}
    made = await create(here, "minesweeper", delay_ms=600_000)
    async with playing(here, made) as player:
        await player.play(flag(0, 0), {"kind": "room.end"})
        async with watching(there, made) as spectator:
            assert not spectator.board.cells
            await player.play({"kind": "room.update", "delay_ms": 1})
            await spectator.until(lambda: spectator.board.cells == player.board.cells)


async def only_its_own_rooms_fail(address, cluster, room, bystander):
    names = (f"room{number}" for number in range(1_000))
    elsewhere = next(name for name in names if cluster.home_of(slot_of(name), asking=bystander) is bystander)
    async with store_at(address) as store:
        failing = asyncio.create_task(store.read(room, 0))
        await store.put(elsewhere, "key", "value")
        with pytest.raises(StoreUnavailable):
            await failing
