"""Randomness that replays: BLAKE2 over a secret key, a purpose and a draw count.

`random.Random` may change between Python versions, and stored games must not.
"""

from collections.abc import Sequence
from hashlib import blake2b
from secrets import token_bytes
from typing import Self, TypeVar

from msgspec import Struct

T = TypeVar("T")


class Randomness(Struct):
    """A secret key, and how many draws each purpose has used."""

    key: bytes
    draws: dict[str, int] = {}

    @classmethod
    def fresh(cls) -> Self:
        return cls(token_bytes(32))

    @classmethod
    def from_seed(cls, seed: str) -> Self:
        return cls(blake2b(seed.encode(), digest_size=32).digest())

    def stream(self, purpose: str = "") -> "Stream":
        """Draws for one purpose never shift those for another."""
        return Stream(self, purpose)


class Stream:
    def __init__(self, source: Randomness, purpose: str) -> None:
        self._draws = source.draws
        self._purpose = purpose
        self._keyed = blake2b(purpose.encode(), key=source.key, digest_size=16)

    def _bits(self) -> int:
        count = self._draws.get(self._purpose, 0)
        self._draws[self._purpose] = count + 1
        digest = self._keyed.copy()
        digest.update(count.to_bytes(8, "big"))
        return int.from_bytes(digest.digest(), "big")

    def random(self) -> float:
        """A number in [0, 1)."""
        return (self._bits() >> 75) / (1 << 53)

    def below(self, limit: int) -> int:
        """An integer in [0, limit). With 128 bits a draw, the bias is too small to observe."""
        if limit < 1:
            raise ValueError(f"there is no integer from 0 up to {limit}")
        return self._bits() % limit

    def between(self, low: int, high: int) -> int:
        """An integer from low to high, both included."""
        return low + self.below(high - low + 1)

    def choice(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def sample(self, items: Sequence[T], count: int) -> list[T]:
        pool = list(items)
        for place in range(count):
            other = self.between(place, len(pool) - 1)
            pool[place], pool[other] = pool[other], pool[place]
        return pool[:count]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        return self.sample(items, len(items))
