"""Rounds that many people play apart: challenges, and each day's puzzle."""

import asyncio
from datetime import date
from hashlib import blake2b

import msgspec
from msgspec import Raw, Struct

from kibitz_engines import BadOptions, Refusal
from kibitz_protocol.views import Json
from kibitz_server.context import Context
from kibitz_server.games.rules import Rules
from kibitz_server.records import leaderboards
from kibitz_server.records.days import day_at, end_of
from kibitz_server.records.listings import sortable
from kibitz_server.rooms.commands import Plan
from kibitz_server.services.planning import Planner, checked_mode
from kibitz_server.settings import DAY_MS
from kibitz_server.stores.store import Store

CHALLENGES, DAILIES = "challenges", "dailies"
EXPIRED_AT_ONCE = 32


class Puzzle(Struct):
    game: str
    plan: Plan


class _Stored(Struct, omit_defaults=True):
    game: str
    plan: Plan
    later_plan: Plan | None = None
    """Kibitz 0.1 would ignore a plan's `room_format`, and make a room that it misreads. So such a plan goes here, and
    `plan` has a version that no game has: that server then refuses a challenge, and ends a daily puzzle at once."""


class Puzzles:
    def __init__(self, context: Context, planner: Planner) -> None:
        self._store, self._settings, self._games = context.store, context.settings, context.games
        self._ids, self._planner = context.ids, planner

    async def daily_plan(self, rules: Rules) -> Plan:
        if not rules.has_daily:
            raise BadOptions(f"{rules.game.name} has no `daily` puzzle.")
        store = self._store
        # Reading first also sets this process's idea of the store's clock.
        secret = await store.get("meta", "daily_secret")
        secret = secret or await store.put("meta", "daily_secret", self._ids.secret().hex(), keep_old=True)
        day = day_at(now := store.now(), self._settings.time_zone)
        name = f"{rules.game.name}:{rules.game.version}:{day}"
        # Under another time zone, this date's puzzle may be over and its secret shown. Then today needs another.
        while ((plan := await self._plan_of_day(rules, name, day, secret)).masked_until or 0) <= now:
            name += "+"
        return plan

    async def _plan_of_day(self, rules: Rules, name: str, day: date, secret: str) -> Plan:
        store = self._store
        # The first plan of the day is kept, so that a new word list cannot change a puzzle midway.
        if (stored := await store.get(DAILIES, name)) is None:
            entropy = blake2b(name.encode(), key=secret.encode(), digest_size=32).digest()
            plan = await self._planner.plan(rules, {}, checked_mode(rules, "solo"), None, shared=True, entropy=entropy)
            plan.category, plan.daily = leaderboards.DAILY, str(day)
            plan.masked_until = end_of(day, self._settings.time_zone)
            stored = await store.put(DAILIES, name, _encode(rules, plan), order=sortable(store.now()), keep_old=True)
        return _decode(stored).plan

    async def create_challenge(self, game: str, options: Json, address: str | None) -> str:
        rules = self._games.named(game)
        plan = await self._planner.plan(rules, options, checked_mode(rules, "solo"), address, shared=True)
        plan.category, plan.challenge = None, self._ids.id()
        await self._keep_challenge(plan.challenge, _encode(rules, plan))
        return plan.challenge

    async def find_challenge(self, challenge: str) -> Puzzle:
        if (stored := await self._store.get(CHALLENGES, challenge)) is None:
            raise Refusal("unknown_challenge", "There is no such challenge.")
        return _decode(stored)

    async def challenge_plan(self, rules: Rules, challenge: str) -> Plan:
        puzzle = await self.find_challenge(challenge)
        if puzzle.game != rules.game.name:
            raise BadOptions(f"That `challenge` is for {puzzle.game}.")
        if puzzle.plan.version not in self._games.versions_of(puzzle.game):
            raise BadOptions("That `challenge` was made under other rules of this game.")
        await self._keep_challenge(challenge, _encode(rules, puzzle.plan))
        return puzzle.plan

    async def expire(self) -> None:
        store = self._store
        while names := await self._older_than(DAILIES, days=2):
            await asyncio.gather(*(store.remove(DAILIES, name) for name in names))
        while (days := self._settings.keep_days) and (names := await self._older_than(CHALLENGES, days)):
            await asyncio.gather(*(store.drop(leaderboards.attempts_table(name)) for name in names))
            await asyncio.gather(*(store.remove(CHALLENGES, name) for name in names))

    async def _older_than(self, table: str, days: float) -> list[str]:
        store = self._store
        rows = await store.scan(table, limit=EXPIRED_AT_ONCE)
        return [row.key for row in rows if store.sure_of(int(row.order) + int(days * DAY_MS)) < store.now()]

    async def _keep_challenge(self, challenge: str, puzzle: str) -> None:
        """A row's order is when the challenge was last played, and it expires from then."""
        await self._store.put(CHALLENGES, challenge, puzzle, order=sortable(self._store.now()))


async def all_challenges(store: Store) -> list[Puzzle]:
    return [_decode(row.value) for row in await store.scan_all(CHALLENGES)]


def _encode(rules: Rules, plan: Plan) -> str:
    stored = _Stored(rules.game.name, plan)
    if plan.room_format > 1:
        stored.plan, stored.later_plan = Plan(version=0, entropy=b"", prepared=Raw(b"{}")), plan
    return msgspec.json.encode(stored).decode()


def _decode(text: str) -> Puzzle:
    stored = msgspec.json.decode(text, type=_Stored)
    return Puzzle(stored.game, stored.later_plan or stored.plan)
