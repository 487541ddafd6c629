"""A Minesweeper board whose even rows are all mines. Each safe cell touches one, so a reveal opens that cell alone."""

from typing import Any

Cell = tuple[int, int]


class Board:
    def __init__(self, side: int) -> None:
        cells = [(row, col) for row in range(side) for col in range(side)]
        self.safe_cells: list[Cell] = [(row, col) for row, col in cells if row % 2]
        mines = [{"row": row, "col": col} for row, col in cells if not row % 2]
        self.options: dict[str, Any] = {"rows": side, "cols": side, "mine_positions": mines}
