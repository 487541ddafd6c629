"""Shared by the script that writes a golden store and the test that opens it."""

import asyncio
import gzip
import json
from contextlib import AsyncExitStack
from pathlib import Path

import httpx
from redis import Redis

from kibitz_server import User
from support.audience import lines, poll
from support.processes import TESTS
from support.wire import get, playing, watching

GOLDEN = TESTS / "golden"
ADMIN_TOKEN = "golden"
GAMES = ("minesweeper", "roguelike", "wordle", "relay", "sketch")
FLAGS = (
    *("--no-rate-limits", "--keep-days", 0, "--keep-player-days", 0, "--admin-token", ADMIN_TOKEN),
    *(f"--game=golden.games:{name}" for name in ("Relay", "Quiz", "Sketch")),
)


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
        assert actual == recorded, f"{where} is {actual!r}, and was {recorded!r}"


def read(path):
    """From format 2 on, the files are kept gzipped."""
    return path.read_bytes() if path.exists() else gzip.decompress(Path(f"{path}.gz").read_bytes())


def restore(folder, store):
    if not store.startswith("redis://"):
        Path(store).write_bytes(read(folder / "sqlite.db"))
        return
    with Redis.from_url(store) as redis, redis.pipeline(transaction=False) as pipeline:
        for line in read(folder / "redis.jsonl").splitlines():
            pipeline.execute_command(*json.loads(line))
        pipeline.execute()


def rooms_in(export):
    """The text of each entry in an export, and of each checkpoint."""
    records = map(json.loads, gzip.decompress(export.read_bytes()).splitlines())
    rooms = [record["room"] for record in records if "room" in record]
    entries = [entry[-1] for room in rooms for entry in room["entries"]]
    return entries, [state for room in rooms for state in room["outline"] if state and isinstance(state, str)]


async def user_by_header(access):
    name = access.connection.headers["x-user"]
    return User(f"{name}@club.example", name.title())


def without(answer, *names):
    return {name: value for name, value in answer.items() if name not in names}


def compared_rooms(made):
    return {label: room for label, room in made["rooms"].items() if not room.get("changes")}


async def over_http(url, made):
    """What the server says of a store of format 2, less what changes with the time. This changes nothing in it."""
    answers, other = {}, made["other"]
    headers = {"Kibitz-Token": ADMIN_TOKEN}
    async with httpx.AsyncClient(base_url=url, headers=headers, verify=False, trust_env=False, timeout=60) as client:

        async def ask(path, who=None):
            answer = await client.get(path, headers={"Kibitz-Player": made["players"][who]["key"]} if who else {})
            assert answer.is_success, f"{path}: {answer.text}"
            kept = answers[f"{path} for {who}" if who else path] = without(answer.json(), "now", "elapsed_ms")
            return kept

        async def ask_about(room):
            path = f"/api/rooms/{room['room']}"
            shown = await ask(path)
            await ask(f"{path}/results")
            await ask(f"/api/admin/rooms/{room['room']}")
            for number in range(1, shown["room"]["round"] + 1):
                await ask(f"{path}/replay?round={number}")

        await asyncio.gather(*map(ask_about, compared_rooms(made).values()))
        for who, player in made["players"].items():
            await ask(f"/api/players/{player['player']}")
            await ask("/api/me/rooms", who)
            await ask(f"/api/challenges/{other['challenge']}", who)
            for record in (await ask("/api/me", who))["dailies"].values():
                del record["streak"], record["today"]
        for game in GAMES:
            await ask(f"/api/ratings/{game}")
            await ask(f"/api/rooms?game={game}")
            for category in (await ask(f"/api/leaderboards/{game}"))["categories"]:
                await ask(f"/api/leaderboards/{game}?category={category}")
                await ask(f"/api/leaderboards/{game}?category={category}&day={other['day']}")
        await ask("/api/rooms")
        answers["/api/admin"] = {"bans": (await ask("/api/admin"))["bans"]}
    return answers


async def over_sockets(url, made):
    """What a spectator and then each seat is greeted with. They all stay until the last has come, so none is away."""

    async def greeting(wire):
        room = wire.view.room
        await wire.until(lambda: (lines(wire) or not room.get("chat")) and (poll(wire) or room["mode"] != "crowd"))
        return {**without(wire.messages[0], "now", "elapsed_ms", "seq"), "lines": lines(wire), "poll": poll(wire)}

    async def greetings(room):
        async with AsyncExitStack() as stack:
            shown = {"spectator": await greeting(await stack.enter_async_context(watching(url, room)))}
            for who, token in room["tokens"].items():
                shown[who] = await greeting(await stack.enter_async_context(playing(url, {**room, "token": token})))
            return shown

    rooms = compared_rooms(made)
    return dict(zip(rooms, await asyncio.gather(*map(greetings, rooms.values())), strict=True))


async def everything_about(url, made):
    """What the server says of these rooms, by path, less what changes with the time."""
    paths = [f"/api/rooms/{seat['room']}{tail}" for seat in made["seats"] for tail in ("/results", "", "/replay")]
    paths += ["/api/leaderboards/wordle", f"/api/challenges/{made['challenge']}"]
    answers = {path: await get(url, path) for path in paths}
    return {
        path: {k: v for k, v in answer.items() if k not in ("now", "elapsed_ms")} for path, answer in answers.items()
    }


def redis_keys(redis):
    """The commands that would make all of a Redis's keys again."""
    for key in sorted(redis.scan_iter()):
        match redis.type(key):
            case "hash":
                yield from (["HSET", key, *pair] for pair in redis.hgetall(key).items())
            case "zset":
                yield from (["ZADD", key, score, member] for member, score in redis.zrange(key, 0, -1, withscores=True))
            case "stream":
                for entry_id, values in redis.xrange(key):
                    yield ["XADD", key, entry_id, *(word for pair in values.items() for word in pair)]
            case other:
                raise TypeError(f"{key} is a {other}")
