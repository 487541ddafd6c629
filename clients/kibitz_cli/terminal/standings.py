"""Who is ahead in a race, or in a versus game that ranks its seats."""

from typing import NamedTuple

from rich.table import Table
from rich.text import Text

from kibitz_cli.terminal.games.view import GameView, Scene
from kibitz_cli.terminal.parts import name_of
from kibitz_cli.terminal.text import plain
from kibitz_protocol import BoardView, RoomView
from kibitz_protocol.views import Json

STATUS_STYLES = {"won": "green", "lost": "red"}


class Placed(NamedTuple):
    place: int
    seat: str


def is_standings(value: object) -> bool:
    """Whether a game's field of that name is the protocol's."""
    shape = {"seat": str, "place": int, "result": str}
    return isinstance(value, list) and all(
        isinstance(row, dict) and {key: type(item) for key, item in row.items()} == shape for row in value
    )


def _of_versus(view: RoomView) -> list[Json]:
    rows = view.boards.get("main", BoardView()).fields.get("standings", [])
    return rows if is_standings(rows) else []


def ranking(view: RoomView) -> list[Placed]:
    if "results" in view.room:
        return [Placed(row["place"], row["seat"]) for row in view.room["results"]]
    if view.room["mode"] != "race":
        return [Placed(row["place"], row["seat"]) for row in _of_versus(view)]
    ranks = {seat: tuple(board.fields["rank"]) for seat, board in view.boards.items() if "rank" in board.fields}
    places: dict[tuple[int, ...], int] = {}
    ordered = sorted(ranks, key=lambda seat: (ranks[seat], len(seat), seat))
    return [Placed(places.setdefault(ranks[seat], position), seat) for position, seat in enumerate(ordered, 1)]


def standings(scene: Scene, game: GameView, own_seat: str | None) -> Table:
    """As many of the leaders as fit, and always this terminal's own seat."""
    view, placed = scene.view, ranking(scene.view)
    fits = max(1, scene.height - 1)
    shown = placed[:fits]
    shown[-1:] = [row for row in placed[fits:] if row.seat == own_seat] or shown[-1:]
    table = Table(box=None, header_style="dim", pad_edge=False)
    table.add_column("#", justify="right")
    table.add_column(
        f"{len(placed)} {'racing' if view.room['mode'] == 'race' else 'playing'}", max_width=16, no_wrap=True
    )
    table.add_column(no_wrap=True)
    table.add_column(no_wrap=True)
    # Beside a game's own scores, the points of earlier rounds would only confuse.
    shows_points = view.room["mode"] == "race" or "results" in view.room
    table.add_column("pts" * shows_points, justify="right")
    results = {row["seat"]: row for row in view.room.get("results") or _of_versus(view)}
    for place, seat in shown:
        board = view.boards.get(seat)
        row = {**_as_it_stands(view, seat), **results.get(seat, {})}
        table.add_row(
            str(place),
            name_of(view, seat),
            game.progress(scene._replace(board=board)) if board else "",
            plain(row["result"] or row["status"], STATUS_STYLES.get(row["status"], "")),
            Text(str(row["total"]) if shows_points else ""),
            style="bold" if seat == own_seat else None,
        )
    return table


def _as_it_stands(view: RoomView, seat: str) -> Json:
    board, points = view.boards.get(seat, BoardView()), view.room["seats"].get(seat, {}).get("points", 0)
    return {"status": board.status or "", "result": board.fields.get("rank_text"), "total": points}
