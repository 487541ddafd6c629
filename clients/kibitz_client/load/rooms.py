"""Makes a run's rooms, deals their clients to the workers, and deletes the rooms afterwards."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import cycle

from kibitz_client.client import Seat
from kibitz_client.errors import KibitzError, Refused
from kibitz_client.load.errors import LoadError
from kibitz_client.load.people import MadePerson
from kibitz_client.load.scenario import Group, Scenario
from kibitz_client.load.servers import Servers, each
from kibitz_client.typed_text import typed
from kibitz_protocol.views import Json

CROWD = 100


@dataclass
class MadeRoom:
    group: int
    seats: list[Seat]

    @property
    def id(self) -> str:
        return self.seats[0].room


@dataclass
class Share:
    """One worker's part of a room. Each client is its number among the group's clients of that kind."""

    room: str
    group: int
    players: dict[int, Seat] = field(default_factory=dict)
    spectators: range = range(0)
    speakers: dict[int, MadePerson] = field(default_factory=dict)
    """The players of those spectators who talk or vote."""


async def fit_to_games(scenario: Scenario, typed_options: dict[str, str]) -> None:
    """Settles what only the server can say: each group's mode, and the types of the options given as flags."""
    async with Servers(scenario) as servers:
        games = await _games(servers)
    for group in scenario.groups:
        if group.game not in games:
            raise LoadError(f"`game`: the server has no {group.game!r}. It has {', '.join(games)}.")
        game = games[group.game]
        if group.matches:
            _pick_terms(group, game)
        _pick_mode(group, game)
        group.options = group.options | {key: typed(text, game["options"], key) for key, text in typed_options.items()}


async def make_rooms(scenario: Scenario, made: list[MadeRoom], on_progress: Callable[[], None]) -> None:
    """Adds to `made` as it goes, so that a failure leaves the caller what there is to delete."""

    async def make(index: int) -> None:
        group = scenario.groups[index]
        audience: Json = {
            "chat": bool(group.talkers) or None,
            "vote_ms": group.vote_ms if group.voters else None,
            "analysis": group.analysis or None,
        }
        try:
            host = await servers.ask(
                lambda client: client.create(
                    group.game, group.options, mode=group.mode, tick_ms=group.tick_ms, bot=True, **audience
                )
            )
            made.append(room := MadeRoom(index, [host]))
            for _ in range(group.players - 1):
                room.seats.append(await servers.ask(lambda client: client.join(host.room, host.invite, bot=True)))
        except KibitzError as error:
            raise LoadError(_why_not(group, error, len(made))) from None
        on_progress()

    async with Servers(scenario) as servers:
        hosted = ((index, group) for index, group in enumerate(scenario.groups) if not group.matches)
        await each((index for index, group in hosted for _ in range(group.rooms)), make)


async def delete_rooms(scenario: Scenario, made: list[MadeRoom]) -> int:
    """Returns how many are left."""
    left = {room.id for room in made}

    async def delete(room: MadeRoom) -> None:
        with suppress(Refused):
            await servers.ask(lambda client: client.delete(room.seats[0]))
            left.remove(room.id)

    with suppress(KibitzError, TimeoutError):
        async with Servers(scenario) as servers, asyncio.timeout(scenario.settle + len(made) / 100):
            await _games(servers)
            await each(made, delete)
    return len(left)


def deal(scenario: Scenario, made: list[MadeRoom], people: list[MadePerson]) -> list[list[Share | MadePerson]]:
    """Crowds get workers of their own, so that reading one never delays a player's clock."""
    groups, workers = scenario.groups, range(scenario.processes)
    in_crowds = sum(group.rooms * group.spectators for group in groups if group.spectators > CROWD)
    for_crowds = round(len(workers) * in_crowds / sum(group.clients for group in groups))
    for_crowds = min(max(for_crowds, 1), len(workers) - any(group.players for group in groups)) if in_crowds else 0
    ordinary, crowded = cycle(workers[for_crowds:] or workers), workers[:for_crowds]
    shares: list[list[Share | MadePerson]] = [[] for _ in workers]
    for index, group in enumerate(groups):
        for number, room in enumerate(room for room in made if room.group == index):
            seats = room.seats[: group.players]
            share = Share(room.id, index, {number + group.rooms * n: seat for n, seat in enumerate(seats)})
            shares[next(ordinary)].append(share)
            spectators = range(number, group.rooms * group.spectators, group.rooms)
            if crowded and group.spectators > CROWD:
                for worker in crowded:
                    shares[worker].append(Share(room.id, index, spectators=spectators[worker :: len(crowded)]))
            else:
                share.spectators = spectators
    by_place = {(person.group, person.number): person for person in people}
    for part in (part for worker in shares for part in worker if isinstance(part, Share)):
        part.speakers = {n: by_place[part.group, n] for n in part.spectators if (part.group, n) in by_place}
    for person in (person for person in people if groups[person.group].matches):
        shares[next(ordinary)].append(person)
    return [share for share in shares if share]


async def _games(servers: Servers) -> dict[str, Json]:
    """Tries each address once: a server that is not there should be a quick error."""
    failures = []
    for client in servers.clients:
        try:
            return {game["name"]: game for game in await client.games()}
        except KibitzError as error:
            failures.append(error)
    raise failures[0]


def _pick_terms(group: Group, game: Json) -> None:
    if not game.get("match"):
        raise LoadError(f"`matches`: this server has none for {group.game}")
    group.mode = group.mode or game["match"]
    if group.players == 1:
        group.players = max(2, game["min_seats"] if group.mode == "versus" else 2)


def _pick_mode(group: Group, game: Json) -> None:
    if group.voters:
        if not game.get("crowd"):
            raise LoadError(f"`voters`: a crowd cannot play {group.game} on this server")
        return
    usual = ("solo", "coop", "versus", "race") if group.players == 1 else ("coop", "versus", "race", "solo")
    group.mode = group.mode or min(game["modes"], key=usual.index)
    if group.mode not in game["modes"]:
        raise LoadError(f"`mode`: {group.game} is played as {', '.join(game['modes'])}")
    if group.mode == "versus" and group.players < game["min_seats"]:
        raise LoadError(f"`players`: {group.game} needs at least {game['min_seats']}")


def _why_not(group: Group, error: KibitzError, made: int) -> str:
    code = error.code if isinstance(error, Refused) else None
    if code == "rate_limited":
        return f"rate-limited after {made} rooms: {error} Start the server with --no-rate-limits."
    key = {"bad_options": "`options` of ", "room_full": "`players` of "}.get(code or "", "")
    return f"{key}{group.name}: {error}"
