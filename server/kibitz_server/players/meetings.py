"""Counts the rated rounds between each two players, so that two friends cannot farm a rating."""

import asyncio
from collections.abc import Iterable

from kibitz_server.stores.store import Store
from kibitz_server.stores.tables import Table

MOST_A_DAY = 3
DAYS_KEPT = 2
"""A round can be settled after midnight."""
KEY = "met"

Met = dict[str, dict[str, list[str]]]
"""The rooms, by day and by rival. Of each pair, the player with the lower id keeps the count."""


def table_of(player: str) -> str:
    return f"meetings-of:{player}"


async def may_be_rated(store: Store, players: Iterable[str], day: str) -> bool:
    """Whether a round between these could still be rated."""

    async def has_space(player: str, rivals: list[str]) -> bool:
        today = (await _table(store, player).get(KEY) or {}).get(day, {})
        return all(len(today.get(rival, ())) < MOST_A_DAY for rival in rivals)

    return all(await asyncio.gather(*(has_space(*pair) for pair in _with_rivals(players))))


async def reserve(store: Store, players: Iterable[str], day: str, room: str) -> bool:
    """False if some two of them have had all their rounds. Asking again for a room gives the same answer."""

    async def reserve_with(player: str, rivals: list[str]) -> bool:
        def add(met: Met | None) -> Met:
            today = (met := met or {}).setdefault(day, {})
            for rooms in (today.setdefault(rival, []) for rival in rivals):
                if room not in rooms and len(rooms) < MOST_A_DAY:
                    rooms.append(room)
            return {**dict(sorted(met.items())[-DAYS_KEPT:]), day: today}

        today = (await _table(store, player).update(KEY, add) or {})[day]
        return all(room in today[rival] for rival in rivals)

    return all(await asyncio.gather(*(reserve_with(*pair) for pair in _with_rivals(players))))


def _with_rivals(players: Iterable[str]) -> list[tuple[str, list[str]]]:
    ordered = sorted(players)
    return [(player, ordered[place:]) for place, player in enumerate(ordered[:-1], 1)]


def _table(store: Store, player: str) -> Table[Met]:
    return Table(store, table_of(player), Met, lambda _: "")
