"""Picks the backend that an address names."""

import re
from pathlib import Path

from kibitz_server.runtime.clock import Clock
from kibitz_server.runtime.ids import Ids
from kibitz_server.stores.backend import Backend
from kibitz_server.stores.errors import StoreError
from kibitz_server.stores.replicated import ReplicatedStore
from kibitz_server.stores.store import Store


def store_at(address: str, *, serving: bool = False, replicas: int = 0) -> Store:
    """A store to enter with `async with`. Only one process may be `serving` from a file.

    An append is answered only once that many `replicas` of a Redis have it.
    """
    return (ReplicatedStore if replicas else Store)(_backend_at(address, serving, replicas), Clock(), Ids())


def _backend_at(address: str, serving: bool, replicas: int) -> Backend:
    scheme, _, rest = address.strip().partition("://")
    if _is_file(address):
        from kibitz_server.stores.sqlite.backend import SqliteBackend

        return SqliteBackend(Path(address).expanduser(), serving=serving)
    scheme = scheme.lower()
    address = f"{scheme}://{rest}"
    if scheme in ("redis", "rediss"):
        from kibitz_server.stores.redis.backend import RedisBackend

        return RedisBackend(address, replicas)
    if scheme in ("redis+cluster", "rediss+cluster"):
        from kibitz_server.stores.redis.cluster import ClusterBackend

        return ClusterBackend(address, replicas)
    if scheme in ("redis+sentinel", "rediss+sentinel"):
        from kibitz_server.stores.redis.sentinel import SentinelBackend

        return SentinelBackend(address, replicas)
    kinds = "redis://, redis+sentinel:// or redis+cluster:// URL (rediss for TLS)"
    raise StoreError(f"A store is a file, or a {kinds}, not {scheme}://.")


def existing_store_at(address: str) -> Store:
    """For a command that must not make a new, empty file out of a mistyped name."""
    if _is_file(address) and not Path(address).expanduser().is_file():
        raise StoreError(f"There is no store at {address}. Name one with --store.")
    return store_at(address)


def _is_file(address: str) -> bool:
    """A file's name is printed. So a mistyped URL, which may hold a password, must not pass for one."""
    if re.match(r"\s*rediss?(\+\w+)?:(?!//)", address, re.IGNORECASE):
        raise StoreError("The store's URL needs :// after its scheme, as in redis://HOST.")
    return "://" not in address
