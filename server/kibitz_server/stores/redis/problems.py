"""Says what is wrong with a Redis URL or a call, without quoting a password."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

from redis.exceptions import (
    AuthenticationError,
    NoPermissionError,
    OutOfMemoryError,
    RedisClusterException,
    RedisError,
)

from kibitz_server.stores.errors import StoreError, StoreFull, StoreMisconfigured, StoreUnavailable

FAILURES = (RedisError, RedisClusterException, OSError)
ACCESS = "`~kibitz:* &kibitz:* +@all -@dangerous`"
_UNDECLARED_KEYS = (
    "it refuses a script that does not declare its keys, as Dragonfly and ElastiCache Serverless do. "
    "Use Redis 7.0 or later, or Valkey."
)
_MISTAKES = {
    "Error compiling script": "Kibitz needs Redis 7.0 or later.",
    "cluster support disabled": "it is not part of a cluster. Leave `+cluster` out of the URL.",
    "undeclared key": _UNDECLARED_KEYS,
    "without any input keys": _UNDECLARED_KEYS,
    "do not hash to the same slot": _UNDECLARED_KEYS,
    "not allowed from script": "it forbids a command that Kibitz's script needs. Use Redis 7.0 or later, or Valkey.",
    "unknown command 'EVAL": "it runs no Lua scripts. If it is a Sentinel, use a redis+sentinel:// URL.",
    "unknown command 'SENTINEL": "that is not a Sentinel. Leave `+sentinel` and the name out of the URL.",
    "unknown command 'WAIT": "it has no WAIT command, which wait_for_replicas needs.",
    "No such master": "they watch no Redis of that name.",
}
_FORBIDDEN_IN_SCRIPT = ("The user executing the script can't", "ACL failure in script")
_DATABASE = re.compile(r"(/\d*)?")


def address_of(host: str, port: int | str) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def without_password(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def check_url(url: str, rest: str = "HOST[:PORT][/DB]", path: re.Pattern[str] = _DATABASE) -> None:
    """Says what is wrong without quoting it, as that part may be a password."""
    try:
        parts = urlsplit(url)
        usable = "@" not in parts.query + parts.fragment and bool(path.fullmatch(parts.path))
        for address in parts.netloc.rpartition("@")[2].split("," if "+" in parts.scheme else None):
            usable = usable and urlsplit(f"//{address}").port != 0
    except ValueError:
        usable = False
    if not usable:
        form = f"{url.partition(':')[0]}://[USER:PASSWORD@]{rest}"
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
    if isinstance(error, NoPermissionError) or any(sign in text for sign in _FORBIDDEN_IN_SCRIPT):
        return StoreMisconfigured(f"Cannot use {description}: its access list needs {ACCESS}. It said: {text}")
    mistaken = isinstance(error, AuthenticationError)
    return (StoreMisconfigured if mistaken else StoreUnavailable)(f"Cannot use {description}: {text}")


@contextmanager
def store_errors(description: str) -> Iterator[None]:
    try:
        yield
    except FAILURES as error:
        raise store_error(description, error) from None
