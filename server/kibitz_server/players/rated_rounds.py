"""Counts a match's first round towards its players' ratings, exactly once.

Players lie in different hash slots, so no one write could do it. The round's shifts are stored first, and whoever
stores them first fixes them. Then each player takes theirs. Any process can repeat either step.
"""

import asyncio

from msgspec import Struct

from kibitz_server.players import accounts, meetings, ratings
from kibitz_server.players.skill import Finisher, Shift, Skill, shifts
from kibitz_server.records import listings
from kibitz_server.rooms.commands import Profile, RatingChange
from kibitz_server.rooms.recording import FinishedRound
from kibitz_server.rooms.room import VOID_ENDINGS
from kibitz_server.rooms.round import NO_SEATING
from kibitz_server.stores.store import Store
from kibitz_server.stores.tables import Table

RIVALS_KEPT = 7


class _Share(Struct):
    player: str
    place: int
    shift: Shift


_Shares = dict[str, _Share]
"""By seat. Empty for a round that does not count after all."""


async def settle(store: Store, profile: Profile, finished: FinishedRound, day: str) -> None:
    if profile.match is None or not profile.match.rated or finished.number != 1 or finished.ended_by in VOID_ENDINGS:
        return
    room, table = profile.id, _table(store, profile.id)
    if (shares := await table.get(room)) is None:
        worked_out = await _shares(store, profile, finished, day)
        await listings.note(store, room, _table_name(room), room)
        shares = await table.update(room, lambda first: worked_out if first is None else first) or {}
        # If the room was erased since the first note, only this second one lets the new row be found and removed.
        await listings.note(store, room, _table_name(room), room)

    async def count(share: _Share) -> None:
        rivals = [other.player for other in shares.values() if other is not share][:RIVALS_KEPT]
        played = ratings.RatedRound(profile.game, finished.finished_at, share.place, len(finished.placings), rivals)
        await ratings.count(store, share.player, room, played, share.shift)

    await asyncio.gather(*map(count, shares.values()))


async def changes_in(store: Store, room: str) -> dict[str, RatingChange]:
    """By seat, for a round that has been settled."""
    shares = await _table(store, room).get(room) or {}
    rounds = await asyncio.gather(*(ratings.round_in(store, share.player, room) for share in shares.values()))
    return {seat: RatingChange(each.rating, each.change) for seat, each in zip(shares, rounds, strict=True) if each}


async def _shares(store: Store, profile: Profile, finished: FinishedRound, day: str) -> _Shares:
    """Someone who has deleted their player counts as a newcomer, so that this takes no win from a rival."""
    seats, seating = finished.seats, finished.plan.seating or NO_SEATING
    players = {each.seat: player for each in finished.placings if (player := seats[each.seat].player)}
    living = await asyncio.gather(*(accounts.find(store, player) for player in players.values()))
    players = {seat: player for (seat, player), account in zip(players.items(), living, strict=True) if account}
    if not await meetings.reserve(store, players.values(), day, profile.id):
        return {}
    found = await asyncio.gather(*(ratings.of(store, player, profile.game) for player in players.values()))
    skills = {seat: rating.skill for seat, rating in zip(players, found, strict=True)}
    finishers = [
        Finisher(
            skills.get(each.seat, Skill()),
            seating.team_of(seats[each.seat].role) or (each.seat,),
            each.place,
            each.seat in finished.left,
        )
        for each in finished.placings
    ]
    return {
        each.seat: _Share(players[each.seat], each.place, shift)
        for each, shift in zip(finished.placings, shifts(finishers), strict=False)
        if each.seat in players
    }


def _table_name(room: str) -> str:
    return f"shifts:{room}"


def _table(store: Store, room: str) -> Table[_Shares]:
    return Table(store, _table_name(room), _Shares, lambda _: "")
