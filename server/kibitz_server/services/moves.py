"""Turns a move of a game into a command for the journal. What can be refused, or is slow, happens here first."""

from typing import Any, NamedTuple

import msgspec
from msgspec import Raw
from msgspec.json import encode

from kibitz_engines import Refusal
from kibitz_protocol.messages import Move
from kibitz_server.access.bucket import Bucket
from kibitz_server.context import Context
from kibitz_server.games.rules import Overrun
from kibitz_server.replicas.replica import Replica
from kibitz_server.rooms.commands import Play, SeenPlay, ServerPlay
from kibitz_server.rooms.room import Room
from kibitz_server.rooms.sharing import stale_move
from kibitz_server.services.planning import Planner
from kibitz_server.settings import Settings

LARGE_ACTION_BYTES = 1_024
"""A move that the rules refuse is stored like any other. One above this size is tried first, and then is not."""


class Mover(NamedTuple):
    seat: str
    sender: str
    """The id with which its connection took the seat."""
    address: str | None = None
    """Who pays for slow work."""
    bucket: Bucket | None = None


def check_round_length(replica: Replica, settings: Settings, seat: str) -> None:
    """In a match, a seat can always use its own share. Or a rival who is losing could use up the round."""
    state = replica.room.round.state
    if state.match is not None:
        (moves, size), seats = state.spent.get(seat, (0, 0)), replica.room.seats.ever_added
        if moves * seats < settings.max_round_entries and size * seats < settings.max_round_bytes:
            return
    if state.moves + replica.in_flight >= (most := settings.max_round_entries):
        raise Refusal("too_large", f"A round may have {most} moves (max_round_entries). The host can restart.")
    if state.move_bytes >= (most := settings.max_round_bytes):
        raise Refusal("too_large", f"A round's moves may have {most} bytes (max_round_bytes). The host can restart.")


def _guarded(play: Play, seen: int | None, room: Room) -> Play:
    """`seen` is stored only where it can matter, because it raises the room's format."""
    if seen is None or not room.mode.shares_board or room.seats.ever_added == 1 or play.round != room.round.number:
        return play
    if room.round.overtaken(play.seat, seen):
        raise stale_move()
    return SeenPlay(*msgspec.structs.astuple(play), seen=seen)


class Moves:
    def __init__(self, context: Context, planner: Planner) -> None:
        self._settings, self._ids = context.settings, context.ids
        self._store, self._faults, self._planner = context.store, context.faults, planner

    def quick(self, replica: Replica, mover: Mover, move: Move) -> Play | None:
        """The command for an ordinary move, with no waiting. None for any other, which needs `prepare`."""
        current = replica.room.round
        if move.seen is not None or len(move.action) > LARGE_ACTION_BYTES or (rules := current.rules) is None:
            return None
        try:
            action = rules.action(move.action)
            check_round_length(replica, self._settings, mover.seat)
            if rules.has_look_up:
                game = current.game_at(mover.seat)
                # With no game in play, one may begin before the move is stored, and must not meet it unchecked.
                if game is None or rules.call(game.needs_look_up, action):
                    return None
            return Play(mover.seat, mover.sender, move.id, move.round, Raw(encode(action)))
        except Overrun:
            with self._faults.as_refusal(rules.game.name):
                raise
        except Exception:
            return None  # It is a room's action, a bad one, or a game's fault. The slow way tells which.

    async def prepare(self, replica: Replica, mover: Mover, move: Move) -> Play:
        play = await self._look_up(replica, mover, move)
        if len(play.action) > LARGE_ACTION_BYTES:
            await self._rehearse(replica, play)
        return _guarded(play, move.seen, replica.room)

    async def prepare_for_seat(self, replica: Replica, seat: str, move: Move, address: str | None = None) -> ServerPlay:
        """A move that the server makes. Its `round` and `id` are the seat's next, as of when it was chosen."""
        play = await self._look_up(replica, Mover(seat, self._ids.id(), address), move)
        return ServerPlay(*msgspec.structs.astuple(play))

    async def _rehearse(self, replica: Replica, play: Play) -> None:
        await replica.catch_up()
        await replica.fire_overdue()
        with self._faults.as_refusal(replica.room.profile.game):
            replica.room.round.rehearse(play, self._store.now())

    async def _look_up(self, replica: Replica, mover: Mover, move: Move) -> Play:
        await replica.fire_overdue()
        current = replica.room.round
        # What is found holds for this round alone, so the command names the round even if the move did not.
        number = current.number if move.round is None else move.round
        if current.phase == "countdown" and number == current.number:
            raise Refusal("not_started", "The round has not started.")
        if (rules := current.rules) is None:
            raise Refusal("game_over", "The game is over.")
        with self._faults.as_refusal(rules.game.name):
            action, game, plan = rules.action(move.action), current.game_at(mover.seat), current.plan
            check_round_length(replica, self._settings, mover.seat)
            found: Any = None
            if game is not None and number == current.number and rules.call(game.needs_look_up, action):
                async with self._planner.slow_work(mover.address, plan.entropy, current.mode, plan.shared) as prep:
                    found = await rules.call_async(game.look_up, action, prep)
            return Play(mover.seat, mover.sender, move.id, number, Raw(encode(action)), msgspec.to_builtins(found))
