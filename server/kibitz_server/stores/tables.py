"""A table whose rows hold one type, and which many processes change at once."""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

import msgspec

from kibitz_server.stores.errors import StoreUnavailable
from kibitz_server.stores.store import READ_LIMIT, Edit, Store

T = TypeVar("T")

TRIES = 100
"""Each failed try means that another writer succeeded."""


class Found(NamedTuple, Generic[T]):
    key: str
    text: str
    value: T


class Table(Generic[T]):
    """Several of these can share a table of the store, each with keys of its own and a `section` to be sorted under."""

    def __init__(self, store: Store, name: str, kind: type[T], order: Callable[[T], str], section: str = "") -> None:
        self._store, self._name, self._kind, self._order, self._section = store, name, kind, order, section

    async def get(self, key: str) -> T | None:
        return None if (found := await self.find(key)) is None else found.value

    async def find(self, key: str) -> Found[T] | None:
        return None if (text := await self._store.get(self._name, key)) is None else self._found(key, text)

    async def first(self, limit: int, under: str = "") -> list[Found[T]]:
        """Of the rows whose order begins with `under`."""
        start = self._section + under
        rows = await self._store.scan(self._name, after=(start, ""), limit=limit)
        return [self._found(row.key, row.value) for row in rows if row.order.startswith(start)]

    async def all(self, under: str = "") -> list[Found[T]]:
        start, found = self._section + under, list[Found[T]]()
        after = (start, "")
        while True:
            rows = await self._store.scan(self._name, after=after)
            found += [self._found(row.key, row.value) for row in rows if row.order.startswith(start)]
            if len(rows) < READ_LIMIT or not rows[-1].order.startswith(start):
                return found
            after = rows[-1].order, rows[-1].key

    def edit(self, key: str, old: Found[T] | None, new: T | None) -> Edit:
        """For `Store.change`."""
        old_text = "" if old is None else old.text
        if new is None:
            return Edit(key, old_text, "", "")
        return Edit(key, old_text, self._section + self._order(new), msgspec.json.encode(new).decode())

    async def replace(self, old: Found[T], new: T | None) -> bool:
        """False if the row has changed since it was found."""
        return await self._store.change(self._name, [self.edit(old.key, old, new)])

    async def update(self, key: str, change: Callable[[T | None], T | None]) -> T | None:
        """`change` takes the row or None, and gives what is to be there. It may be given a row that it made itself."""
        for _ in range(TRIES):
            old = await self.find(key)
            edit = self.edit(key, old, new := change(None if old is None else old.value))
            if edit.value == edit.old_value or await self._store.change(self._name, [edit]):
                return new
        raise kept_changing()

    def _found(self, key: str, text: str) -> Found[T]:
        return Found(key, text, msgspec.json.decode(text, type=self._kind))


def kept_changing() -> StoreUnavailable:
    return StoreUnavailable("A row changed each time that it was read.")
