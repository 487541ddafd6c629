"""The Lua script that runs every op, and the names of its keys."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from hashlib import sha1
from importlib.resources import files
from typing import Any, NamedTuple
from urllib.parse import urlsplit
from zlib import crc32

import msgspec
from redis.exceptions import AuthenticationError, NoPermissionError, OutOfMemoryError, RedisClusterException, RedisError

from kibitz_server.stores.backend import DUE_GRACE_MS, DUE_LEASE_MS, ROOM_FORMAT, Op
from kibitz_server.stores.errors import StoreError, StoreFull, StoreMisconfigured, StoreUnavailable

BUCKETS = [f"kibitz:{{{number:02x}}}:" for number in range(256)]
"""Key prefixes. Each is a hash tag, so a cluster keeps a bucket's rooms and its due marks together."""

FAILURES = (RedisError, RedisClusterException, OSError)
_MISTAKES = {
    "Error compiling script": "Kibitz needs Redis 7.0 or later.",
    "cluster support disabled": "it is not part of a cluster. Leave `+cluster` out of the URL.",
}


class Script(NamedTuple):
    text: str
    sha: str


def _script(first_line: str) -> Script:
    text = f"{first_line}\n{files(__package__).joinpath('ops.lua').read_text('utf-8')}"
    return Script(text, sha1(text.encode(), usedforsecurity=False).hexdigest())


# With this first line a full Redis refuses the script before it starts, and never halfway.
SCRIPT = _script("#!lua")
SCRIPT_EVEN_IF_FULL = _script("#!lua flags=allow-oom")


@lru_cache(4_096)
def bucket_of(name: str) -> str:
    return BUCKETS[crc32(name.encode()) % len(BUCKETS)]


def channel_of(room: str) -> str:
    return f"{bucket_of(room)}room:{room}"


def pack(ops: list[Op]) -> bytes:
    """Takes ops whose second item is their bucket."""
    return msgspec.msgpack.encode((ROOM_FORMAT, DUE_GRACE_MS, DUE_LEASE_MS, ops))


def unpack(reply: bytes) -> tuple[int, list[Any]]:
    now, results = msgspec.msgpack.decode(reply)
    return now, results


def without_password(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def check_url(url: str) -> None:
    """Says what is wrong without quoting it, as that part may be a password."""
    try:
        parts = urlsplit(url)
        usable = "@" not in parts.query + parts.fragment and bool(re.fullmatch(r"(/\d*)?", parts.path))
        for address in parts.netloc.rpartition("@")[2].split("," if "+" in parts.scheme else None):
            usable = usable and urlsplit(f"//{address}").port != 0
    except ValueError:
        usable = False
    if not usable:
        form = f"{url.partition(':')[0]}://[USER:PASSWORD@]HOST[:PORT][/DB]"
        raise StoreError(f"The store's URL must look like {form}. Percent-encode any / ? # @ in the password.")


def store_error(description: str, error: BaseException) -> StoreError:
    text = str(error) or type(error).__name__
    if isinstance(error, OutOfMemoryError):
        return StoreFull("The store is full: Redis has reached its maxmemory.")
    if text.startswith("MISCONF"):
        return StoreFull("The store is full: Redis cannot write to its disk.")
    for sign, advice in _MISTAKES.items():
        if sign in text:
            return StoreMisconfigured(f"Cannot use {description}: {advice}")
    mistaken = isinstance(error, AuthenticationError | NoPermissionError)
    return (StoreMisconfigured if mistaken else StoreUnavailable)(f"Cannot use {description}: {text}")


@contextmanager
def store_errors(description: str) -> Iterator[None]:
    try:
        yield
    except FAILURES as error:
        raise store_error(description, error) from None
