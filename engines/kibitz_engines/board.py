"""Runs one game: gives it time and randomness, keeps its log, and turns its steps into diffs."""

from collections.abc import Callable, Mapping
from typing import Any, Self

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from kibitz_engines.diffing import NOTHING, Json, Shown, as_json, detached
from kibitz_engines.game import (
    Action,
    AnyGame,
    Hook,
    Mode,
    Options,
    Standing,
    Turn,
    View,
    declared_types,
    has_hook,
    overrides,
    seat_limits,
    seating_of,
)
from kibitz_engines.randomness import Randomness
from kibitz_engines.refusals import Refusal
from kibitz_engines.roles import deal_roles
from kibitz_engines.seating import Company, Seating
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
    company: Company = Company()


class Board:
    """A game in play. A step that raises, for any reason, leaves it as it was."""

    def __init__(
        self, state: State[AnyGame], log: list[Json], seats: Mapping[str, str], company: Company | None = None
    ) -> None:
        self._state, self._log, self._seats, self._company = state, log, seats, company or Company()
        self._ranks_seats = state.mode == "versus" and has_hook(type(state.game), "seat_standing")
        self._has_mask = state.shared and overrides(type(state.game), "masked_view")
        self._has_hands = overrides(type(state.game), "private_view")
        # The state after the last good step: both the checkpoint and the way back from a bad one.
        self._encoded = b""
        self._full = self._masked = NOTHING
        self._hands: dict[str, Shown] = {}
        self.finished = False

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
        company: Company | None = None,
    ) -> Self:
        """Starts a game. If it has a `prepare`, pass the options that this returned.

        The defaults are its first mode, its fewest seats, and randomness from the option `seed` or else fresh.
        Without `company`, any roles are dealt in order, and the host of a `hosted` game is seat 1.
        """
        options, mode = options or declared_types(game)[0](), mode or game.modes[0]
        if randomness is None:
            seed = getattr(options, "seed", None)
            randomness = Randomness.fresh() if seed is None else Randomness.from_seed(str(seed))
        seating = seating_of(game) or Seating()
        seats = seats or _fewest_seats(game, mode, first=2 if seating.hosted else 1)
        company = company or Company(roles=deal_roles(seating, list(seats), {}), host="1" if seating.hosted else "")
        turn = Turn(now, randomness, mode, shared or mode == "race", seats, company=company)
        clock = Stopwatch(started_at=now if mode == "race" else None)
        started = game.start(options, turn)
        if not isinstance(started, game):
            raise TypeError("`start` must return the game, as in `return cls()`")
        board = cls(State(started, randomness, clock, mode, turn.shared), [], seats, company)
        board._commit(turn)
        return board

    @classmethod
    def load(cls, game: type[AnyGame], checkpoint: bytes) -> Self:
        saved = msgspec.json.decode(checkpoint, type=_Saved)
        board = cls(decoder(game).decode(saved.state), saved.log, saved.seats, saved.company)
        board._encoded = bytes(saved.state)
        board._show(board.game.view(), saved.seats, board.company)
        return board

    def save(self) -> bytes:
        """A checkpoint. It holds the secret."""
        return msgspec.json.encode(_Saved(Raw(self._encoded), self._log, dict(self._seats), self._company))

    @property
    def game(self) -> AnyGame:
        return self._state.game

    @property
    def seats(self) -> Mapping[str, str]:
        return self._seats

    @property
    def company(self) -> Company:
        return self._company

    @property
    def randomness(self) -> Randomness:
        return self._state.randomness

    @property
    def clock(self) -> Stopwatch:
        return self._state.clock

    @property
    def deadline(self) -> int | None:
        return self._state.deadline

    @property
    def fields(self) -> Mapping[str, Any]:
        return self._full.fields

    def standing(self) -> Standing:
        """Never raises once the board has finished."""
        return self._state.standing or self._state.rank()

    def seat_standings(self) -> Mapping[str, Standing]:
        """Empty unless the game has `seat_standing`. It has the seats that left too."""
        return self._state.seat_standings

    def view(self) -> Json:
        view = self.lazy_view()
        return {**view, "cells": list(view["cells"])}

    def lazy_view(self) -> Json:
        """Its cells may be made only as they are read. Read them once, and before the next step."""
        cells = self.game.view().cells if self.game.reports_cells else self._full.cells.values()
        return {"fields": self._full.fields, "cells": cells, "log": list(self._log)}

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
        turn = Turn(
            now,
            state.randomness,
            state.mode,
            state.shared,
            seats or self._seats,
            seat,
            found,
            state.deadline,
            [],
            [],
            self._company,
        )
        try:
            return self._commit(turn, state.game.apply(action, turn))
        except Exception:
            self._roll_back()
            raise

    def reseat(self, seats: Mapping[str, str], company: Company | None = None) -> Step:
        """Changes who is at a game without telling it. Each gets a private view."""
        company = company or self._company
        step = self._show(self.game.view(), seats, company)
        self._seats, self._company = seats, company
        return step

    def join(self, seat: str, name: str, *, role: str | None = None, now: int = 0) -> Step:
        """Lets a seat into a game in play, or raises the game's `Refusal`."""
        roles = self._company.roles if role is None else {**self._company.roles, seat: role}
        turn = self._turn_of(seat, now)
        turn.seats, turn.company = {**self._seats, seat: name}, replace(self._company, roles=roles)
        return self._tell("on_join", turn)

    def leave(self, seat: str, *, now: int = 0) -> Step:
        """It is for the caller to `stop` a game that cannot go on."""
        return self._tell("on_leave", self._turn_of(seat, now))

    def away(self, seat: str, *, now: int = 0) -> Step:
        return self._tell("on_away", self._turn_of(seat, now))

    def back(self, seat: str, *, now: int = 0) -> Step:
        return self._tell("on_back", self._turn_of(seat, now))

    def unseat(self, seat: str) -> Step:
        """Takes out a seat whose `on_leave` raised."""
        return self.reseat(*_without(seat, self._seats, self._company))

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

    def _turn_of(self, seat: str, now: int) -> Turn:
        state = self._state
        return Turn(
            now,
            state.randomness,
            state.mode,
            state.shared,
            self._seats,
            seat,
            deadline=state.deadline,
            company=self._company,
        )

    def _tell(self, hook: Hook, turn: Turn) -> Step:
        if self.finished:
            raise Refusal("game_over", "The game is over.")
        try:
            if has_hook(type(self.game), hook):
                getattr(self.game, hook)(turn)
            if hook == "on_leave":
                turn.seats, turn.company = _without(turn.seat, turn.seats, turn.company)
            return self._commit(turn)
        except Exception:
            self._roll_back()
            raise

    def _step(self, now: int, change: Callable[[Turn], object], *, rank: bool = True) -> Step:
        """A step that is no move, and that clears the deadline."""
        turn = self._turn_of("", now)
        turn.deadline = None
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
        if self._ranks_seats and rank:
            state.rank_seats(turn.seats)
        logged = turn.logged and detached(turn.logged)
        if private is not None and not isinstance(private, Mapping):
            raise TypeError("`apply` must return a dict or None, and cannot be async")
        answer = detached(dict(private)) if private else None
        if turn.changed:
            as_json(turn.changed)  # What cannot be sent must fail here, where it costs only this step.
        encoded = state.encoded()
        step = self._show(view, turn.seats, turn.company)

        # Nothing can fail from here on.
        self._encoded, self._seats, self._company, step.private = encoded, turn.seats, turn.company, answer
        if turn.changed and state.game.reports_cells:
            step.diff["cells"] = turn.changed
        if logged:
            step.diff["log"] = logged
            self._log += logged
            del self._log[:-LOG_LENGTH]
        return step

    def _show(self, view: View, seats: Mapping[str, str], company: Company) -> Step:
        """Brings every view up to date or, if one raises, none."""
        game, masked, hands = self._state.game, self._masked, self._hands
        common = self._state.common_fields(view.fields["status"], seats)
        fields = {**view.fields, **common} if common else view.fields
        full, diff = self._full.follow(fields, () if game.reports_cells else view.cells)
        step = Step(diff)
        if self._has_mask:
            mask = _checked(game.masked_view())
            masked, step.masked = masked.follow({**mask.fields, **common}, mask.cells)
        if self._has_hands:
            hands = {}
            for seat in (*seats, company.host) if company.host else seats:
                hands[seat], diff = self._hands.get(seat, NOTHING).follow(*_checked(game.private_view(seat) or _EMPTY))
                if diff:
                    step.hands[seat] = diff
        self._full, self._masked, self._hands = full, masked, hands
        self.finished = full.fields["status"] in FINISHED
        return step


def _checked(view: View) -> View:
    if not isinstance(view, View):
        raise TypeError(f"a view must be `View(fields, cells)`, not a {type(view).__name__}")
    return view


def _fewest_seats(game: type[AnyGame], mode: Mode, *, first: int) -> dict[str, str]:
    count = seat_limits(game)[0] if mode in ("coop", "versus") else 1
    return {str(seat): f"Player {seat}" for seat in range(first, first + count)}


def _without(seat: str, seats: Mapping[str, str], company: Company) -> tuple[dict[str, str], Company]:
    roles = {other: role for other, role in company.roles.items() if other != seat}
    return {other: name for other, name in seats.items() if other != seat}, replace(company, roles=roles)


def _decoded(game: type[AnyGame], action: Mapping[str, Any]) -> Action:
    try:
        decoded: Action = msgspec.convert(action, declared_types(game)[1])
    except msgspec.ValidationError as error:
        raise Refusal("bad_message", f"That is no action of this game: {error}") from None
    return decoded
