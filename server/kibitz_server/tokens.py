"""Unguessable strings."""

import secrets
from hashlib import sha256


def new_id() -> str:
    """96 bits. Hex survives links, chat apps and command lines, where a leading dash is a flag."""
    return secrets.token_hex(12)


def new_token() -> str:
    return secrets.token_hex(20)


def hashed(token: str) -> str:
    """What is stored. A token is random, so it needs no salt and no slow hash."""
    return sha256(token.encode()).hexdigest()[:32]


def matches(given: str | None, secret: str) -> bool:
    return given is not None and secrets.compare_digest(given.encode(), secret.encode())
