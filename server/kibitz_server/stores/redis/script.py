"""The Lua scripts that run every op: the names of their keys, and their arguments."""

from functools import lru_cache
from hashlib import sha1
from importlib.resources import files
from typing import Any, NamedTuple
from zlib import crc32

import msgspec

from kibitz_server.stores.backend import DUE_GRACE_MS, DUE_LEASE_MS, ROOM_FORMAT, Op
from kibitz_server.stores.errors import NotReplicated

REPLICA_WAIT_MS = 1_000
WAITS_FOR_REPLICAS = ("append", "touch", "change")
"""These ops share a batch with no others."""
BUCKETS = [f"kibitz:{{{number:02x}}}:" for number in range(256)]
"""Key prefixes. Each is a hash tag, so a cluster keeps a bucket's rooms and its due marks together."""


class Script(NamedTuple):
    text: str
    sha: str


def _script(file: str, *, even_if_full: bool) -> Script:
    # With this first line a full Redis refuses the script before it starts, and never halfway.
    first_line = "#!lua flags=allow-oom" if even_if_full else "#!lua"
    text = f"{first_line}\n{files(__package__).joinpath(file).read_text('utf-8')}"
    return Script(text, sha1(text.encode(), usedforsecurity=False).hexdigest())


SCRIPTS = {
    (appends, even_if_full): _script("append.lua" if appends else "ops.lua", even_if_full=even_if_full)
    for appends in (False, True)
    for even_if_full in (False, True)
}


def script_for(ops: list[Op], even_if_full: bool) -> Script:
    """Appends share a batch with no other ops."""
    return SCRIPTS[ops[0][0] == "append", even_if_full]


@lru_cache(4_096)
def bucket_of(name: str) -> str:
    return BUCKETS[crc32(name.encode()) % len(BUCKETS)]


def channel_of(room: str) -> str:
    return f"{bucket_of(room)}room:{room}"


def room_of(channel: str) -> str:
    return channel.partition("room:")[2]


def pack(ops: list[Op], now: int, channel_suffix: str, replicas: int) -> bytes:
    """Takes ops whose second item is their bucket."""
    return msgspec.msgpack.encode((ROOM_FORMAT, DUE_GRACE_MS, DUE_LEASE_MS, now, channel_suffix, replicas, ops))


def unpack(reply: bytes) -> list[Any]:
    results: list[Any] = msgspec.msgpack.decode(reply)
    return results


def too_few_replicas(have_it: int, wanted: int) -> NotReplicated:
    return NotReplicated(f"Only {have_it} of Redis's replicas took a write in time, and wait_for_replicas is {wanted}.")
