"""Runs one game: gives it time and randomness, keeps its log, and turns its steps into diffs."""

from collections.abc import Callable, Mapping
from typing import Any, Self

import msgspec
from msgspec import Raw, Struct

from kibitz_engines.diffing import NOTHING, Json, Shown, as_json, detached
from kibitz_engines.game import Action, AnyGame, Mode, Options, Standing, Turn, View, declared_types, overrides
from kibitz_engines.randomness import Randomness
from kibitz_engines.refusals import Refusal
from kibitz_engines.state import FINISHED, State, decoder
from kibitz_engines.stopwatch import Stopwatch

LOG_LENGTH = 100

_EMPTY = View({})


class Step(Struct):
    """What one step changed, as diffs. One that is empty has nothing to send."""

    diff: Json
    masked: Json = {}
    hands: dict[str, Json] = {}
    private: Json | None = None


class _Saved(Struct):
    state: Raw
    log: list[Json]
    seats: dict[str, str]


class Board:
    """A game in play. A step that raises, for any reason, leaves it as it was."""

    def __init__(self, state: State[AnyGame], log: list[Json], seats: Mapping[str, str]) -> None:
        self._state, self._log, self._seats = state, log, seats
        self._has_mask = state.shared and overrides(type(state.game), "masked_view")
        self._has_hands = overrides(type(state.game), "private_view")
        # The state after the last good step: both the checkpoint and the way back from a bad one.
        self._encoded = b""
        self._full = self._masked = NOTHING
        self._hands: dict[str, Shown] = {}

    @classmethod
    def start(
        cls,
        game: type[AnyGame],
        options: Options | None = None,
        randomness: Randomness | None = None,
        *,
        now: int = 0,
        mode: Mode | None = None,
        shared: bool = False,
        seats: Mapping[str, str] | None = None,
    ) -> Self:
        """Starts a game. If it has a `prepare`, pass the options that this returned.

        The defaults are its first mode, its fewest seats, and randomness from the option `seed` or else fresh.
        """
        options, mode = options or declared_types(game)[0](), mode or game.modes[0]
        if randomness is None:
            seed = getattr(options, "seed", None)
            randomness = Randomness.fresh() if seed is None else Randomness.from_seed(str(seed))
        seats = seats or {str(seat): f"Player {seat}" for seat in range(1, _fewest_seats(game, mode) + 1)}
        turn = Turn(now, randomness, mode, shared or mode == "race", seats)
        clock = Stopwatch(started_at=now if mode == "race" else None)
        started = game.start(options, turn)
        if not isinstance(started, game):
            raise TypeError("`start` must return the game, as in `return cls()`")
        board = cls(State(started, randomness, clock, mode, turn.shared), [], seats)
        board._commit(turn)
        return board

    @classmethod
    def load(cls, game: type[AnyGame], checkpoint: bytes) -> Self:
        saved = msgspec.json.decode(checkpoint, type=_Saved)
        board = cls(decoder(game).decode(saved.state), saved.log, saved.seats)
        board._encoded = bytes(saved.state)
        board._show(board.game.view(), saved.seats)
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
        return self._full.fields

    @property
    def finished(self) -> bool:
        return self._full.fields["status"] in FINISHED

    def standing(self) -> Standing:
        """Never raises once the board has finished."""
        return self._state.standing or self._state.rank()

    def view(self) -> Json:
        cells = self.game.view().cells if self.game.reports_cells else self._full.cells.values()
        return {"fields": self._full.fields, "cells": list(cells), "log": list(self._log)}

    def masked_view(self) -> Json:
        return self._masked.whole()

    def private_view(self, seat: str) -> Json | None:
        return self._hands[seat].whole() if seat in self._hands else None

    def play(
        self,
        action: Action | Mapping[str, Any],
        *,
        now: int = 0,
        seat: str = "1",
        seats: Mapping[str, str] | None = None,
        found: Any = None,
    ) -> Step:
        """Plays a move, or raises a `Refusal`. Pass `seats` where they can change during a round."""
        state = self._state
        if self.finished:
            raise Refusal("game_over", "The game is over.")
        if not isinstance(action, Action):
            action = _decoded(type(state.game), action)
        turn = Turn(now, state.randomness, state.mode, state.shared, seats or self._seats, seat, found, state.deadline)
        try:
            return self._commit(turn, state.game.apply(action, turn))
        except Exception:
            self._roll_back()
            raise

    def reseat(self, seats: Mapping[str, str]) -> Step:
        """Tells a game in play of new seats, so that each has its private view."""
        step, self._seats = self._show(self.game.view(), seats), seats
        return step

    def fire_deadline(self) -> Step:
        """Runs the game's `on_deadline` at the deadline's own time."""
        assert self.deadline is not None

        def ring(turn: Turn) -> None:
            self.game.on_deadline(turn)
            # A deadline is cut down to a whole millisecond. Cut down to this very one, it would fire for ever.
            if turn.deadline is not None and turn.now < turn.deadline < turn.now + 1:
                turn.deadline = turn.now + 1

        return self._step(self.deadline, ring)

    def drop_deadline(self) -> Step:
        """Clears a deadline whose step raised."""
        assert self.deadline is not None
        return self._step(self.deadline, lambda turn: None, rank=False)

    def stop(self, now: int, *, reveal: bool = True) -> None:
        """Ends the round from outside. Cells may change unreported, so send a whole view afterwards.

        Without `reveal`, neither `on_round_end` nor `standing` runs, so it works when one of them raises.
        """

        def end(_: Turn) -> None:
            self._state.stopped = True
            if reveal:
                self.game.on_round_end()
            elif self._state.standing is None:
                self._state.standing = Standing((1,), "")

        self._step(now, end, rank=reveal)

    def _step(self, now: int, change: Callable[[Turn], object], *, rank: bool = True) -> Step:
        """A step that is no move, and that clears the deadline."""
        turn = Turn(now, self._state.randomness, self._state.mode, self._state.shared, self._seats)
        try:
            change(turn)
            return self._commit(turn, rank=rank)
        except Exception:
            self._roll_back()
            raise

    def _roll_back(self) -> None:
        self._state = decoder(type(self.game)).decode(self._encoded)

    def _commit(self, turn: Turn, private: Mapping[str, Any] | None = None, *, rank: bool = True) -> Step:
        state = self._state
        view = _checked(state.game.view())
        status = view.fields.get("status")
        state.keep_time(turn, status)
        if state.stopped or status in FINISHED or state.mode == "race":
            if not isinstance(view.fields.get("winners") or [], list | tuple):
                raise ValueError("a view's `winners` must be a list of seats")
            if rank:
                state.standing = state.rank()
        logged = turn.logged and detached(turn.logged)
        if private is not None and not isinstance(private, Mapping):
            raise TypeError("`apply` must return a dict or None, and cannot be async")
        answer = detached(dict(private)) if private else None
        if turn.changed:
            as_json(turn.changed)  # What cannot be sent must fail here, where it costs only this step.
        encoded = state.encoded()
        step = self._show(view, turn.seats)

        # Nothing can fail from here on.
        self._encoded, self._seats, step.private = encoded, turn.seats, answer
        if turn.changed and state.game.reports_cells:
            step.diff["cells"] = turn.changed
        if logged:
            step.diff["log"] = logged
            self._log += logged
            del self._log[:-LOG_LENGTH]
        return step

    def _show(self, view: View, seats: Mapping[str, str]) -> Step:
        """Brings every view up to date or, if one raises, none."""
        game, masked, hands = self._state.game, self._masked, self._hands
        common = self._state.common_fields(view.fields["status"])
        fields = {**view.fields, **common} if common else view.fields
        full, diff = self._full.follow(fields, () if game.reports_cells else view.cells)
        step = Step(diff)
        if self._has_mask:
            mask = _checked(game.masked_view())
            masked, step.masked = masked.follow({**mask.fields, **common}, mask.cells)
        if self._has_hands:
            hands = {}
            for seat in seats:
                hands[seat], diff = self._hands.get(seat, NOTHING).follow(*_checked(game.private_view(seat) or _EMPTY))
                if diff:
                    step.hands[seat] = diff
        self._full, self._masked, self._hands = full, masked, hands
        return step


def _checked(view: View) -> View:
    if not isinstance(view, View):
        raise TypeError(f"a view must be `View(fields, cells)`, not a {type(view).__name__}")
    return view


def _fewest_seats(game: type[AnyGame], mode: Mode) -> int:
    return game.min_seats if mode in ("coop", "versus") else 1


def _decoded(game: type[AnyGame], action: Mapping[str, Any]) -> Action:
    try:
        decoded: Action = msgspec.convert(action, declared_types(game)[1])
    except msgspec.ValidationError as error:
        raise Refusal("bad_message", f"That is no action of this game: {error}") from None
    return decoded
