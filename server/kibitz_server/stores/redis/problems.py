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
_MISTAKES = {
    "Error compiling script": "Kibitz needs Redis 7.0 or later.",
    "cluster support disabled": "it is not part of a cluster. Leave `+cluster` out of the URL.",
}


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
