"""A replica becomes the primary: behind one address, or through Sentinel. And what waiting for replicas promises."""

import asyncio
import signal
from contextlib import suppress
from itertools import count
from types import SimpleNamespace

import pytest
import redis
import trustme

from kibitz_client import Client
from kibitz_server import Settings
from kibitz_server.stores import replicated
from kibitz_server.stores.errors import NotReplicated, StoreError, StoreMisconfigured
from kibitz_server.stores.opening import store_at
from kibitz_server.stores.redis import backend, script
from kibitz_server.stores.redis.cluster import SLOTS
from kibitz_server.stores.redis.script import bucket_of, channel_of
from support.clusters import PASSWORD_IN_URL, Cluster, Node, Sentinel, in_sync, replica_of
from support.processes import free_port
from support.relay import LaggyRelay
from support.waiting import until
from support.wire import create, failure, flag, get, opened, playing, request, watching

QUICK_SYNC = ("--repl-diskless-sync-delay", 0)
NO_HEARTBEAT = ("--heartbeat-seconds", 600)
"""So that only a hint can bring a move to another server."""


@pytest.fixture
def pair(launch, tmp_path):
    primary = launch(Node(tmp_path / "primary", *QUICK_SYNC))
    replica = launch(replica_of(primary, tmp_path / "replica"))
    in_sync(primary)
    return primary, replica


async def both_listen(node, room):
    await until(lambda: node.call("PUBSUB", "SHARDNUMSUB", channel_of(room))[1] == 2)


async def test_play_resumes_when_one_address_leads_to_a_new_primary_and_the_old_keeps_its_connections(serve, pair):
    old, new = pair
    async with LaggyRelay(old.port, lag_ms=0) as address:
        store = address.url.replace("http", "redis")
        first, second = [await asyncio.to_thread(serve, *NO_HEARTBEAT, store=store) for _ in range(2)]
        async with Client(first.url, timeout=60) as client:
            seat = await client.create("minesweeper")
            async with client.play(seat) as player, watching(second.url, {"room": seat.room}) as spectator:
                await player.move(flag(0, 0))
                await both_listen(old, seat.room)
                old.call("FAILOVER")
                await until(lambda: new.call("ROLE")[0] == "master")
                waiting = player.send(flag(0, 1))
                await until(lambda: "replica" in first.log)
                address.port = new.port
                await waiting
                await both_listen(new, seat.room)
                await player.move(flag(0, 2))
                await spectator.until(lambda: len(spectator.board.cells) == 3)
        assert [await get(server.url, "/readyz") for server in (first, second)]
    assert "Traceback" not in first.log + second.log


async def test_sentinel_brings_the_servers_to_the_new_primary_with_every_acknowledged_move(
    launch, serve, pair, tmp_path
):
    old, new = pair
    sentinel = launch(Sentinel(tmp_path / "sentinel", old))
    store = f"redis+sentinel://127.0.0.1:{free_port()},{sentinel.address}/games"
    first, second = (serve(*NO_HEARTBEAT, "--wait-for-replicas", 1, store=store) for _ in range(2))
    sentinel.can_fail_over()
    async with Client(first.url, timeout=60) as client:
        seat = await client.create("minesweeper")
        async with client.play(seat) as player, watching(second.url, {"room": seat.room}) as spectator:
            await player.move(flag(0, 0))
            old.kill()
            waiting = player.send(flag(0, 1))
            sentinel.call("SENTINEL", "SET", "games", "down-after-milliseconds", 200)
            await until(lambda: "+switch-master" in sentinel.log)
            sentinel.call("SENTINEL", "SET", "games", "down-after-milliseconds", 60_000)
            new.call("CONFIG", "SET", "repl-diskless-sync-delay", 0)
            launch(replica_of(new, tmp_path / "another"))
            await waiting
            await both_listen(new, seat.room)
            await player.move(flag(0, 2))
            await spectator.until(lambda: len(spectator.board.cells) == 3)
    assert "Traceback" not in first.log + second.log


async def test_a_planned_failover_is_followed_over_tls_though_a_sentinel_missed_it(launch, tmp_path):
    ca = trustme.CA()
    old = launch(Node(tmp_path / "primary", *QUICK_SYNC, ca=ca))
    new = launch(replica_of(old, tmp_path / "replica", ca=ca))
    in_sync(old)
    sentinel = launch(Sentinel(tmp_path / "sentinel", old, ca=ca))
    behind = launch(Sentinel(tmp_path / "behind", launch(Node(tmp_path / "earlier", ca=ca)), ca=ca))
    sentinel.can_fail_over()
    login = f"{old.query}&sentinel_password={PASSWORD_IN_URL}"
    async with store_at(f"rediss+sentinel://{old.login}{sentinel.address}/games/3{login}") as store:
        await store.put("table", "key", "before")
        in_sync(old)
        sentinel.call("SENTINEL", "FAILOVER", "games")
        numbers = count()

        async def writes_to_the_new_primary():
            await store.put(f"table {next(numbers)}", "key", "after")
            with suppress(redis.ConnectionError):  # Sentinel closes the connections of a node that it promotes.
                keys_of_new, keys_of_old = (node.call("INFO", "keyspace")["db3"]["keys"] for node in (new, old))
                return keys_of_new > keys_of_old

        await until(writes_to_the_new_primary)
        assert old.call("ROLE")[0] == "master" and "s3cret" not in store.backend.description
    async with store_at(f"rediss+sentinel://{old.login}{behind.address},{sentinel.address}/games/3{login}") as store:
        assert await store.get("table", "key") == "before"


