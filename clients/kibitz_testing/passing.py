"""Decides who is at a round as it starts, and who comes and goes."""

from random import Random

from kibitz_engines import Board, Company, Mode, Seating
from kibitz_engines.game import AnyGame, has_hook, seat_limits, seating_of
from kibitz_engines.roles import can_go_on, deal_roles, vacant_role
from kibitz_testing.script import Passing


def first_seats(game: type[AnyGame], mode: Mode, number: int) -> tuple[dict[str, str], Company]:
    """`number` counts the rounds from 0."""
    if mode == "solo":
        return {"1": "Player 1"}, Company(number + 1)
    (fewest, most), seating = seat_limits(game), seating_of(game) or Seating()
    counts = range(fewest, min(most or fewest + 2, fewest + 7) + 1)
    count = 1 if mode == "race" else counts[number // 2 % len(counts)]
    # A host may sit out and a seat may be removed, so ids can have gaps.
    gap = 1 + number % 2
    seats = {str(place * gap + seating.hosted): f"Player {place}" for place in range(1, count + 1)}
    roles = deal_roles(seating, Random(number).sample(list(seats), count), {})
    return seats, Company(number + 1, roles, "1" if seating.hosted else "")


class Door:
    """For a game with `seating`. It follows the server's rules for who may come and go."""

    def __init__(self, board: Board, seating: Seating, mode: Mode, random: Random) -> None:
        self._board, self._seating, self._mode, self._random = board, seating, mode, random
        self._fewest, self._most = seat_limits(type(board.game))
        self._last_seat = max(map(int, board.seats))
        self._away: list[str] = []

    def next(self, now: int) -> Passing | None:
        board, seating, random = self._board, self._seating, self._random
        self._away = [seat for seat in self._away if seat in board.seats]
        events = [Passing(now, seat, "back") for seat in self._away]
        takes_latecomers = self._mode == "coop" or (self._mode == "versus" and seating.late_join)
        if takes_latecomers and len(board.seats) < (self._most or self._fewest + 7):
            join = Passing(now, str(self._last_seat + 1), "join", vacant_role(seating, board.company.roles))
            events += [join] * 2  # More come than go, or most rounds would run out of players.
        if board.seats:
            seat = random.choice(list(board.seats))
            if self._mode == "versus" or (self._mode == "coop" and len(board.seats) > 1):
                events.append(Passing(now, seat, "leave"))
            if seating.away_seconds is not None and seat not in self._away:
                events.append(Passing(now, seat, "away"))
        if not events:
            return None
        event = random.choice(events)
        self._last_seat += event.event == "join"
        self._away = [seat for seat in self._away if seat != event.seat] + [event.seat] * (event.event == "away")
        return event

    @property
    def has_too_few(self) -> bool:
        board = self._board
        if self._mode != "versus" or board.finished:
            return False
        if has_hook(type(board.game), "on_leave"):
            return not (board.seats or self._seating.late_join)
        return not can_go_on(self._seating, self._fewest, len(board.seats), board.company.roles)
