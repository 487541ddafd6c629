"""How each seat did in a finished round."""

from dataclasses import dataclass

from kibitz_server.rooms.round import Round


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
    results = []
    for position, (order, seat, name, status, text, elapsed_ms) in enumerate(ranked, 1):
        place = places.setdefault(order, position)
        points = len(ranked) - place + 1 if finished.mode.board_each else 0
        results.append(Placing(seat, name, place, status, text, elapsed_ms, points, order))
    return results
