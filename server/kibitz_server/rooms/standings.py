"""How each seat did in a finished round."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from kibitz_engines import Board
from kibitz_protocol.views import Json
from kibitz_server.rooms.round import Round
from kibitz_server.rooms.sealed_board import SealedBoard

SCORING = 2
"""Of new races, and of versus rounds with `seat_standing`: 1 point, and 1 more for each seat beaten. A racer who made
no move gets none, and nor does a seat that left.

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


FORFEIT = "by forfeit"
"""The result of whoever is left in a match when the others have gone."""


class _Outcome(NamedTuple):
    walked_out: bool
    order: tuple[int, ...]
    status: str
    text: str


def standings(finished: Round) -> list[Placing]:
    """Best first. Empty if the round never had boards, unless someone left a match during its countdown."""
    names = finished.players | {seat: gone.name for seat, gone in finished.state.left.items()}
    boards = {seat: board for seat in names if (board := finished.boards.get(finished.board_of(seat))) is not None}
    ranked = names if finished.state.match and finished.state.left else boards
    outcomes = {seat: _outcome(finished, seat, boards.get(seat)) for seat in ranked}
    places: dict[object, int] = {}
    tied, results = Counter(outcome[:2] for outcome in outcomes.values()), []
    for position, (seat, outcome) in enumerate(sorted(outcomes.items(), key=lambda pair: pair[1][:2]), 1):
        place = places.setdefault(outcome[:2], position)
        points = _points(finished, seat, len(outcomes) - place + 1, tied[outcome[:2]])
        elapsed_ms = boards[seat].clock.banked_ms if seat in boards else 0
        results.append(
            Placing(seat, names[seat], place, outcome.status, outcome.text, elapsed_ms, points, outcome.order)
        )
    return results


def _outcome(finished: Round, seat: str, board: Board | SealedBoard | None) -> _Outcome:
    """Winners come first, whatever a game says of each seat. A leaver wins nothing, and in a match is last."""
    has_left, own = seat in finished.state.left, board and board.seat_standings().get(seat)
    if has_left and (own is None or finished.state.match):
        return _Outcome(True, (), "lost", "left")
    if board is None:
        return _Outcome(False, (), "won", FORFEIT)
    status, (order, text) = board.fields["status"], own or board.standing()
    if finished.state.match and finished.state.ended_by == "too_few" and status != "won":
        text = FORFEIT
    if winners := finished.state.winners or board.fields.get("winners"):
        status = "won" if seat in winners and not has_left else "lost"
        order = (int(status == "lost"), *(own.order if own else ()))
    return _Outcome(False, tuple(order), status, text)


def _points(finished: Round, seat: str, not_ahead: int, tied: int) -> int:
    """Both counts include the seat itself."""
    if not finished.gives_points:
        return 0
    if finished.plan.scoring == 1:
        return not_ahead
    took_part = seat in finished.players and (seat in finished.state.movers or not finished.mode.board_each)
    return 1 + not_ahead - tied if took_part else 0
