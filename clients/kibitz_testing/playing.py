"""Plays one round at random, and checks the game after every step."""

from collections import Counter
from copy import deepcopy
from dataclasses import dataclass, field
from random import Random
from typing import Any

from kibitz_engines import Action, IllegalMove, Prep, Randomness, Refusal, Turn
from kibitz_engines.diffing import detached
from kibitz_engines.game import AnyGame, has_hook, overrides, seating_of
from kibitz_testing.choosing import Choice, Choose, Player, bots_move, next_move, wild_move
from kibitz_testing.failures import ContractError, blaming, difference
from kibitz_testing.following import Follower
from kibitz_testing.passing import Door
from kibitz_testing.script import Deadline, Entry, Move, Passing, Script, Stop, hand_of, perform, snapshots
from kibitz_testing.viewing import check_views

_LONGEST_THINK_MS = 500
_BOT_MOVES = 12
"""In one round, as a bot may be slow."""


@dataclass
class Report:
    """What the play covered. Assert on it, so that a test cannot pass without reaching what matters."""

    moves: int = 0
    refusals: int = 0
    deadlines: int = 0
    endings: Counter[str] = field(default_factory=Counter)
    """How many rounds reached each final `status`. Those that ran out of steps count as `unfinished`."""
    last_refusal: str = ""
    joins: int = 0
    leaves: int = 0
    aways: int = 0
    bot_moves: int = 0


class Round:
    def __init__(self, game: type[AnyGame], script: Script, random: Random, report: Report) -> None:
        self._game, self._script, self._random, self._report = game, script, random, report
        self._now, self._bot_moves_left = script.now, 0
        self._door: Door | None = None
        self._last_leaver: str | None = None
        with blaming("exception", "`start`, or the first view,"):
            self.board = script.start(game)
            script.sent.append(snapshots(self.board))
        self._follower = Follower(script.sent[0])
        self._check()

    async def play(self, steps: int, choose: Choose | None, *, dawdle: bool, restless: bool, with_bots: bool) -> None:
        """With `dawdle`, the players sometimes let a deadline pass. With `restless`, they come and go."""
        board, random, seating = self.board, self._random, seating_of(self._game)
        if seating and restless:
            self._door = Door(board, seating, self._script.mode, Random(self._script.key))
        self._bot_moves_left = _BOT_MOVES if with_bots and has_hook(self._game, "bot_move") else 0
        for step in range(steps):
            if board.finished:
                break
            self._now += random.randrange(_LONGEST_THINK_MS)
            late = board.deadline is not None and (board.deadline <= self._now or (dawdle and random.random() < 0.2))
            if self._door and not late and step % 4 == 1 and (passing := self._door.next(self._now)):
                self._pass(passing)
                if self._last_leaver:
                    self._perform(Stop(self._now), "exception")
                continue
            moved = not late and await self._move(choose)
            if not moved and board.deadline is not None:
                self._pass_deadline(board.deadline)
        self._report.endings[board.fields["status"] if board.finished else "unfinished"] += 1
        if not board.finished or self._script.mode == "race":
            self._perform(Stop(self._now), "exception")

    async def _move(self, choose: Choose | None) -> bool:
        """Returns whether any seat had a move to try."""
        seats, host = self._seats_now(), self.board.company.host
        movers = [*seats, host] if host else list(seats)
        players = [
            Player(seat, self._follower["view"], self._follower[hand_of(seat)], self._random)
            for seat in self._random.sample(movers, len(movers))
        ]
        if players and (wild := wild_move(self._game, players[0])):
            await self._rehearse(players[0].seat, seats, wild)
        for player in players:
            if choice := await self._choice_of(player, choose):
                if move := await self._rehearse(player.seat, seats, choice):
                    self._perform(move, "exception")
                    self._report.moves += 1
                    self._report.bot_moves += choice.by_bot
                return True
        return False

    async def _choice_of(self, player: Player, choose: Choose | None) -> Choice | None:
        if self._bot_moves_left and player.seat in self.board.seats:
            self._bot_moves_left -= 1
            return await bots_move(self._game, player, self.board.company.roles.get(player.seat))
        return next_move(self._game, player, choose)

    def _pass(self, passing: Passing) -> None:
        try:
            self._perform(passing, "seating")
        except ContractError as error:
            if passing.event == "leave" and error.check == "view_shape":
                raise ContractError("seating", f"Seat {passing.seat} has left. {error._problem}") from error
            if not (passing.event == "join" and isinstance(error.__cause__, Refusal)):
                raise
            self._script.entries.pop()
        else:
            self._report.joins += passing.event == "join"
            self._report.leaves += passing.event == "leave"
            self._report.aways += passing.event == "away"

    def _seats_now(self) -> dict[str, str]:
        """In co-op, someone may have joined since the last move, and a game with no `seating` is not told."""
        seats, most = dict(self.board.seats), self._game.max_seats or len(self._script.seats) + 2
        if self._script.mode != "coop" or seating_of(self._game) or len(seats) >= most or self._random.random() < 0.8:
            return seats
        return {**seats, str(max(map(int, seats)) + 1): "Latecomer"}

    async def _rehearse(self, seat: str, seats: dict[str, str], choice: Choice) -> Move | None:
        """Tries a move on a bare copy of the game, where no rollback can hide what a refusal changed."""
        script, game = self._script, deepcopy(self.board.game)
        move = Move(self._now, seat, seats, detached(choice.action), None)
        with blaming("exception", f"Playing {move}"):
            try:
                move.found = await self._look_up(game, choice.action)
                turn = Turn(self._now, deepcopy(self.board.randomness), script.mode, script.shared, seats, seat)
                turn.found, turn.deadline, turn.company = detached(move.found), self.board.deadline, self.board.company
                game.apply(deepcopy(choice.action), turn)
            except Refusal as refusal:
                self._check_unchanged(game, f"Refusing {move}")
                if choice.promised:
                    raise ContractError("menu", f"The menu lists {move}, which is refused: {refusal}") from refusal
                if choice.by_bot and isinstance(refusal, IllegalMove):
                    raise ContractError("bot", f"`bot_move` chose {move}, which is refused: {refusal}") from refusal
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
                sent = perform(self.board, entry)
            except Refusal as refusal:
                if isinstance(entry, Move):
                    raise ContractError(
                        "determinism", f"The game first accepted {entry}, then refused it."
                    ) from refusal
                raise
        self._script.sent.append(sent)
        if isinstance(entry, Passing) and entry.event == "leave" and self._door and self._door.has_too_few:
            self._last_leaver = entry.seat
        if isinstance(entry, Stop):
            self._follower = Follower(snapshots(self.board))
        else:
            self._follower.apply(sent)
        self._check()

    def _check(self) -> None:
        if self.board.deadline is not None and not overrides(self._game, "on_deadline"):
            raise ContractError("deadline", "The game sets `turn.deadline`, but nothing happens when it passes.")
        check_views(self.board, self._script.mode, self._last_leaver)
        self._follower.check(self.board)
