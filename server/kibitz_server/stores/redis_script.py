"""The Lua script that runs every op, and the names of its keys."""

from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha1
from importlib.resources import files
from typing import Any, NamedTuple
from urllib.parse import urlsplit
from zlib import crc32

import msgspec
from redis.exceptions import OutOfMemoryError, RedisClusterException, RedisError

from kibitz_server.stores.backend import DUE_GRACE_MS, DUE_LEASE_MS, FORMAT, Op
from kibitz_server.stores.errors import StoreFull, StoreUnavailable

BUCKETS = [f"kibitz:{{{number:02x}}}:" for number in range(256)]
"""Key prefixes. Each is a hash tag, so a cluster keeps a bucket's rooms and its due marks together."""

FAILURES = (RedisError, RedisClusterException, OSError)


class Script(NamedTuple):
    text: str
    sha: str


def _script(first_line: str) -> Script:
    text = f"{first_line}\n{files(__package__).joinpath('redis_ops.lua').read_text('utf-8')}"
    return Script(text, sha1(text.encode(), usedforsecurity=False).hexdigest())


# With this first line a full Redis refuses the script before it starts, and never halfway.
SCRIPT = _script("#!lua")
SCRIPT_EVEN_IF_FULL = _script("#!lua flags=allow-oom")


def bucket_of(key: str) -> str:
    return BUCKETS[crc32(key.encode()) % len(BUCKETS)]


def channel_of(room: str) -> str:
    return f"{bucket_of(room)}room:{room}"


def pack(ops: list[Op]) -> bytes:
    """Takes ops whose second item is their bucket."""
    return msgspec.msgpack.encode((FORMAT, DUE_GRACE_MS, DUE_LEASE_MS, ops))


def unpack(reply: bytes) -> tuple[int, list[Any]]:
    now, results = msgspec.msgpack.decode(reply)
    return now, results


def without_password(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


@contextmanager
def store_errors(description: str) -> Iterator[None]:
    try:
        yield
    except OutOfMemoryError:
        raise StoreFull("The store is full: Redis has reached its maxmemory.") from None
    except FAILURES as error:
        raise StoreUnavailable(f"Cannot use {description}: {error or type(error).__name__}") from None
