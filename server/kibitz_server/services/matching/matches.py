"""Makes rooms that have no host, for tickets or for a host site's own users."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from kibitz_engines import BadOptions, Refusal
from kibitz_engines.game import seat_limits
from kibitz_protocol.requests import NewRoom
from kibitz_protocol.views import Json
from kibitz_server.access.names import distinct_name
from kibitz_server.context import Context
from kibitz_server.games.rules import Rules
from kibitz_server.players import meetings, ratings
from kibitz_server.players.accounts import Identity
from kibitz_server.players.pools import Terms
from kibitz_server.records.days import day_at
from kibitz_server.rooms.commands import Create, Match, Member, Plan, Profile
from kibitz_server.rooms.modes import MODES
from kibitz_server.services.appending import append_unopened
from kibitz_server.services.planning import Planner
from kibitz_server.services.registry import Registry

TICK_MS = NewRoom("").tick_ms


class Entrant(NamedTuple):
    player: str
    name: str
    user: str | None
    rating: int


def usual_terms(rules: Rules) -> Terms | None:
    """What "Play a stranger" asks for."""
    mode = next(iter(rules.match_modes), None)
    return None if mode is None else Terms(rules.game.name, mode, _seat_limits(rules, mode)[0])


def _seat_limits(rules: Rules, mode: str) -> tuple[int, int | None]:
    fewest, most = seat_limits(rules.game) if mode == "versus" else (1, None)
    return max(2, fewest), most


class Matches:
    def __init__(self, context: Context, planner: Planner, registry: Registry) -> None:
        self._store, self._settings, self._games = context.store, context.settings, context.games
        self._ids, self._faults, self._planner = context.ids, context.faults, planner
        self._registry = registry

    def terms(self, game: str, mode: str, seats: int | None, options: Json) -> Terms:
        """Options that only repeat a default are left out, so that they do not split a pool."""
        rules = self._games.named(game)
        if (known := next((each for each in rules.match_modes if each == mode), None)) is None:
            modes = " or ".join(rules.match_modes)
            raise BadOptions(f"`mode` must be {modes} for a match of {game}." if modes else f"{game} has no matches.")
        fewest, most = _seat_limits(rules, known)
        most, seats = (
            min(most or self._settings.max_seats, self._settings.max_seats),
            fewest if seats is None else seats,
        )
        if not fewest <= seats <= most:
            raise BadOptions(f"`seats` must be from {fewest} to {most} for {game}.")
        with self._faults.as_refusal(game):
            defaults = {each.encode_name: each.default for each in msgspec.structs.fields(rules.options(options))}
        return Terms(
            game, known, seats, {name: value for name, value in options.items() if value != defaults.get(name)}
        )

    async def plan(self, terms: Terms, address: str | None) -> Plan:
        rules = self._games.named(terms.game)
        return await self._planner.plan(rules, terms.options, MODES[terms.mode], address, seats=terms.seats)

    async def entrant(self, player: Identity, game: str) -> Entrant:
        return Entrant(
            player.id, player.name, player.user, (await ratings.of(self._store, player.id, game)).skill.rating
        )

    async def make(
        self, room_id: str, terms: Terms, entrants: Sequence[Entrant], *, rated: bool = True, arrive_seconds: float = 0
    ) -> None:
        """Bots take the seats that are left. If the room exists already, this leaves it as it is."""
        settings, store = self._settings, self._store
        members = [Member("", each.name, each.user, player=each.player, rating=each.rating) for each in entrants]
        members += [Member("", f"Bot {number + 1}", bot=True) for number in range(terms.seats - len(entrants))]
        for place, member in enumerate(members):
            member.name = distinct_name(member.name, [each.name for each in members[:place]], settings.max_name_length)
        today = str(day_at(store.now(), settings.time_zone))
        can_count = rated and not terms.options and len(entrants) == terms.seats
        match = Match(
            rated=can_count and await meetings.may_be_rated(store, [each.player for each in entrants], today),
            arrive_ms=int((arrive_seconds or settings.match_arrive_seconds) * 1000),
            away_ms=int(settings.match_away_seconds * 1000),
            time_limit_ms=int(settings.match_race_seconds * 1000) if MODES[terms.mode].board_each else None,
        )
        profile = Profile(room_id, terms.game, terms.mode, public=False, tick_ms=TICK_MS, invite="", match=match)
        create = Create(profile, members[0], await self.plan(terms, None), members[1:])
        await append_unopened(store, room_id, create, creates=True)

    async def make_for(
        self, players: Sequence[Identity], game: str, mode: str, options: Json, *, rated: bool, arrive_seconds: float
    ) -> str:
        if len({player.id for player in players}) < len(players):
            raise Refusal("bad_options", "A user can have only one seat.")
        terms, room_id = self.terms(game, mode, len(players), options), self._ids.id()
        entrants = await asyncio.gather(*(self.entrant(player, game) for player in players))
        await self.make(room_id, terms, entrants, rated=rated, arrive_seconds=arrive_seconds)
        await (await self._registry.open(room_id)).settler.settle()  # Settling puts it in each player's room list.
        return room_id
