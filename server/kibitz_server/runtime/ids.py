"""Everything random that a server makes up. The simulator gives it a seeded source."""

import re
from base64 import urlsafe_b64encode
from random import Random, SystemRandom
from typing import TypeVar

T = TypeVar("T")


class Ids:
    def __init__(self, source: Random | None = None) -> None:
        self._source = source or SystemRandom()

    def id(self) -> str:
        """96 bits. Hex survives links, chat apps and command lines, where a leading dash is a flag."""
        return self._source.randbytes(12).hex()

    def short_id(self) -> str:
        """72 bits in 12 characters, for an id that every entry repeats and no person sees."""
        return urlsafe_b64encode(self._source.randbytes(9)).decode()

    def token(self) -> str:
        return self._source.randbytes(20).hex()

    def secret(self) -> bytes:
        return self._source.randbytes(32)

    def shuffled(self, things: list[T]) -> list[T]:
        return self._source.sample(things, len(things))

    def letters(self, alphabet: str, length: int) -> str:
        return "".join(self._source.choice(alphabet) for _ in range(length))


def is_id(text: str) -> bool:
    """Check what a client names before it becomes part of a store's key."""
    return re.fullmatch(r"[0-9a-f]{24}", text) is not None
