"""After play: did each ticket lead to one match, and did each rated round change each of its ratings once?

The people of a match may be in different workers, so the parent does this, and writes what it finds in their diaries.
"""

import asyncio
from collections import Counter, defaultdict
from contextlib import suppress
from itertools import combinations

from kibitz_client.errors import KibitzError, Refused
from kibitz_client.load.match_player import VOID_ENDINGS, awaits_rating
from kibitz_client.load.people import MadePerson, ask_once
from kibitz_client.load.samples import Diary, now
from kibitz_client.load.scenario import Group, Scenario
from kibitz_client.load.servers import Servers, each
from kibitz_protocol.views import Json

FIRST_RATING = 1_500
RATED_A_DAY = 3
POLL_S = 0.1


async def check_matches(
    scenario: Scenario, people: list[MadePerson], diaries: dict[str, Diary], ended_at: float
) -> None:
    rooms, ratings = await _read(scenario, people, [room for room, players in _seated(diaries).items() if players])
    judge_matches(scenario, people, diaries, rooms, ratings, ended_at)


def judge_matches(
    scenario: Scenario,
    people: list[MadePerson],
    diaries: dict[str, Diary],
    rooms: dict[str, Json],
    ratings: dict[str, Json],
    ended_at: float,
) -> None:
    seated = _seated(diaries)
    _check_untold_matches(seated, diaries, rooms)
    for index, group in enumerate(scenario.groups):
        own = [diaries[person.id] for person in people if person.group == index]
        _check_long_waits(own, group, ended_at - scenario.settle)

    rated = (seated[room] for room, view in rooms.items() if view.get("rating_changes"))
    met = Counter(pair for players in rated for pair in combinations(sorted(players), 2))
    for person in people:
        diary, group = diaries[person.id], scenario.groups[person.group]
        entered = [visit for visit in diary.visits if visit.seat and seated[visit.room]]
        if person.id not in ratings or any(visit.room not in rooms for visit in entered):
            diary.findings.fail("unchecked", 1, "their rating, or the end of one of their matches, could not be read")
            continue
        changes = []
        for visit in (visit for visit in entered if rooms[visit.room].get("ended_by") not in VOID_ENDINGS):
            room, pairs = rooms[visit.room], combinations(sorted(seated[visit.room]), 2)
            if change := (room.get("rating_changes") or {}).get(visit.seat):
                changes.append(change["change"])
                continue
            # The count of meetings is whole only for the run's own people.
            may_be_unrated = group.options or any(met[p] >= RATED_A_DAY or not diaries.keys() >= {*p} for p in pairs)
            if room.get("rated") or not may_be_unrated:
                diary.findings.fail("ratings_wrong", 1, f"the round in {visit.room} did not change their rating")
        _check_rating(diary, changes, ratings[person.id].get(group.game, {"rating": FIRST_RATING, "rounds": 0}))


def _seated(diaries: dict[str, Diary]) -> dict[str, set[str]]:
    """The players of each room, as far as anyone saw them."""
    seated: defaultdict[str, set[str]] = defaultdict(set)
    for visit in (visit for diary in diaries.values() for visit in diary.visits):
        seated[visit.room] |= visit.players
    return seated


def _check_untold_matches(seated: dict[str, set[str]], diaries: dict[str, Diary], rooms: dict[str, Json]) -> None:
    """A second match of a ticket shows as a seat that a rival saw, in a room of which its player was never told."""
    rooms_of: defaultdict[str, set[str]] = defaultdict(set)
    for room, players in seated.items():
        for player in players - _sent_back_to_wait(rooms.get(room, {})):
            rooms_of[player].add(room)
    for player, diary in diaries.items():
        untold = sorted(rooms_of[player] - {visit.room for visit in diary.visits})
        problem = f"they had a seat in {', '.join(untold[:3])}, with no ticket left to explain it"
        diary.findings.fail("tickets_twice", len(untold) - diary.unheard, problem)


def _sent_back_to_wait(room: Json) -> set[str]:
    """A rival can call a match off before these players' polls hear of it. That spends none of their tickets."""
    seats = room["seats"] if room.get("absent") else {}
    return {seat["player"] for seat_id, seat in seats.items() if seat_id not in room["absent"] and "player" in seat}


def _check_long_waits(diaries: list[Diary], group: Group, before: float) -> None:
    stuck = [diary for diary in diaries if diary.waiting_since is not None and diary.waiting_since < before]
    for diary in stuck if len(stuck) >= group.players else ():
        diary.findings.fail("tickets_lost", 1, "a ticket waited for longer than `settle`, beside enough others")


def _check_rating(diary: Diary, changes: list[int], found: Json) -> None:
    diary.findings.counts["ratings_checked"] += len(changes)
    expected = FIRST_RATING + sum(changes)
    if (found["rounds"], found["rating"]) != (len(changes), expected):
        problem = (
            f"{len(changes)} rated rounds should have left {expected}, "
            f"but the server has {found['rounds']} rounds and {found['rating']}"
        )
        diary.findings.fail("ratings_wrong", max(1, abs(found["rounds"] - len(changes))), problem)


async def _read(
    scenario: Scenario, people: list[MadePerson], room_ids: list[str]
) -> tuple[dict[str, Json], dict[str, Json]]:
    """Each finished room, and then each player's ratings. What could not be read is left out."""
    rooms: dict[str, Json] = {}
    ratings: dict[str, Json] = {}
    settled_by = now() + scenario.settle

    async def read_room(room_id: str) -> None:
        with suppress(Refused):
            while True:
                room = (await servers.ask(lambda client: client.view(room_id))).room
                if room["phase"] == "finished":
                    rooms[room_id] = room
                    if not awaits_rating(room):
                        return
                if now() > settled_by:
                    return
                await asyncio.sleep(POLL_S)

    async def read_ratings(person: MadePerson) -> None:
        with suppress(Refused):
            ratings[person.id] = (await ask_once(scenario, "GET", "/api/me", key=person.key))["ratings"]

    with suppress(KibitzError, TimeoutError):
        async with Servers(scenario) as servers, asyncio.timeout(2 * scenario.settle + scenario.duration):
            await each(room_ids, read_room)
            await each(people, read_ratings)
    return rooms, ratings
