"""Reviews a finished board on request, from the replay that anyone may fetch."""

import asyncio
from hashlib import blake2b
from weakref import WeakValueDictionary

import orjson

from kibitz_engines import Refusal
from kibitz_server.context import Context
from kibitz_server.games.analysing import Review
from kibitz_server.games.rules import Rules
from kibitz_server.games.thinking import Thought
from kibitz_server.services.watching import Watching

MOST_SECONDS = 10
REMEMBERED, LARGEST_REMEMBERED_BYTES = 64, 100_000

_Key = tuple[Rules, str, bytes]


class Reviews:
    def __init__(self, context: Context, watching: Watching) -> None:
        self._games, self._thinkers, self._faults = context.games, context.thinkers, context.faults
        self._limits, self._settings, self._watching = context.limits, context.settings, watching
        self._turn = asyncio.Lock()
        self._made: dict[_Key, bytes] = {}
        """Empty for one that took too long, so that each who asks does not spend that time again."""
        self._making: WeakValueDictionary[_Key, asyncio.Lock] = WeakValueDictionary()
        """A whole audience may ask for the same one at once. The first makes it, and the rest wait."""

    async def of(self, room_id: str, number: int | None, board: str, address: str | None) -> bytes:
        game, replay = await self._watching.finished_replay(room_id, number, address)
        if (rules := self._games.get(game)) is None or not rules.has_review:
            raise Refusal("not_allowed", f"The game {game} has no reviews.")
        key = rules, board, (await asyncio.to_thread(blake2b, replay)).digest()
        async with self._making.setdefault(key, asyncio.Lock()):
            if (made := self._made.get(key)) is None:
                made = await self._make(rules, Review(rules.game, replay, board), board, address)
                if len(made) <= LARGEST_REMEMBERED_BYTES:
                    self._made = dict([*self._made.items(), (key, made)][-REMEMBERED:])
        if not made:
            raise Refusal("too_large", "That board would take too long to review.")
        return made

    async def _make(self, rules: Rules, review: Review, board: str, address: str | None) -> bytes:
        spent = 0.0
        while not review.is_done:
            if spent > MOST_SECONDS:
                return b""
            spent += await self._go_on(rules, review, address)
        if not review.has_board:
            raise Refusal("bad_message", "`board` must be a board of that round: `main`, or in a race a seat.")
        return orjson.dumps({"round": review.round, "board": board, "moves": review.moves})

    async def _go_on(self, rules: Rules, review: Review, address: str | None) -> float:
        """All reviews take turns, and rest as long as they ran. Returns the seconds spent."""
        thought, allowance = Thought(review.go_on, self._settings.max_bot_seconds), self._limits.of(address)
        async with self._turn:
            if allowance:
                allowance.work.spend(0)
            try:
                await self._thinkers.think(f"{rules.game.name} analysis", thought)
            except Exception as error:
                self._faults.report(rules.game.name, error)
                raise Refusal("internal", "The game failed to review that board.") from None
            finally:
                if allowance:
                    allowance.work.charge(thought.cpu_seconds)
            await asyncio.sleep(thought.cpu_seconds)
        return thought.cpu_seconds
