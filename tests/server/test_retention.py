import sqlite3
from contextlib import closing

from redis import Redis

from support.waiting import until
from support.wire import create, get, guess, metric, playing, request


def stored_text(store):
    if store.startswith("redis://"):
        with Redis.from_url(store) as redis:
            kinds = {key: redis.type(key) for key in redis.scan_iter()}
            sets = [redis.zrange(key, 0, -1) for key, kind in kinds.items() if kind == b"zset"]
            return str([kinds, sets, [redis.hgetall(key) for key, kind in kinds.items() if kind == b"hash"]])
    with closing(sqlite3.connect(store)) as database:
        return "\n".join(database.iterdump())


async def test_an_unplayed_room_expires_and_leaves_nothing_while_a_played_one_stays(serve, store):
    url = serve("--keep-unplayed-days", 4 / 86_400, store=store).url
    played = await create(url)
    async with playing(url, played) as player:
        await player.play(guess("crane"))
    unplayed = await create(url, mode="race", public=True, name="Forgotten")
    assert unplayed["room"] in stored_text(store)
    await until(lambda: unplayed["room"] not in stored_text(store))
    assert "Forgotten" not in stored_text(store)
    await get(url, f"/api/rooms/{played['room']}")


async def test_a_played_room_expires_with_its_results(serve, store):
    url = serve("--keep-days", 1 / 86_400, store=store).url
    made = await create(url, options={"answer": "apple"})
    async with playing(url, made) as player:
        await player.play(guess("apple"))
        assert (await player.closed())[0] == 4404
    await until(lambda: made["room"] not in stored_text(store))
    assert (await request(url, "GET", f"/api/rooms/{made['room']}")).status_code == 404


async def test_an_idle_room_leaves_memory_and_comes_back_and_keep_days_0_keeps_it(serve):
    url = serve("--idle-seconds", 0.2, "--keep-days", 0, "--keep-unplayed-days", 1e-9).url
    made = await create(url, public=True)

    async def unloaded():
        return await metric(url, "rooms") == 0

    await until(unloaded)
    async with playing(url, made) as player:
        await player.play(guess("crane"))
        assert (await metric(url, "rooms"), await metric(url, "moves_total")) == (1, 1)
    await until(unloaded)
    async with playing(url, made) as again:
        assert again.board == player.board
