"""Plays one round at random, and checks the game after every step."""

from collections import Counter
from copy import deepcopy
from dataclasses import dataclass, field
from random import Random
from typing import Any

from kibitz_engines import Action, Prep, Randomness, Refusal, Turn
from kibitz_engines.diffing import detached
from kibitz_engines.game import AnyGame, overrides
from kibitz_testing.choosing import Choice, Choose, Player, next_move, wild_move
from kibitz_testing.failures import ContractError, blaming, difference
from kibitz_testing.following import Follower
from kibitz_testing.script import Deadline, Entry, Move, Script, Stop, hand_of, perform, snapshots
from kibitz_testing.viewing import check_views

_LONGEST_THINK_MS = 500


@dataclass
class Report:
    """What the play covered. Assert on it, so that a test cannot pass without reaching what matters."""

    moves: int = 0
    refusals: int = 0
    deadlines: int = 0
    endings: Counter[str] = field(default_factory=Counter)
    """How many rounds reached each final `status`. Those that ran out of steps count as `unfinished`."""
    last_refusal: str = ""


class Round:
    def __init__(self, game: type[AnyGame], script: Script, random: Random, report: Report) -> None:
        self._game, self._script, self._random, self._report = game, script, random, report
        self._now, self._seats = script.now, script.seats
        self._randomness = Randomness(script.key)
        with blaming("exception", "`start`, or the first view,"):
            self.board = script.start(game, self._randomness)
            script.sent.append(snapshots(self.board, script.seats))
        self._follower = Follower(script.sent[0])
        self._check()

    async def play(self, steps: int, choose: Choose | None, *, dawdle: bool) -> None:
        """With `dawdle`, the players sometimes let a deadline pass."""
        board, random = self.board, self._random
        for _ in range(steps):
            if board.finished:
                break
            self._now += random.randrange(_LONGEST_THINK_MS)
            late = board.deadline is not None and (board.deadline <= self._now or (dawdle and random.random() < 0.2))
            moved = not late and await self._move(choose)
            if not moved and board.deadline is not None:
                self._pass_deadline(board.deadline)
        self._report.endings[board.fields["status"] if board.finished else "unfinished"] += 1
        if not board.finished or self._script.mode == "race":
            self._perform(Stop(self._now), "exception")

    async def _move(self, choose: Choose | None) -> bool:
        """Returns whether any seat had a move to try."""
        seats = self._seats_now()
        players = [
            Player(seat, self._follower["view"], self._follower[hand_of(seat)], self._random)
            for seat in self._random.sample(list(seats), len(seats))
        ]
        if wild := wild_move(self._game, players[0]):
            await self._rehearse(players[0].seat, seats, wild)
        for player in players:
            if choice := next_move(self._game, player, choose):
                if move := await self._rehearse(player.seat, seats, choice):
                    self._seats = seats
                    self._perform(move, "exception")
                    self._report.moves += 1
                return True
        return False

    def _seats_now(self) -> dict[str, str]:
        """In co-op, someone may have joined since the last move."""
        most = self._game.max_seats or len(self._script.seats) + 2
        if self._script.mode != "coop" or len(self._seats) >= most or self._random.random() < 0.8:
            return self._seats
        return {**self._seats, str(max(map(int, self._seats)) + 1): "Latecomer"}

    async def _rehearse(self, seat: str, seats: dict[str, str], choice: Choice) -> Move | None:
        """Tries a move on a bare copy of the game, where no rollback can hide what a refusal changed."""
        script, game = self._script, deepcopy(self.board.game)
        move = Move(self._now, seat, seats, detached(choice.action), None)
        with blaming("exception", f"Playing {move}"):
            try:
                move.found = await self._look_up(game, choice.action)
                turn = Turn(self._now, deepcopy(self._randomness), script.mode, script.shared, seats, seat)
                turn.found, turn.deadline = detached(move.found), self.board.deadline
                game.apply(deepcopy(choice.action), turn)
            except Refusal as refusal:
                self._check_unchanged(game, f"Refusing {move}")
                if choice.promised:
                    raise ContractError("menu", f"The menu lists {move}, which is refused: {refusal}") from refusal
                self._report.refusals += 1
                self._report.last_refusal = f"{move}: {refusal}"
                return None
        return move

    async def _look_up(self, game: AnyGame, action: Action) -> Any:
        prep = Prep(Randomness(self._script.key), self._script.mode, self._script.shared)
        found = await game.look_up(action, prep) if game.needs_look_up(action) else None
        self._check_unchanged(game, "`look_up`")
        return detached(found)

    def _check_unchanged(self, game: AnyGame, doing: str) -> None:
        if game != self.board.game:
            raise ContractError("refusal", f"{doing} changed the game: {difference(game, self.board.game)}.")

    def _pass_deadline(self, deadline: int) -> None:
        self._now = max(self._now, deadline)
        self._perform(Deadline(), "deadline")
        self._report.deadlines += 1

    def _perform(self, entry: Entry, check: str) -> None:
        self._script.entries.append(entry)
        with blaming(check, f"Playing {entry}"):
            try:
                sent = perform(self.board, entry, self._script.seats)
            except Refusal as refusal:
                if isinstance(entry, Move):
                    raise ContractError(
                        "determinism", f"The game first accepted {entry}, then refused it."
                    ) from refusal
                raise
        self._script.sent.append(sent)
        if isinstance(entry, Stop):
            self._follower = Follower(snapshots(self.board, self._seats))
        else:
            self._follower.apply(sent)
        self._check()

    def _check(self) -> None:
        if self.board.deadline is not None and not overrides(self._game, "on_deadline"):
            raise ContractError("deadline", "The game sets `turn.deadline`, but nothing happens when it passes.")
        check_views(self.board, self._script.mode, self._seats)
        self._follower.check(self.board, self._seats)
