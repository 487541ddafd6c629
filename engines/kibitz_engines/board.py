"""Runs one game: gives it time and randomness, keeps its clock and log, and turns its steps into diffs."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, Generic, NamedTuple, Self, TypeVar

import msgspec
from msgspec import Raw, Struct

from kibitz_engines.diffing import NOTHING, Json, Shown, as_json, detached
from kibitz_engines.game import Action, AnyGame, Mode, Options, Standing, Turn, View, overrides
from kibitz_engines.randomness import Randomness
from kibitz_engines.refusals import Refusal
from kibitz_engines.stopwatch import Stopwatch

LOG_LENGTH = 100
FINISHED = ("won", "lost", "ended")
STATUSES = ("ready", "playing", *FINISHED)

GameT = TypeVar("GameT")


class Step(NamedTuple):
    """What one step changed, as diffs. One that is empty has nothing to send."""

    diff: Json
    masked: Json
    hands: dict[str, Json]
    private: Json | None = None


class _State(Struct, Generic[GameT]):
    game: GameT
    randomness: Randomness
    clock: Stopwatch
    mode: Mode
    shared: bool
    deadline: int | None = None
    stopped: bool = False


class _Saved(Struct):
    state: Raw
    log: list[Json]
    seats: dict[str, str]


class _Views(NamedTuple):
    full: Shown
    masked: Shown
    hands: dict[str, Shown]


@cache
def _state_decoder(game: type[AnyGame]) -> "msgspec.json.Decoder[_State[AnyGame]]":
    return msgspec.json.Decoder(_State[game])  # type: ignore[valid-type]


class Board:
    """A game in play. A step that raises, for any reason, leaves it as it was."""

    def __init__(self, state: _State[AnyGame], log: list[Json], seats: Mapping[str, str]) -> None:
        self._state = state
        self._log = log
        self._seats = seats
        game = type(state.game)
        self._has_mask = state.shared and overrides(game, "masked_view")
        self._has_hands = overrides(game, "private_view")
        self._encoded = b""
        self._shown = _Views(NOTHING, NOTHING, {})

    @classmethod
    def start(
        cls,
        game: type[AnyGame],
        options: Options,
        randomness: Randomness,
        *,
        now: int = 0,
        mode: Mode = "solo",
        shared: bool = False,
        seats: Mapping[str, str] | None = None,
    ) -> Self:
        """Starts a game with options that `Game.prepare` returned."""
        turn = Turn(now, randomness, mode, shared or mode == "race", seats or {"1": "Player 1"})
        clock = Stopwatch(started_at=now if mode == "race" else None)
        board = cls(_State(game.start(options, turn), randomness, clock, mode, turn.shared), [], turn.seats)
        board._commit(turn, None)
        return board

    @classmethod
    def load(cls, game: type[AnyGame], checkpoint: bytes) -> Self:
        saved = msgspec.json.decode(checkpoint, type=_Saved)
        board = cls(_state_decoder(game).decode(saved.state), saved.log, saved.seats)
        board._encoded = bytes(saved.state)
        board._shown = board._look(board.game.view())
        return board

    def save(self) -> bytes:
        """A checkpoint. It holds the secret."""
        return msgspec.json.encode(_Saved(Raw(self._encoded), self._log, dict(self._seats)))

    @property
    def game(self) -> AnyGame:
        return self._state.game

    @property
    def clock(self) -> Stopwatch:
        return self._state.clock

    @property
    def deadline(self) -> int | None:
        return self._state.deadline

    @property
    def fields(self) -> Mapping[str, Any]:
        return self._shown.full.fields

    @property
    def finished(self) -> bool:
        return self._shown.full.fields["status"] in FINISHED

    def standing(self) -> Standing:
        return self.game.standing(0 if self.clock.running else self.clock.banked_ms)

    def view(self) -> Json:
        shown = self._shown.full
        cells = self.game.view().cells if self.game.reports_cells else shown.cells.values()
        return {"fields": shown.fields, "cells": list(cells), "log": list(self._log)}

    def masked_view(self) -> Json:
        return _whole(self._shown.masked)

    def private_view(self, seat: str) -> Json | None:
        hand = self._shown.hands.get(seat)
        return None if hand is None else _whole(hand)

    def play(
        self,
        action: Action,
        *,
        now: int = 0,
        seat: str = "1",
        seats: Mapping[str, str] | None = None,
        found: Any = None,
    ) -> Step:
        """Plays a move, or raises a `Refusal`. Pass `seats` where they can change during a round."""
        if self.finished:
            raise Refusal("game_over", "The game is over.")
        turn = self._turn(now)
        turn.seat, turn.found, turn.seats = seat, found, seats or self._seats
        return self._step(turn, lambda: self.game.apply(action, turn))

    def fire_deadline(self) -> Step:
        """Runs the game's `on_deadline` at the deadline's own time."""
        assert self.deadline is not None
        turn = self._turn(self.deadline)
        turn.deadline = None
        return self._step(turn, lambda: self.game.on_deadline(turn))

    def drop_deadline(self) -> Step:
        """Clears a deadline whose step raised."""
        assert self.deadline is not None
        turn = self._turn(self.deadline)
        turn.deadline = None
        return self._step(turn, lambda: None)

    def stop(self, now: int, *, reveal: bool = True) -> None:
        """Ends the round from outside. Cells may change unreported, so send a whole view afterwards."""

        def end() -> None:
            self._state.stopped = True
            if reveal:
                self.game.on_round_end()

        self._step(self._turn(now), end)

    def _turn(self, now: int) -> Turn:
        state = self._state
        return Turn(now, state.randomness, state.mode, state.shared, self._seats, deadline=state.deadline)

    def _step(self, turn: Turn, change: Callable[[], Mapping[str, Any] | None]) -> Step:
        try:
            return self._commit(turn, change())
        except Exception:
            self._state = _state_decoder(type(self.game)).decode(self._encoded)
            raise

    def _commit(self, turn: Turn, private: Mapping[str, Any] | None) -> Step:
        state = self._state
        view = state.game.view()
        self._keep_time(turn, view.fields.get("status"))
        self._seats, seats_before = turn.seats, self._seats
        try:
            shown = self._look(view)
            logged = detached(turn.logged) if turn.logged else None
            answer = detached(dict(private)) if private else None
            as_json(turn.changed)
            self._encoded = msgspec.json.encode(state)
        except Exception:
            self._seats = seats_before
            raise

        before, self._shown = self._shown, shown
        diff = before.full.diff_to(shown.full)
        if turn.changed and state.game.reports_cells:
            diff["cells"] = turn.changed
        if logged:
            diff["log"] = logged
            self._log = (self._log + logged)[-LOG_LENGTH:]
        hands = {
            seat: changes
            for seat, hand in shown.hands.items()
            if (changes := before.hands.get(seat, NOTHING).diff_to(hand))
        }
        return Step(diff, before.masked.diff_to(shown.masked) if self._has_mask else {}, hands, answer)

    def _keep_time(self, turn: Turn, status: object) -> None:
        state = self._state
        if status not in STATUSES:
            raise ValueError(f"a view's `status` must be one of {', '.join(STATUSES)}")
        if state.stopped or status in FINISHED:
            state.clock.stop(turn.now)
            turn.deadline = None
        elif status == "playing":
            state.clock.start(turn.now)
        if turn.deadline is not None and turn.deadline <= turn.now:
            raise ValueError("`turn.deadline` must be later than `turn.now`")
        state.deadline = None if turn.deadline is None else int(turn.deadline)

    def _look(self, view: View) -> _Views:
        game = self._state.game
        added = self._added_fields(view.fields["status"])
        full = Shown.of({**view.fields, **added}, () if game.reports_cells else view.cells)
        masked = NOTHING
        if self._has_mask:
            mask = game.masked_view()
            masked = Shown.of({**mask.fields, **added}, mask.cells)
        hands = {}
        if self._has_hands:
            hands = {seat: Shown.of(*(game.private_view(seat) or View({}))) for seat in self._seats}
        return _Views(full, masked, hands)

    def _added_fields(self, status: str) -> Json:
        """The fields that mean the same in every game."""
        state = self._state
        added: Json = {}
        if state.stopped and status not in FINISHED:
            added.update(status="ended", actions=None)
        if state.stopped or status in FINISHED:
            added["elapsed_ms"] = state.clock.banked_ms
        if state.deadline is not None:
            added["deadline"] = state.deadline
        if state.mode == "race":
            added["rank"], added["rank_text"] = self.standing()
        return added


def _whole(shown: Shown) -> Json:
    return {"fields": shown.fields, "cells": list(shown.cells.values()), "log": []}
