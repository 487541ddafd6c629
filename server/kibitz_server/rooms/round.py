"""One round: its boards, its phases and its deadlines."""

from collections.abc import Callable, Mapping
from typing import Concatenate, Literal, ParamSpec

import msgspec
from msgspec import Raw, Struct

from kibitz_engines import Action, Board, Company, Randomness, Refusal, Seating, Step, Stopwatch
from kibitz_engines.game import AnyGame
from kibitz_protocol.views import Json
from kibitz_server.games.fingerprint import SHIPPED
from kibitz_server.games.rules import Rules
from kibitz_server.rooms.boards import Boards, OnFault
from kibitz_server.rooms.change import MAIN, Change
from kibitz_server.rooms.commands import Match, Plan, Play, SeenPlay
from kibitz_server.rooms.modes import ModeRules, Phase
from kibitz_server.rooms.sealed_board import Picture
from kibitz_server.rooms.seats import FIRST_SEAT, Seat
from kibitz_server.rooms.sharing import Credits, Turns

P = ParamSpec("P")

LONE_SEAT = "1"
"""To its game, each board of a race is a solo game, whose one seat has this name."""
NO_SEATING = Seating()
MATCH_AWAY_SECONDS = 5.0
"""After which a match shows a seat as away, unless its game has a time of its own."""

Ending = Literal["rules_changed", "abandoned", "too_few", "conceded", "no_show"]
"""Why the server ended a round."""


class RoundState(Struct, omit_defaults=True):
    number: int
    plan: Plan
    began_at: int
    first_seq: int
    phase: Phase = "waiting"
    starts_at: int | None = None
    ends_at: int | None = None
    finished_at: int | None = None
    masked_until: int | None = None
    players: dict[str, str] = {}
    """The names of the seats that play this round."""
    host: str = ""
    """In a hosted game, the seat that may move without playing."""
    away: list[str] = []
    left: dict[str, Seat] = {}
    """Those who left a versus round in play, or a match that had started. They are in its results."""
    match: Match | None = None
    due: dict[str, int] = {}
    """In a match: by when each seat that is missing must be there."""
    absent: list[str] = []
    """The seats for whose lack a match was called off."""
    countdown_ms: int | None = None
    """As the host asked for it, for a rematch."""
    retired: bool = False
    """Kibitz 0.1 ended it for a change of rules, and dropped its boards."""
    ended_by: Ending | None = None
    """Once this is set, the round finishes."""
    winners: list[str] | None = None
    """Where the room has decided that, and not the game."""
    moves: int = 0
    move_bytes: int = 0
    spent: dict[str, tuple[int, int]] = {}
    """In a match: each seat's part of `moves` and `move_bytes`."""
    idle_deadlines: int = 0
    """How many have fired since the last move."""
    movers: list[str] = []
    """In a race, the seats that have made a move."""
    results: list[Json] = []
    """Of a finished round that gives points. They stay as they are when a seat is removed."""
    turns: Turns | None = None
    credits: Credits | None = None
    boards: dict[str, Raw] = {}
    pictures: dict[str, Picture] = {}
    """These two are filled only in a checkpoint or a seal."""


def _raise(error: Exception) -> None:
    raise error


