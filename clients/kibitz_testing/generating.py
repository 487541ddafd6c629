"""Makes up values that fit an action's types."""

from collections.abc import Iterator
from random import Random
from string import ascii_lowercase
from typing import Any

from msgspec import inspect

_DEEPEST = 4


class Generator:
    """Favours the numbers and words that are on show, since a legal move often names one of them."""

    def __init__(self, random: Random, on_show: Any) -> None:
        self._random = random
        leaves = list(dict.fromkeys(_leaves(on_show)))
        self._numbers = [leaf for leaf in leaves if isinstance(leaf, int)] or [0]
        self._words = [leaf for leaf in leaves if isinstance(leaf, str)] or [""]

    def value(self, kind: inspect.Type, depth: int = 0) -> Any:
        """JSON for the type. It can miss a constraint such as a pattern, and then fails to decode."""
        random, inner = self._random, depth + 1
        match kind:
            case inspect.Metadata():
                return self.value(kind.type, depth)
            case inspect.UnionType():
                return self.value(random.choice(kind.types), depth)
            case inspect.BoolType():
                return random.random() < 0.5
            case inspect.IntType() | inspect.FloatType():
                return self._number(kind)
            case inspect.StrType():
                return self._text(kind)
            case inspect.LiteralType():
                return random.choice(kind.values)
            case inspect.EnumType():
                return random.choice(list(kind.cls)).value
            case _ if depth > _DEEPEST:
                return None
            case inspect.CollectionType():
                return [self.value(kind.item_type, inner) for _ in range(self._length(kind, 3))]
            case inspect.TupleType():
                return [self.value(item, inner) for item in kind.item_types]
            case inspect.NamedTupleType():
                return [self.value(field.type, inner) for field in kind.fields]
            case inspect.DictType():
                keys = [str(self.value(kind.key_type, inner)) for _ in range(self._length(kind, 3))]
                return {key: self.value(kind.value_type, inner) for key in keys}
            case inspect.StructType() | inspect.DataclassType() | inspect.TypedDictType():
                fields = [field for field in kind.fields if field.required or random.random() < 0.5]
                made = {field.encode_name: self.value(field.type, inner) for field in fields}
                tagged = isinstance(kind, inspect.StructType) and kind.tag_field
                return {kind.tag_field: kind.tag, **made} if tagged else made  # type: ignore[union-attr]
        return None

    def _number(self, kind: inspect.IntType | inspect.FloatType) -> float:
        random, shown = self._random, self._random.choice(self._numbers)
        low = kind.ge if kind.gt is None else kind.gt + 1
        high = kind.le if kind.lt is None else kind.lt - 1
        ideas = [shown, random.randint(0, abs(shown)), random.randint(0, 3), random.randint(-1, 10)]
        if low is not None and high is not None:
            ideas.append(random.randint(int(low), max(int(low), int(high))))
        number: float = random.choice(ideas)
        number = number if low is None else max(low, number)
        return number if high is None else min(high, number)

    def _text(self, kind: inspect.StrType) -> str:
        if self._random.random() < 0.5:
            return self._random.choice(self._words)
        return "".join(self._random.choices(ascii_lowercase, k=self._length(kind, 6)))

    def _length(self, kind: inspect.StrType | inspect.CollectionType | inspect.DictType, spread: int) -> int:
        shortest = kind.min_length or 0
        length = shortest + self._random.randint(0, spread)
        return length if kind.max_length is None else min(length, kind.max_length)


def _leaves(value: Any) -> Iterator[int | str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _leaves(item)
    elif type(value) in (int, str):
        yield value
