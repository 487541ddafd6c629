"""Plays a room's bots, on each process to which one of its players is connected.

A move names its round and its seat's next id, so it counts once however many processes choose one.
"""

import asyncio
import logging
from functools import partial

import msgspec
import orjson

from kibitz_engines import Bot, Randomness, Refusal, Sight
from kibitz_engines.diffing import as_json
from kibitz_engines.game import AnyGame, bot_of
from kibitz_protocol import Close
from kibitz_protocol.messages import Move
from kibitz_server.access.allowance import CELL_BYTES, ENTRY_BYTES, Allowance
from kibitz_server.audience.feed import Feed
from kibitz_server.context import Context
from kibitz_server.games.thinking import Thought
from kibitz_server.replicas.follower import Follower, Roll
from kibitz_server.replicas.replica import Replica
from kibitz_server.rooms.change import Answer
from kibitz_server.rooms.round import NO_SEATING
from kibitz_server.rooms.visibility import all_of_seat
from kibitz_server.services.moves import Moves
from kibitz_server.stores.errors import StoreError

log = logging.getLogger("kibitz")

LONGEST_BACK_OFF_SECONDS = 60.0
NOT_ITS_FAULT = ("stale_move", "stale_round", "game_over")


class Bots(Follower):
    def __init__(self, context: Context, moves: Moves, replica: Replica, feed: Feed) -> None:
        self._tasks, self._thinkers, self._faults = context.tasks, context.thinkers, context.faults
        self._ids, self._limits, self._settings = context.ids, context.limits, context.settings
        self._moves, self._replica, self._room, self._feed = moves, replica, replica.room, feed
        self._playing: dict[str, asyncio.Task[None]] = {}
        self._thinking: set[str] = set()
        self._logged: set[str] = set()
        self._round, self._changed = 0, asyncio.Event()

    def on_applied(self, answer: Answer | None) -> None:
        self._changed.set()
        self._changed.clear()
        self._start_and_stop_bots()

    def on_roll(self, roll: Roll) -> None:
        self._start_and_stop_bots()

    def on_closed(self, code: Close, reason: str) -> None:
        for task in self._playing.values():
            task.cancel()

    def _start_and_stop_bots(self) -> None:
        number = self._room.round.number
        for seat, task in self._playing.items():
            # Cancelling a bot that is thinking would not stop its thread, and would lose the count of its CPU time.
            if seat not in self._thinking and not self._can_play(seat, self._round):
                task.cancel()
        self._round = number
        for seat in self._room.seats.server_bots():
            if seat not in self._playing and self._can_play(seat, number):
                self._playing[seat] = self._tasks.spawn(self._play(seat, number))
                self._playing[seat].add_done_callback(partial(self._on_stopped, seat))

    def _on_stopped(self, seat: str, _: object) -> None:
        del self._playing[seat]
        self._start_and_stop_bots()

    def _can_play(self, seat: str, number: int) -> bool:
        current = self._room.round
        is_wanted = bool(self._feed.players) and not self._replica.closed and current.number == number
        return is_wanted and seat in current.players and current.game_at(seat) is not None

    async def _play(self, seat: str, number: int) -> None:
        room, random, failures = self._room, Randomness(self._ids.secret()).stream(), 0
        while self._can_play(seat, number):
            last_move, rules = room.last_move_of(seat), room.round.rules
            pace = ((rules and rules.seating) or NO_SEATING).bot_seconds * (0.7 + 0.6 * random.random())
            await asyncio.sleep(pace + (min(2.0 ** min(failures, 10) / 2, LONGEST_BACK_OFF_SECONDS) if failures else 0))
            if not self._can_play(seat, number) or room.last_move_of(seat) != last_move:
                continue
            try:
                await self._take_turn(seat, number)
                failures = 0
            except StoreError:
                failures += 1
            except Refusal as refusal:
                if refusal.code not in NOT_ITS_FAULT:
                    failures += 1
                    self._log_once(refusal.code)

    def _log_once(self, code: str) -> None:
        """A room may have dozens of bots, which meet a limit together."""
        if code not in self._logged:
            self._logged.add(code)
            log.warning("A bot of the game %s backs off, after the refusal %s.", self._room.profile.game, code)

    async def _take_turn(self, seat: str, number: int) -> None:
        room, address = self._room, self._feed.payer
        seq, move_id, allowance = room.seq, room.last_move_of(seat) + 1, self._limits.of(address)
        action = await self._choose(seat, allowance)
        if not self._can_play(seat, number):
            return
        if action is None:
            if room.seq == seq:
                await self._changed.wait()
            return
        if len(action) > self._settings.max_message_bytes:
            raise Refusal("too_large", "A bot's move is larger than a message may be (max_message_bytes).")
        if allowance:
            allowance.storage.spend(ENTRY_BYTES + len(action))
        move = await self._moves.prepare_for_seat(
            self._replica, seat, Move(move_id, msgspec.Raw(action), number), address
        )
        answer = await self._replica.ask(move)
        if allowance:
            allowance.storage.charge(answer.cells * CELL_BYTES)

    async def _choose(self, seat: str, allowance: Allowance | None) -> bytes | None:
        current = self._room.round
        assert current.rules is not None
        if allowance:
            allowance.spend_on_bot_move(current.plan.cells)
        # As JSON, so that the thread shares nothing with the room.
        knows = as_json([current.seat_on_board(seat), self._room.seats.by_id[seat].role, *all_of_seat(seat, current)])
        game = current.rules.game
        thought = Thought(partial(_think, game, knows, self._ids.secret()), self._settings.max_bot_seconds)
        self._thinking.add(seat)
        try:
            return await self._thinkers.think(game.name, thought)
        except Exception as error:
            self._faults.report(game.name, error)
            raise Refusal("internal", "The bot failed.") from None
        finally:
            self._thinking.discard(seat)
            if allowance:
                allowance.thinking.charge(thought.cpu_seconds)


async def _think(game: type[AnyGame], knows: bytes, key: bytes) -> bytes | None:
    seat, role, board, hand = orjson.loads(knows)
    action = await bot_of(game)(Bot(seat, role, Sight.of(board), Sight.of(hand), Randomness(key).stream()))
    return None if action is None else as_json(action)
