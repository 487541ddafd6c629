"""A player for `kibitz load` who takes no time to think."""

from typing import Any

from kibitz_protocol import BoardView


def choose(board: BoardView) -> dict[str, Any]:
    """Opens the board, so that its clock ticks, and then raises and lowers one flag."""
    if board.status == "ready":
        return {"kind": "reveal", "row": 0, "col": 0}
    places = ((row, col) for row in range(board.fields["rows"]) for col in range(board.fields["cols"]))
    row, col = next(place for place in places if board.cells.get(place, {}).get("state") != "revealed")
    return {"kind": "flag", "row": row, "col": col}
