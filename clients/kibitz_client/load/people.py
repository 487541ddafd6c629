"""Makes the players of the people who play matches, vote or talk, and deletes them afterwards."""

import asyncio
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field

from kibitz_client.errors import KibitzError, Refused
from kibitz_client.load.caller import Caller
from kibitz_client.load.errors import LoadError
from kibitz_client.load.scenario import Scenario
from kibitz_client.load.servers import each
from kibitz_protocol.views import Json


@dataclass
class MadePerson:
    group: int
    number: int
    """Among the group's people, or its spectators."""
    id: str
    key: str = field(repr=False)


async def ask_once(scenario: Scenario, method: str, path: str, body: Json | None = None, key: str = "") -> Json:
    with Caller(scenario.url, scenario.headers, scenario.timeout, key) as caller:
        return await caller.insist(scenario.settle, method, path, body)


async def make_people(scenario: Scenario, made: list[MadePerson]) -> None:
    """Adds to `made` as it goes, so that a failure leaves the caller what there is to delete."""

    idle: list[Caller] = []

    async def make(place: tuple[int, int]) -> None:
        group = scenario.groups[place[0]]
        key = "`matches`" if group.matches else "`voters`" if group.voters else "`talkers`"
        if not idle:
            idle.append(callers.enter_context(Caller(scenario.url, scenario.headers, scenario.timeout)))
            idle[0].move_on(place[1])
        caller = idle.pop()
        try:
            answer = await caller.insist(scenario.settle, "POST", "/api/players", {"name": f"Load {place[1] + 1}"})
        except Refused as refusal:
            hint = " Start the server with --no-rate-limits." if refusal.code == "rate_limited" else ""
            raise LoadError(f"{key}: no player could be made after {len(made)}: {refusal}{hint}") from None
        if not answer.get("key"):
            raise LoadError(f"{key} needs a player for each person, and this server has its site's logins instead")
        made.append(MadePerson(*place, answer["player"], answer["key"]))
        idle.append(caller)

    counts = (group.clients if group.matches else group.rooms * group.speakers for group in scenario.groups)
    with ExitStack() as callers:
        await each(((index, n) for index, count in enumerate(counts) for n in range(count)), make)


async def delete_people(scenario: Scenario, made: list[MadePerson]) -> int:
    """Returns how many are left."""
    left = {person.id for person in made}

    async def delete(person: MadePerson) -> None:
        try:
            await ask_once(scenario, "DELETE", "/api/me", key=person.key)
        except Refused as refusal:
            if refusal.code != "unknown_player":
                return
        left.remove(person.id)

    with suppress(KibitzError, TimeoutError):
        async with asyncio.timeout(scenario.settle + len(made) / 10):
            await each(made, delete)
    return len(left)