class Round:
    def __init__(self, versions: Mapping[int, Rules], mode: ModeRules, state: RoundState, on_fault: OnFault) -> None:
        gave_up_rules = state.retired or state.ended_by == "rules_changed"
        self.rules = rules = None if gave_up_rules else versions.get(state.plan.version)
        self.has_deadlines = rules is not None and rules.has_deadlines
        self._versions, self.mode, self.state = versions, mode, state
        self.boards = Boards(rules, on_fault)
        saved, pictures, state.boards, state.pictures = state.boards, state.pictures, {}, {}
        for name, board in saved.items():
            self.boards.load(name, bytes(board), pictures.get(name), in_play=state.phase != "finished")
        is_all_pictured = state.phase == "finished" and saved.keys() <= pictures.keys()
        self.lacks_rules = rules is None and not (gave_up_rules or is_all_pictured)
        """This process cannot show or play the round as one with its version would."""

    def saved(self, *, with_pictures: bool = False) -> RoundState:
        seats = [LONE_SEAT] if self.mode.board_each else [*self.state.players, *filter(None, [self.state.host])]
        pictures = self.boards.pictures(seats if with_pictures and self.can_change else None)
        return msgspec.structs.replace(self.state, boards=self.boards.saved(), pictures=pictures)

    def copy(self) -> "Round":
        return Round(self._versions, self.mode, self.saved(), self.boards.on_fault)

    @property
    def number(self) -> int:
        return self.state.number

    @property
    def phase(self) -> Phase:
        return self.state.phase

    @property
    def plan(self) -> Plan:
        return self.state.plan

    @property
    def players(self) -> dict[str, str]:
        return self.state.players

    @property
    def seating(self) -> Seating:
        return self.state.plan.seating or NO_SEATING

    @property
    def away_seconds(self) -> float | None:
        """For how long a seat may have no connection before it is away."""
        if self.seating.away_seconds is None and (match := self.state.match) is not None:
            return min(MATCH_AWAY_SECONDS, match.away_ms / 1000)
        return self.seating.away_seconds

    @property
    def gives_points(self) -> bool:
        return self.mode.board_each or self.state.plan.scoring > 1

    @property
    def is_under_way(self) -> bool:
        return self.state.phase in ("countdown", "playing")

    @property
    def can_change(self) -> bool:
        """Whether a deploy can bring other code for its game."""
        return self.rules is not None and self.rules.code != SHIPPED

    @property
    def seat_limits(self) -> tuple[int, int | None]:
        """The fewest and the most that may play. They are in the plan, unless Kibitz 0.1 made it or there are none."""
        if self.plan.seats is not None or self.rules is None or self.mode.board_each:
            return self.plan.seats or (1, None)
        return self.rules.game.min_seats, self.rules.game.max_seats

    @property
    def fewest_to_start(self) -> int:
        return max(self.seat_limits[0] if self.mode.needs_seats else 1, 2 if self.state.match else 1)

    @property
    def masked(self) -> bool:
        return self.state.phase != "finished" if self.mode.board_each else self.state.masked_until is not None

    @property
    def late(self) -> bool:
        """It finished after its secret was shown to all, as a daily puzzle's is at midnight."""
        until, finished_at = self.state.plan.masked_until, self.state.finished_at
        return until is not None and finished_at is not None and finished_at >= until

    @property
    def all_finished(self) -> bool:
        for board in self.boards.values():
            if not board.finished:
                return False
        return self.state.phase == "playing" and self.rules is not None

    @property
    def clock(self) -> Stopwatch:
        state = self.state
        if not self.mode.board_each:
            return self.boards[MAIN].clock if self.boards else Stopwatch()
        if state.starts_at is None or not self.boards:
            return Stopwatch()
        if state.finished_at is None:
            return Stopwatch(started_at=state.starts_at)
        return Stopwatch(state.finished_at - state.starts_at)

    def board_of(self, seat: str) -> str:
        return seat if self.mode.board_each else MAIN

    def seat_on_board(self, seat: str) -> str:
        return LONE_SEAT if self.mode.board_each else seat

    def takes_part(self, seat: str) -> bool:
        """Whether it may move, and has a hand."""
        return seat in self.state.players or seat == self.state.host

    def board_names(self) -> list[str]:
        return list(self.state.players) if self.mode.board_each else [MAIN]

    def view_of(self, name: str, *, masked: bool, lazy: bool = False) -> Json:
        """With `lazy`, its cells are not a list: read them once, before the board changes."""
        board = self.boards.get(name)
        if board is None:
            return {
                "fields": {"status": "ended" if self.state.phase == "finished" else "ready"},
                "cells": [],
                "log": [],
            }
        if masked:
            return board.masked_view()
        view = self.boards.view_of(name, lazy=lazy)
        if self.state.winners is not None:
            view = {**view, "fields": {**view["fields"], "winners": self.state.winners}}
        return view if self.state.credits is None else self.state.credits.sign(view)

    def hand_of(self, seat: str) -> Json | None:
        board = self.boards.get(self.board_of(seat))
        return None if board is None else board.private_view(self.seat_on_board(seat))

    def has_finished_racing(self, seat: str) -> bool:
        return self.mode.board_each and seat in self.boards and self.boards[seat].finished

    def game_at(self, seat: str) -> AnyGame | None:
        """The game that a seat's next move would meet, if it has one in play."""
        return self.boards.game_of(self.board_of(seat))

    def ends_at(self) -> int | None:
        """What a tick counts down to: the time limit, or else the deadline of a board that all share."""
        if self.state.ends_at is None and not self.mode.board_each and (of_board := self.next_board_deadline()):
            return of_board[0]
        return self.state.ends_at

    def deal(self, now: int, roles: dict[str, str]) -> None:
        """Starts play. If the game cannot start there are no boards, and so the round is over."""
        self.state.phase = "playing"
        self.add_boards(self.board_names(), now, roles)

    def add_boards(self, names: list[str], now: int, roles: dict[str, str]) -> None:
        plan, seats = self.state.plan, None if self.mode.board_each else self.state.players
        randomness, mode = Randomness(plan.entropy), self.mode.game_mode
        company = Company(self.state.number, roles, self.state.host)

        def start(rules: Rules) -> Board:
            options = rules.stored_options(plan.prepared)
            return rules.call(
                Board.start,
                rules.game,
                options,
                randomness,
                now=now,
                mode=mode,
                shared=plan.shared,
                seats=seats,
                company=company,
            )

        self.boards.deal(names, start)

    def step(
        self, name: str, at: int, method: Callable[Concatenate[Board, P], Step], *arguments: P.args, **named: P.kwargs
    ) -> Change | None:
        """For a step that is no move. None if the board is out of play, or the game refused or failed."""
        if self.boards.playable(name) is None:
            return None
        try:
            return self._change(name, self._signed(self.boards.step(name, method, *arguments, **named)), at)
        except Refusal:
            return None
        except Exception as error:
            self.boards.report(error)
            return None

    def play(self, move: Play, now: int, seq: int) -> tuple[Change, Step]:
        if self.state.phase in ("waiting", "countdown"):
            raise Refusal("not_started", "The round has not started.")
        if self.state.phase == "finished" or self.rules is None:
            raise Refusal("game_over", "The game is over.")
        name = self.board_of(move.seat)
        if not self.takes_part(move.seat) or name not in self.boards:
            raise Refusal("not_allowed", "This seat does not play in this round.")
        if type(move) is SeenPlay:
            self._turns().check(move.seat, move.seen, seq)
        try:
            action = self.rules.action(move.action)
            # Without `seats`, a board keeps those that it was dealt for.
            seats = self.state.players if self.mode.follows_seats else None
            seat = self.seat_on_board(move.seat)
            step = self.boards.step(name, Board.play, action, now=now, seat=seat, seats=seats, found=move.found)
        except Refusal:
            raise
        except Exception as error:
            self.boards.report(error)
            raise Refusal("internal", "The game failed on this move, which was not applied.") from None
        if self.mode.takes_guests:
            return self._note_move(self.rules.game, move.seat, action, step, now, seq), step
        return self._change(name, step, now), step

    def rehearse(self, move: Play, now: int) -> None:
        """Plays a move on a copy of its board. It raises what the game does, and changes nothing."""
        self.check_is(move.round)
        name = self.board_of(move.seat)
        boards = {name: Raw(self.boards[name].save())} if name in self.boards else {}
        state = msgspec.structs.replace(self.state, boards=boards, turns=None, credits=None)
        Round(self._versions, self.mode, state, _raise).play(move, now, 0)

    def check_is(self, number: int | None) -> None:
        if number is not None and number != self.state.number:
            raise Refusal("stale_round", f"This is round {self.state.number}, not {number}.")

    def overtaken(self, seat: str, seen: int) -> bool:
        return self.state.turns is not None and self.state.turns.overtaken(seat, seen)

    def next_board_deadline(self) -> tuple[int, str] | None:
        if not self.has_deadlines:
            return None
        return min(((b.deadline, name) for name, b in self.boards.items() if b.deadline is not None), default=None)

    def fire_board_deadline(self, name: str, now: int) -> Change:
        self.state.idle_deadlines += 1
        try:
            step = self.boards.step(name, Board.fire_deadline)
        except Exception as error:
            self.boards.report(error)
            step = self.boards.step(name, Board.drop_deadline)
        return self._change(name, self._signed(step), now)

    def finish(self, now: int) -> None:
        self.state.phase, self.state.finished_at = "finished", now
        for name, board in self.boards.items():
            if self.mode.board_each or not board.finished:
                self.boards.stop(name, now)

    def _turns(self) -> Turns:
        self.state.turns = self.state.turns or Turns()
        return self.state.turns

    def _note_move(self, game: type[AnyGame], seat: str, action: Action, step: Step, now: int, seq: int) -> Change:
        """Keeps what the other seats need to know of a move that was played."""
        state, name = self.state, self.board_of(seat)
        if self.mode.board_each and seat not in state.movers:
            state.movers = [*state.movers, seat]
        # A move that shows the others nothing cannot have overtaken them, and they would never hear of its `seq`.
        is_turn = self.mode.shares_board and step.diff and action.__struct_config__.tag not in game.draft_kinds
        if is_turn:
            self._turns().moved_seq[seat] = seq
        if not (is_turn and self.mode.credits_moves):
            return self._change(name, self._signed(step), now)
        state.credits = state.credits or Credits()
        place = {axis: getattr(action, axis) for axis in ("row", "col") if game.credits_cells and hasattr(action, axis)}
        state.credits.note_move(seat, place)
        change = self._change(name, self._signed(step, seat, place), now)
        change.room = {"last_moves": state.credits.last_moves}
        return change

    def _signed(self, step: Step, seat: str | None = None, place: Json | None = None) -> Step:
        if self.state.credits is None:
            return step
        return msgspec.structs.replace(step, diff=self.state.credits.sign_diff(step.diff, seat, place or {}))

    def _change(self, name: str, step: Step, now: int) -> Change:
        change = Change(now, {name: step.diff} if step.diff else {})
        if self.masked:
            change.masked = {name: step.masked} if step.masked else {}
            # Outside a race only a daily puzzle is masked, and its room has one seat.
            change.owner = name if self.mode.board_each else FIRST_SEAT
        if step.hands:
            change.hands = {name: step.hands[LONE_SEAT]} if self.mode.board_each else step.hands
        return change
