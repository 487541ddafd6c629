"""A board as people were shown it, for when the code that drew it has changed or gone."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import Struct

from kibitz_engines import Board, Standing, Step, Stopwatch
from kibitz_engines.diffing import NOTHING, Shown, detached
from kibitz_engines.state import FINISHED
from kibitz_protocol.views import Json

UNRANKED = Standing((1,), "")


class Picture(Struct, omit_defaults=True):
    """All that can be read of a board without its game. This is stored data."""

    view: Json
    masked: Json
    clock: Stopwatch
    standing: Standing
    hands: dict[str, Json] = {}
    seat_standings: dict[str, Standing] = {}

    @classmethod
    def of(cls, board: Board, seats: Iterable[str]) -> "Picture":
        """Runs the game's code."""
        try:
            standing = board.standing()
        except Exception:
            standing = UNRANKED  # A game need not be able to rank a board that is still in play.
        hands = {seat: hand for seat in seats if (hand := board.private_view(seat)) is not None}
        clock = Stopwatch(board.clock.banked_ms, board.clock.started_at)
        return cls(detached(board.view()), board.masked_view(), clock, standing, hands, dict(board.seat_standings()))

    def step_to(self, later: "Picture") -> Step:
        """With no lines of the log, which a step adds to and never rewrites."""
        hands = {seat: _diff(self.hands.get(seat), hand) for seat, hand in later.hands.items()}
        changed_hands = {seat: diff for seat, diff in hands.items() if diff}
        return Step(_diff(self.view, later.view), _diff(self.masked, later.masked), changed_hands)


def _diff(old: Json | None, new: Json) -> Json:
    shown = NOTHING if old is None else Shown.of(old["fields"], old["cells"])
    return shown.follow(new["fields"], new["cells"])[1]


def _blank() -> Picture:
    view = {"fields": {"status": "ended"}, "cells": [], "log": []}
    return Picture(view, view, Stopwatch(), UNRANKED)


class SealedBoard:
    """Reads like a `Board`. It shows its picture until today's code has played a step on `playable`."""

    def __init__(self, saved: bytes, picture: Picture | None, playable: Board | None = None) -> None:
        self._saved, self.picture, self.playable = saved, picture, playable
        self._shown = picture or _blank()

    def save(self) -> bytes:
        return self._saved

    @property
    def clock(self) -> Stopwatch:
        return self._shown.clock

    @property
    def deadline(self) -> int | None:
        return None if self.playable is None else self.playable.deadline

    @property
    def fields(self) -> Mapping[str, Any]:
        fields: Json = self._shown.view["fields"]
        return fields

    @property
    def finished(self) -> bool:
        return self.fields["status"] in FINISHED

    def standing(self) -> Standing:
        return self._shown.standing

    def seat_standings(self) -> Mapping[str, Standing]:
        return self._shown.seat_standings

    def view(self) -> Json:
        return self._shown.view

    def masked_view(self) -> Json:
        return self._shown.masked

    def private_view(self, seat: str) -> Json | None:
        return self._shown.hands.get(seat)

    def stop(self, now: int) -> None:
        if self.finished:
            return
        old, clock = self._shown, Stopwatch(self.clock.read(now))
        view, masked = _stopped(old.view, clock), _stopped(old.masked, clock) if old.masked["fields"] else old.masked
        self.picture = self._shown = Picture(view, masked, clock, old.standing, old.hands, old.seat_standings)


def _stopped(view: Json, clock: Stopwatch) -> Json:
    fields = {name: value for name, value in view["fields"].items() if name not in ("actions", "deadline")}
    return {**view, "fields": {**fields, "status": "ended", "elapsed_ms": clock.banked_ms}}
