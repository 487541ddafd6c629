"""A player's one ranked attempt at each daily puzzle and challenge, and the streaks that follow."""

from collections import Counter
from collections.abc import Callable, Mapping
from datetime import date, timedelta
from functools import partial
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from kibitz_protocol import FINISHED
from kibitz_protocol.requests import PastDaily
from kibitz_protocol.views import Json
from kibitz_server.players import room_lists
from kibitz_server.records.days import day_at
from kibitz_server.rooms.commands import Plan, Profile
from kibitz_server.rooms.recording import FinishedRound
from kibitz_server.settings import DAY_MS
from kibitz_server.stores.store import Store
from kibitz_server.stores.tables import Table

DAYS_KEPT = 3_660
UNMADE = "ready"
"""The status of an attempt whose room may not exist yet. Nobody has been given a token for it."""


class Attempt(Struct, omit_defaults=True):
    room: str = ""
    reserved_at: int = 0
    status: str = UNMADE
    elapsed_ms: int | None = None
    guesses: int | None = None


Attempts = dict[str, Attempt]
"""One row: a game's daily puzzles by day, or a challenge's one attempt."""


class Slot(NamedTuple):
    """Where an attempt is kept."""

    table: str
    key: str
    day: str = ""


def tables_of(player: str) -> tuple[str, str]:
    return f"dailies-of:{player}", f"challenges-of:{player}"


def slot_of(player: str, game: str, plan: Plan) -> Slot:
    dailies, challenges = tables_of(player)
    return Slot(dailies, game, plan.daily or "") if plan.challenge is None else Slot(challenges, plan.challenge)


async def reserve(store: Store, slot: Slot, room: str) -> Attempt:
    """The attempt that counts. It names another room if the player had one already."""
    new = Attempt(room, store.now())
    kept = await _table(store, slot.table).update(slot.key, partial(_with, {slot.day: new}))
    return (kept or {}).get(slot.day, new)


async def begin(store: Store, slot: Slot) -> None:
    """For when its room has been made."""
    await _change(store, slot, lambda old: replace(old, status="playing") if old.status == UNMADE else old)


async def finish(store: Store, profile: Profile, finished: FinishedRound) -> None:
    if not finished.plan.shared or not finished.placings:
        return
    [placing] = finished.placings
    status = placing.status if placing.status in FINISHED and not finished.assisted else "ended"
    done = Attempt(profile.id, status=status, elapsed_ms=placing.elapsed_ms, guesses=finished.guesses)
    if (player := finished.seats[placing.seat].player) is not None:
        await _change(
            store, slot_of(player, profile.game, finished.plan), lambda old: done if old.room == profile.id else old
        )


async def take_in(store: Store, player: str, game: str, past: Mapping[date, PastDaily]) -> None:
    given = {
        str(day): Attempt(status=each.status, elapsed_ms=each.elapsed_ms, guesses=each.guesses)
        for day, each in past.items()
    }
    await _table(store, tables_of(player)[0]).update(game, partial(_with, given))


async def hand_on(store: Store, player: str, heir: str) -> bool:
    """Tells another player which attempts are spent, and nothing of how they went. False if none is."""
    # In any time zone, today is this day or a later one.
    earliest, is_any = str(day_at(store.now() - DAY_MS // 2, "UTC")), False
    for own, heirs in zip(tables_of(player), tables_of(heir), strict=True):
        for key, _, days in await _table(store, own).all():
            if spent := {day: Attempt(status="ended") for day in days if not day or day >= earliest}:
                await _table(store, heirs).update(key, partial(_with, spent))
                is_any = True
    return is_any


async def at_challenge(store: Store, player: str, challenge: str) -> Json | None:
    found = await _table(store, tables_of(player)[1]).get(challenge)
    return await _view(store, player, (found or {}).get(""))


async def dailies(store: Store, player: str, today: date) -> Json:
    """The record at each game."""
    records = {}
    for game, _, days in await _table(store, tables_of(player)[0]).all():
        shown = await _view(store, player, days.get(str(today)))
        if shown is not None:
            days[str(today)].status = shown["status"]
        records[game] = {**statistics(days, today), "today": shown}
    return records


def statistics(days: Attempts, today: date) -> Json:
    wins = {date.fromisoformat(day): each for day, each in sorted(days.items()) if each.status == "won"}
    streaks: dict[int, int] = {}
    for day in map(date.toordinal, wins):
        streaks[day] = streaks.get(day - 1, 0) + 1
    # A streak lives on while today's puzzle can still be won.
    is_over = str(today) in days and days[str(today)].status in FINISHED
    return {
        "played": sum(each.status in FINISHED for each in days.values()),
        "won": len(wins),
        "streak": streaks.get((today if is_over else today - timedelta(days=1)).toordinal(), 0),
        "longest": max(streaks.values(), default=0),
        "fastest_ms": min((each.elapsed_ms for each in wins.values() if each.elapsed_ms is not None), default=None),
        "guesses": Counter(str(each.guesses) for each in wins.values() if each.guesses is not None),
    }


async def _view(store: Store, player: str, attempt: Attempt | None) -> Json | None:
    if attempt is None or attempt.status == UNMADE:
        return None
    if await room_lists.has(store, player, attempt.room):
        return {"status": attempt.status, "room": attempt.room}
    return {"status": attempt.status if attempt.status in FINISHED else "ended"}


async def _change(store: Store, slot: Slot, change: Callable[[Attempt], Attempt]) -> None:
    """Adds no row, as the player may have been deleted."""
    await _table(store, slot.table).update(
        slot.key, lambda days: days | {slot.day: change(days[slot.day])} if days and slot.day in days else days
    )


def _with(more: Attempts, days: Attempts | None) -> Attempts | None:
    """A day that is there already stays as it is."""
    return dict(sorted((more | (days or {})).items())[-DAYS_KEPT:]) or None


def _table(store: Store, name: str) -> Table[Attempts]:
    return Table(store, name, Attempts, lambda _: "0")
