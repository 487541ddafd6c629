"""Unguessable strings."""

import re
import secrets
from hashlib import sha256


def new_id() -> str:
    """96 bits. Hex survives links, chat apps and command lines, where a leading dash is a flag."""
    return secrets.token_hex(12)


def is_id(text: str) -> bool:
    """Check what a client names before it becomes part of a store's key."""
    return re.fullmatch(r"[0-9a-f]{24}", text) is not None


def new_token() -> str:
    return secrets.token_hex(20)


def hashed(token: str) -> str:
    """What is stored. A token is random, so it needs no salt and no slow hash."""
    return sha256(token.encode()).hexdigest()[:32]


def matches(given: str | None, secret: str) -> bool:
    return given is not None and secrets.compare_digest(given.encode(), secret.encode())
