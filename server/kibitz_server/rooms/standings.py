"""How each seat did in a finished round."""

from collections import Counter
from dataclasses import dataclass

from kibitz_protocol.views import Json
from kibitz_server.rooms.round import Round

SCORING = 2
"""Of new races: 1 point, and 1 more for each racer beaten, but none without a move.

In a round of scoring 1, first place earns as many points as there are racers, second place one fewer, and so on.
"""


@dataclass(frozen=True)
class Placing:
    seat: str
    name: str
    place: int
    """From 1. Seats that did equally well share one."""
    status: str
    result: str
    """The game's own words, such as "4 guesses"."""
    elapsed_ms: int
    points: int
    order: tuple[int, ...]

    def row(self, total: int | None) -> Json:
        shown = {name: getattr(self, name) for name in ("place", "seat", "name", "status", "result", "elapsed_ms")}
        return {**shown, "points": self.points, "total": total or 0}


def standings(finished: Round) -> list[Placing]:
    """Best first. Empty if the round never had boards."""
    ranked = []
    for seat, name in finished.players.items():
        if (board := finished.boards.get(finished.board_of(seat))) is None:
            continue
        status, (order, text) = board.fields["status"], board.standing()
        if winners := board.fields.get("winners"):
            order, status = ((0,), "won") if seat in winners else ((1,), "lost")
        ranked.append((tuple(order), seat, name, status, text, board.clock.banked_ms))
    ranked.sort(key=lambda row: row[0])
    places: dict[tuple[int, ...], int] = {}
    tied, results = Counter(row[0] for row in ranked), []
    for position, (order, seat, name, status, text, elapsed_ms) in enumerate(ranked, 1):
        place = places.setdefault(order, position)
        points = _points(finished, seat, len(ranked) - place + 1, tied[order])
        results.append(Placing(seat, name, place, status, text, elapsed_ms, points, order))
    return results


def _points(finished: Round, seat: str, not_ahead: int, tied: int) -> int:
    """Both counts include the seat itself."""
    if not finished.mode.board_each:
        return 0
    if finished.plan.scoring == 1:
        return not_ahead
    return 1 + not_ahead - tied if seat in finished.state.movers else 0
