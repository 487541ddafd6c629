"""Plays Minesweeper: what one number proves, then what all of them prove, and last the safest guess.

It flags mines for those who watch, but trusts no flag, since in co-op another player may have set it.
"""

from functools import lru_cache
from itertools import product
from typing import Any

from kibitz_engines import SightLike
from kibitz_engines.minesweeper.config import Config, neighbours
from kibitz_engines.minesweeper.odds import Clue, Place, mine_odds


def choose(view: SightLike) -> dict[str, Any]:
    rows, cols = view.fields["rows"], view.fields["cols"]
    around = _surroundings(rows, cols)
    numbers = {place: cell["adjacent"] for place, cell in view.cells.items() if "adjacent" in cell}
    flags = view.cells.keys() - numbers.keys()
    if not numbers:
        return _open((min(3, rows // 2), min(3, cols // 2)), flags)

    hidden = around.keys() - numbers.keys()
    clues = [Clue(count, cells) for place, count in numbers.items() if (cells := around[place] & hidden)]
    mines = {place for clue in clues if clue.mines == len(clue.cells) for place in clue.cells}
    if unflagged := mines - flags:
        row, col = min(unflagged)
        return {"kind": "flag", "row": row, "col": col, "on": True}
    clues = [Clue(clue.mines - len(clue.cells & mines), rest) for clue in clues if (rest := clue.cells - mines)]
    if safe := [place for clue in clues if not clue.mines for place in clue.cells]:
        return _open(min(safe), flags)

    clues.sort(key=lambda clue: sorted(clue.cells))
    odds = mine_odds(clues, hidden - mines, view.fields["mines"] - len(mines))
    # Of equal risks, take the cell with the fewest unknown neighbours: its number is the likeliest to settle them.
    lowest = min(odds.values())
    safest = [place for place, chance in odds.items() if chance == lowest]
    return _open(min(safest, key=lambda place: (len(around[place] & odds.keys()), place)), flags)


def _open(place: Place, flags: set[Place]) -> dict[str, Any]:
    row, col = place
    if place in flags:
        return {"kind": "flag", "row": row, "col": col, "on": False}
    return {"kind": "reveal", "row": row, "col": col}


@lru_cache(maxsize=4)
def _surroundings(rows: int, cols: int) -> dict[Place, frozenset[Place]]:
    config = Config(rows, cols, 0)
    return {place: frozenset(neighbours(config, *place)) for place in product(range(rows), range(cols))}
