"""Stores and compares the secrets that open a seat or a room."""

from hashlib import sha256
from hmac import compare_digest


def hashed(token: str) -> str:
    """What is stored. A token is random, so it needs no salt and no slow hash."""
    return sha256(token.encode()).hexdigest()[:32]


def matches(given: str | None, secret: str) -> bool:
    return given is not None and compare_digest(given.encode(), secret.encode())


def user_hash(user: str) -> str:
    """Stands for a host site's own id of a user, which is often an email address."""
    return sha256(user.encode(errors="surrogatepass")).hexdigest()
