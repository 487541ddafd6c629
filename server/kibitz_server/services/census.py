"""Counts what still needs each version of each game, so that an operator can tell when to stop serving one."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass

from kibitz_server.context import Context
from kibitz_server.records import processes
from kibitz_server.replicas.journal import Journals
from kibitz_server.rooms.room import Room
from kibitz_server.services.puzzles import all_challenges
from kibitz_server.stores.errors import StoreError, StoreUnavailable

READ_AT_ONCE = 32


@dataclass
class Needs:
    unfinished_rounds: int = 0
    last_move_at: int | None = None
    """In any of those rounds."""
    challenges: int = 0
    processes: int = 0


async def census(context: Context) -> dict[tuple[str, int], Needs]:
    """By game and version. It runs no game, so a round counts as unfinished until it is archived."""
    found: dict[tuple[str, int], Needs] = defaultdict(Needs)
    journals, ids = Journals(context), sorted((await context.store.names()).rooms)
    for first in range(0, len(ids), READ_AT_ONCE):
        for room in await asyncio.gather(*(_read(journals, each) for each in ids[first : first + READ_AT_ONCE])):
            if room is not None and not room.deleted:
                _count(room, found[room.profile.game, room.round.plan.version])
    for puzzle in await all_challenges(context.store):
        found[puzzle.game, puzzle.plan.version].challenges += 1
    for process in (await processes.all_on(context.store)).values():
        for game, versions in process.games.items():
            for version in versions:
                found[game, version].processes += 1
    return dict(found)


async def _read(journals: Journals, room_id: str) -> Room | None:
    try:
        return await journals.load_unplayed(room_id)
    except StoreUnavailable:
        raise
    except StoreError:
        return None  # It is gone, damaged or of a later Kibitz, so no version that is served here would open it.


def _count(room: Room, needs: Needs) -> None:
    if room.round.phase != "finished":
        needs.unfinished_rounds += 1
        needs.last_move_at = max(needs.last_move_at or 0, room.state.moved_at or room.state.created_at)
