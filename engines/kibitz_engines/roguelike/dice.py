"""Exact arithmetic, and the kinds of chance that the rules use."""

from bisect import bisect_right
from collections.abc import Mapping
from itertools import accumulate
from typing import TypeVar

from kibitz_engines import Stream

T = TypeVar("T")
Range = tuple[int, int]


def rounded(numerator: int, denominator: int) -> int:
    """The nearest integer to a fraction. Halves go up, where Python's `round` takes them to even."""
    return (2 * numerator + denominator) // (2 * denominator)


def up_to(stream: Stream, most: int) -> int:
    """`R(most)` in the rules. Each end is half as likely as a number between them."""
    numerator, denominator = stream.random().as_integer_ratio()
    return rounded(numerator * most, denominator)


def by_odds(stream: Stream, odds: Mapping[T, int]) -> T:
    return list(odds)[bisect_right(list(accumulate(odds.values())), stream.below(sum(odds.values())))]
