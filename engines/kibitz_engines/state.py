"""All that a board stores, and the rules of time and rank that are the same in every game."""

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

    def common_fields(self, status: str) -> Json:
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
        return fields


@cache
def decoder(game: type[AnyGame]) -> "msgspec.json.Decoder[State[AnyGame]]":
    return msgspec.json.Decoder(State[game])  # type: ignore[valid-type]
