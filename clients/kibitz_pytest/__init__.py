"""The pytest plugin. pytest loads it wherever Kibitz is installed, so it imports nothing more until it is used."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from kibitz_testing.table import Table

__all__ = ["kibitz_table"]


@pytest.fixture
def kibitz_table() -> "Callable[..., AbstractAsyncContextManager[Table]]":
    """`async with kibitz_table(MyGame) as table` gives a running server, and a started round with its clients."""
    from kibitz_testing.table import open_table

    return open_table
