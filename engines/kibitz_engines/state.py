"""All that a board stores, and the rules of time and rank that are the same in every game."""

from collections.abc import Collection
from functools import cache
from typing import Generic, TypeVar

import msgspec

from kibitz_engines.diffing import Json
from kibitz_engines.game import AnyGame, Mode, Standing, Turn
from kibitz_engines.randomness import Randomness
from kibitz_engines.stopwatch import Stopwatch

FINISHED = ("won", "lost", "ended")
STATUSES = ("ready", "playing", *FINISHED)

GameT = TypeVar("GameT", bound=AnyGame)


LEAVERS_RANKED = 1_000
"""Every step stores their standings, and any number of seats can come and go in one round."""


class Unstorable(TypeError):
    """The game's state would not come back from JSON."""


class State(msgspec.Struct, Generic[GameT], omit_defaults=True):
    game: GameT
    randomness: Randomness
    clock: Stopwatch
    mode: Mode
    shared: bool
    deadline: int | None = None
    stopped: bool = False
    standing: Standing | None = None
    """Kept in a race and once the game is over, so that reading it runs none of the game's code."""
    seat_standings: dict[str, Standing] = {}
    """For a game with `seat_standing`. A seat that has left keeps its last."""

    def encoded(self) -> bytes:
        """Raises `Unstorable` now, while that costs one step. At a later load it would cost the room."""
        try:
            encoded = msgspec.json.encode(self)
            decoder(type(self.game)).decode(encoded)
        except (msgspec.ValidationError, TypeError) as error:
            raise Unstorable(f"each field of a game must hold the type in its annotation: {error}") from error
        return encoded

    def keep_time(self, turn: Turn, status: object) -> None:
        if status not in STATUSES:
            raise ValueError(f"a view's `status` must be one of {', '.join(STATUSES)}")
        if self.stopped or status in FINISHED:
            self.clock.stop(turn.now)
            turn.deadline = None
        elif status == "playing":
            self.clock.start(turn.now)
        if turn.deadline is not None and turn.deadline <= turn.now:
            raise ValueError("`turn.deadline` must be later than `turn.now`")
        self.deadline = None if turn.deadline is None else int(turn.deadline)

    def rank(self) -> Standing:
        order, text = self.game.standing(0 if self.clock.running else self.clock.banked_ms)
        if not isinstance(text, str) or not all(type(number) is int and number >= 0 for number in order):
            raise ValueError(f"`standing` returned the order {order!r} and the text {text!r}")
        return Standing(tuple(order), text)

    def rank_seats(self, seats: Collection[str]) -> None:
        for seat in seats:
            order, text = self.game.seat_standing(seat)
            if not isinstance(text, str) or not all(type(number) is int for number in order):
                raise ValueError(f"`seat_standing` returned the order {order!r} and the text {text!r}")
            self.seat_standings[seat] = Standing(tuple(order), text)
        if len(self.seat_standings) > len(seats) + LEAVERS_RANKED:
            del self.seat_standings[next(seat for seat in self.seat_standings if seat not in seats)]

    def common_fields(self, status: str, seats: Collection[str]) -> Json:
        """The fields that mean the same in every game."""
        fields: Json = {}
        if self.stopped and status not in FINISHED:
            fields.update(status="ended", actions=None)
        if self.stopped or status in FINISHED:
            fields["elapsed_ms"] = self.clock.banked_ms
        if self.deadline is not None:
            fields["deadline"] = self.deadline
        if self.mode == "race" and self.standing is not None:
            fields["rank"], fields["rank_text"] = self.standing
        if self.seat_standings:
            fields["standings"] = _placed({seat: each for seat, each in self.seat_standings.items() if seat in seats})
        return fields


def _placed(standings: dict[str, Standing]) -> list[Json]:
    places: dict[tuple[int, ...], int] = {}
    return [
        {"seat": seat, "place": places.setdefault(order, position), "result": text}
        for position, (seat, (order, text)) in enumerate(sorted(standings.items(), key=lambda pair: pair[1].order), 1)
    ]


@cache
def decoder(game: type[AnyGame]) -> "msgspec.json.Decoder[State[AnyGame]]":
    return msgspec.json.Decoder(State[game])  # type: ignore[valid-type]
