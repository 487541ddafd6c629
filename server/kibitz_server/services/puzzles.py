"""Rounds that many people play apart: challenges, and each day's puzzle."""

from datetime import date, datetime, time, timedelta
from hashlib import blake2b
from zoneinfo import ZoneInfo

import msgspec
from msgspec import Struct

from kibitz_engines import BadOptions, Refusal
from kibitz_protocol.views import Json
from kibitz_server.context import Context
from kibitz_server.games.catalogue import Rules
from kibitz_server.records import leaderboards
from kibitz_server.records.listings import sortable
from kibitz_server.rooms.commands import Plan
from kibitz_server.services.planning import checked_mode, make_plan
from kibitz_server.settings import DAY_MS

CHALLENGES, DAILIES = "challenges", "dailies"


class Puzzle(Struct):
    game: str
    plan: Plan


def day_at(now_ms: int, time_zone: str) -> date:
    return datetime.fromtimestamp(now_ms / 1000, ZoneInfo(time_zone)).date()


def end_of(day: date, time_zone: str) -> int:
    return int(datetime.combine(day + timedelta(days=1), time(), ZoneInfo(time_zone)).timestamp() * 1000)


async def daily_plan(context: Context, rules: Rules) -> Plan:
    if not rules.has_daily:
        raise BadOptions(f"{rules.game.name} has no `daily` puzzle.")
    store, time_zone = context.store, context.settings.time_zone
    # Reading first also sets this process's idea of the store's clock.
    secret = await store.get("meta", "daily_secret")
    secret = secret or await store.put("meta", "daily_secret", context.ids.secret().hex(), keep_old=True)
    day = day_at(store.now(), time_zone)
    name = f"{rules.game.name}:{rules.game.version}:{day}"
    # The first plan of the day is kept, so that a new word list cannot change a puzzle midway.
    if (stored := await store.get(DAILIES, name)) is None:
        key = blake2b(name.encode(), key=secret.encode(), digest_size=32).digest()
        plan = await make_plan(context, rules, {}, "solo", None, shared=True, key=key)
        plan.category, plan.daily, plan.masked_until = leaderboards.DAILY, str(day), end_of(day, time_zone)
        stored = await store.put(DAILIES, name, _encode(rules, plan), order=sortable(store.now()), keep_old=True)
    return msgspec.json.decode(stored, type=Puzzle).plan


async def create_challenge(context: Context, rules: Rules, options: Json, address: str) -> str:
    plan = await make_plan(context, rules, options, checked_mode(rules, "solo"), address, shared=True)
    plan.category, plan.challenge = None, context.ids.id()
    await _keep_challenge(context, plan.challenge, _encode(rules, plan))
    return plan.challenge


async def find_challenge(context: Context, challenge: str) -> Puzzle:
    if (stored := await context.store.get(CHALLENGES, challenge)) is None:
        raise Refusal("unknown_challenge", "There is no such challenge.")
    return msgspec.json.decode(stored, type=Puzzle)


async def challenge_plan(context: Context, rules: Rules, challenge: str) -> Plan:
    puzzle = await find_challenge(context, challenge)
    if puzzle.game != rules.game.name:
        raise BadOptions(f"That `challenge` is for {puzzle.game}.")
    if puzzle.plan.rules != rules.game.version:
        raise BadOptions("That `challenge` was made under other rules of this game.")
    await _keep_challenge(context, challenge, _encode(rules, puzzle.plan))
    return puzzle.plan


async def expire_puzzles(context: Context) -> None:
    store = context.store
    for row in await store.scan(DAILIES):
        if int(row.order) < store.now() - 2 * DAY_MS:
            await store.remove(DAILIES, row.key)
    if keep_days := context.settings.keep_days:
        for row in await store.scan(CHALLENGES):
            if int(row.order) < store.now() - keep_days * DAY_MS:
                await store.drop(leaderboards.attempts_table(row.key))
                await store.remove(CHALLENGES, row.key)


async def _keep_challenge(context: Context, challenge: str, puzzle: str) -> None:
    await context.store.put(CHALLENGES, challenge, puzzle, order=sortable(context.store.now()))


def _encode(rules: Rules, plan: Plan) -> str:
    return msgspec.json.encode(Puzzle(rules.game.name, plan)).decode()
