"""Later versions of Minesweeper, for `--game changed_game:Version2` and so on."""

from functools import cache
from typing import Any

from kibitz_engines import Turn
from kibitz_engines.minesweeper.game import MinesweeperGame
from kibitz_engines.minesweeper.laying import pick_mines
from kibitz_engines.minesweeper.wire import Reveal


@cache
def __getattr__(name: str) -> type[MinesweeperGame]:
    if not (number := name.removeprefix("Version")).isdigit():
        raise AttributeError(name)

    class Changed(MinesweeperGame):
        """Each version lays other mines, so a round that met the wrong one would show another board."""

        version = int(number)

        def _mines_around(self, first: Reveal, turn: Turn) -> list[int]:
            return pick_mines(self.field.config, (first.row, first.col), turn.random(f"mines {self.version}"))

        def _public_fields(self) -> dict[str, Any]:
            return {**super()._public_fields(), "version": self.version}

    return Changed