async def test_a_mistake_about_sentinel_is_named_without_its_password(launch, tmp_path):
    node = launch(Node(tmp_path / "redis"))
    sentinel = launch(Sentinel(tmp_path / "sentinel", node, password=True))
    login = f"?sentinel_password={PASSWORD_IN_URL}"
    mistakes = {
        f"redis+sentinel://{sentinel.address}/other{login}": "no Redis of that name",
        f"redis+sentinel://{sentinel.address}/games{login}x": "password",
        f"redis+sentinel://{node.address}/games": "not a Sentinel",
        sentinel.url: "use a redis+sentinel:// URL",
    }
    for url, advice in mistakes.items():
        with pytest.raises(StoreMisconfigured) as raised:
            async with store_at(url) as store:
                await store.check()
        assert advice in str(raised.value) and "s3cret" not in str(raised.value)
    for rest, advice in {"": "/NAME", "/games/x": "/NAME", "/games?colour=red": "colour"}.items():
        with pytest.raises(StoreError, match=advice):
            store_at(f"redis+sentinel://{sentinel.address}{rest}")


async def test_nothing_is_acknowledged_and_no_seat_given_while_the_replica_lacks_it(serve, pair):
    primary, replica = pair
    server = serve("--wait-for-replicas", 1, store=primary.url)
    made = await create(server.url, "minesweeper", mode="coop")
    path = f"/api/rooms/{made['room']}"
    async with playing(server.url, made) as player:
        await player.play(flag(0, 0))
        replica.child.send_signal(signal.SIGSTOP)
        await player.send_move(flag(0, 1))
        await until(lambda: primary.call("HGET", channel_of(made["room"]), "seq") == "4")
        await get(server.url, path)  # This brings the mover's server to the entry during the wait.
        assert (await player.closed())[0] == 1013
        assert [message["id"] for message in player.messages if message["type"] == "ack"] == [1]
        assert len(player.board.cells) == 1

    async with opened(server.url, made["room"]) as again:
        await again.hello(made["token"])
        assert (await again.closed())[0] == 1013 and not again.messages
    asked = {f"{path}/seats": {"invite": made["invite"]}, "/api/rooms": {"game": "wordle"}, "/api/players": {}}
    for answer in await asyncio.gather(*(request(server.url, "POST", to, json=body) for to, body in asked.items())):
        assert failure(answer)[:2] == (503, "unavailable")
    assert server.log.count("Only 0 of Redis's replicas") == 1

    replica.child.send_signal(signal.SIGCONT)
    in_sync(primary)
    async with playing(server.url, made) as player:
        assert (player.last_id, len(player.board.cells)) == (2, 2)


async def test_no_hint_and_no_read_shows_an_entry_that_a_failover_then_loses(pair, monkeypatch):
    monkeypatch.setattr(script, "REPLICA_WAIT_MS", 60_000)
    monkeypatch.setattr(backend, "TIMEOUT_SECONDS", 60)
    monkeypatch.setattr(replicated, "LONGEST_WAIT_MS", 60_000)
    (old, new), heard = pair, []
    async with LaggyRelay(old.port, lag_ms=0) as address:
        url = address.url.replace("http", "redis")
        async with store_at(old.url, replicas=1) as writer, store_at(url, replicas=1) as reader:
            reader.listen("r", SimpleNamespace(on_entry=heard.append, on_listening=lambda: None))
            await until(lambda: old.call("PUBSUB", "SHARDNUMSUB", channel_of("r"))[1])
            kept = await writer.append_and_wait("r", "kept", creates=True)
            await until(lambda: heard)
            new.call("REPLICAOF", "NO", "ONE")
            writer.append("r", "lost", lambda _: None)
            await until(lambda: old.call("INFO", "clients")["blocked_clients"] == 1)
            reading = asyncio.create_task(reader.read("r", 0))
            await until(lambda: old.call("INFO", "clients")["blocked_clients"] == 2)
            monkeypatch.setattr(script, "REPLICA_WAIT_MS", 1)
            address.port = new.port
            old.kill()
            assert (await reading)[1] == heard == [kept]


async def test_in_a_cluster_each_primary_waits_for_its_own_replicas(launch, tmp_path):
    cluster = launch(Cluster(tmp_path)).whole()
    primary, names = cluster.nodes[0], [f"room{number}" for number in range(20)]
    cluster.add_replica_of(primary)
    in_sync(primary)
    safe, unsafe = (
        next(name for name in names if (cluster.home_of(SLOTS[bucket_of(name)]) is primary) == here)
        for here in (True, False)
    )
    async with store_at(cluster.url, replicas=1) as store:
        assert (await store.append_and_wait(safe, "c", creates=True)).seq == 1
        with pytest.raises(NotReplicated):
            await store.append_and_wait(unsafe, "c", creates=True)
        assert (await store.read(unsafe, 0))[0].seq == 1
        assert any("wait_for_replicas is 1 and Redis has 0" in line for line in await store.backend.warnings())


def test_a_file_has_no_replicas_to_wait_for():
    with pytest.raises(ValueError, match="needs a Redis"):
        Settings(wait_for_replicas=1)
