"""Each player's rating at each game, the rounds that made it, and the ladders.

A player's ratings and rounds are in one table, so one write changes a rating and says that its round has counted.
"""

import asyncio

from msgspec import Struct, structs

from kibitz_protocol.views import Json
from kibitz_server.players import accounts
from kibitz_server.players.skill import Shift, Skill
from kibitz_server.records.listings import TOP, sortable
from kibitz_server.stores.store import Store
from kibitz_server.stores.tables import TRIES, Table, kept_changing

LADDER_SHOWN, ROUNDS_SHOWN = 100, 20


class Rating(Struct):
    skill: Skill = Skill()
    rounds: int = 0

    def view(self) -> Json:
        return {"rating": self.skill.rating, "rounds": self.rounds}


class RatedRound(Struct):
    game: str
    finished_at: int
    place: int
    seats: int
    rivals: list[str]
    rating: int = 0
    change: int = 0


def table_of(player: str) -> str:
    return f"ratings-of:{player}"


async def of(store: Store, player: str, game: str) -> Rating:
    return await _ratings(store, player).get(game) or Rating()


async def all_of(store: Store, player: str) -> Json:
    return {game: rating.view() for game, _, rating in await _ratings(store, player).all()}


async def round_in(store: Store, player: str, room: str) -> RatedRound | None:
    return await _rounds(store, player).get(_round_key(room))


async def count(store: Store, player: str, room: str, played: RatedRound, shift: Shift) -> None:
    """However often this is called for a room, it changes the rating once."""
    rating = await _count_once(store, player, room, played, shift)
    await _ladder(store, played.game).update(
        player, lambda shown: shown if shown and shown.rounds > rating.rounds else rating
    )
    if await accounts.find(store, player) is None:
        await erase(store, player)  # They were deleted meanwhile.


async def latest_rounds(store: Store, player: str) -> list[Json]:
    rounds = [found.value for found in await _rounds(store, player).first(ROUNDS_SHOWN)]
    names = await _names(store, [*dict.fromkeys(rival for each in rounds for rival in each.rivals)])
    return [
        {
            **structs.asdict(each),
            "rivals": [{"player": rival, "name": names[rival]} for rival in each.rivals if rival in names],
        }
        for each in rounds
    ]


async def ladder(store: Store, game: str) -> list[Json]:
    best = await _ladder(store, game).first(LADDER_SHOWN)
    names = await _names(store, [found.key for found in best])
    return [{"player": player, "name": names[player], **rating.view()} for player, _, rating in best if player in names]


async def unlist(store: Store, player: str, game: str) -> None:
    """Until their next rated round."""
    await _ladder(store, game).update(player, lambda _: None)


async def erase(store: Store, player: str) -> None:
    for game, _, _ in await _ratings(store, player).all():
        await unlist(store, player, game)
    await store.drop(table_of(player))


async def _count_once(store: Store, player: str, room: str, played: RatedRound, shift: Shift) -> Rating:
    ratings, rounds = _ratings(store, player), _rounds(store, player)
    for _ in range(TRIES):
        # The round's row is read first. If it exists, the rating that is read afterwards is sure to include it.
        has_counted, found = await rounds.get(_round_key(room)), await ratings.find(played.game)
        old = Rating() if found is None else found.value
        if has_counted:
            return old
        new = Rating(old.skill.after(shift), old.rounds + 1)
        row = structs.replace(played, rating=new.skill.rating, change=new.skill.rating - old.skill.rating)
        if await store.change(
            table_of(player), [ratings.edit(played.game, found, new), rounds.edit(_round_key(room), None, row)]
        ):
            return new
    raise kept_changing()


async def _names(store: Store, players: list[str]) -> dict[str, str]:
    """No row holds a name, so a new name or a deletion shows everywhere at once."""
    found = await asyncio.gather(*(accounts.find(store, player) for player in players))
    return {
        player: accounts.shown_name(player, account) for player, account in zip(players, found, strict=True) if account
    }


def _round_key(room: str) -> str:
    return f"round:{room}"


def _ratings(store: Store, player: str) -> Table[Rating]:
    return Table(store, table_of(player), Rating, lambda _: sortable(0), section="1")


def _rounds(store: Store, player: str) -> Table[RatedRound]:
    return Table(store, table_of(player), RatedRound, lambda each: sortable(TOP - each.finished_at), section="0")


def _ladder(store: Store, game: str) -> Table[Rating]:
    return Table(store, f"ladder:{game}", Rating, lambda each: sortable(TOP // 2 - each.skill.rating))
