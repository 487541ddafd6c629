from collections.abc import Iterable
from zlib import crc32

import orjson

from kibitz_protocol import BoardView
from kibitz_protocol.views import Json


def _hash(value: object) -> int:
    return crc32(orjson.dumps(value, option=orjson.OPT_SORT_KEYS))


class Fingerprint:
    """A number that stands for a board, however it was reached. It follows the cells, so a move costs only its own."""

    def __init__(self, cells: Iterable[Json] = ()) -> None:
        self._cells: dict[tuple[int, int], int] = {}
        self._sum = 0
        self.follow(cells)

    def follow(self, changed: Iterable[Json]) -> None:
        for cell in changed:
            place, hashed = (cell["row"], cell["col"]), _hash(cell) if len(cell) > 2 else 0
            self._sum += hashed - self._cells.get(place, 0)
            self._cells[place] = hashed

    def of(self, board: BoardView) -> int:
        return self._sum << 32 | _hash([board.fields, len(board.log), board.log[-1:]])
