"""Shared by the script that writes a golden store and the test that opens it."""

from support.wire import get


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
