"""After play: do the clients' boards equal the server's, and does the server have each move once?"""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from kibitz_client.errors import KibitzError, Refused
from kibitz_client.load.audience import Audience, Spectator
from kibitz_client.load.audience_checks import chats_differing, check_spectators
from kibitz_client.load.link import Link, Site
from kibitz_client.load.player import Player
from kibitz_client.load.samples import now
from kibitz_client.load.scenario import Scenario
from kibitz_client.load.servers import Servers, each
from kibitz_protocol import RoomView

POLL_S = 0.1


@dataclass
class Party:
    """One worker's clients in one room."""

    site: Site
    players: list[Player]
    spectators: list[Spectator]
    audience: Audience

    @property
    def links(self) -> list[Link]:
        return [*self.players, *self.spectators]


async def wait_for(condition: Callable[[], bool], seconds: float) -> None:
    give_up = now() + seconds
    while not condition() and now() < give_up:
        await asyncio.sleep(POLL_S)


async def check(parties: list[Party], matches: list[Site], scenario: Scenario) -> None:
    """Writes what it finds into each room's ledger. The order matters, as the second step brings new snapshots."""
    crowds, others = ([party for party in parties if bool(party.site.group.voters) == kind] for kind in (True, False))
    await asyncio.gather(*(_hear_out(party, scenario.settle) for party in crowds))  # Their last poll moves the board.
    async with Servers(scenario) as servers:
        chats = (_hear_out(party, scenario.settle) for party in others)
        await asyncio.gather(_compare_boards(parties, servers, scenario.settle), *chats)
        if not servers.gone:
            await _ask_for_last_moves([player for party in parties for player in party.players], scenario.settle)
        await _read_replays([*parties, *(Party(site, [], [], Audience(0)) for site in matches)], servers, scenario)


async def _hear_out(party: Party, seconds: float) -> None:
    """Waits for the last poll to end, and for the last lines to reach everyone."""
    group, spectators = party.site.group, party.spectators
    await wait_for(
        lambda: all(each.done for each in spectators) and not chats_differing(spectators, party.audience),
        seconds + (group.vote_ms / 1000 if group.voters else 0),
    )
    check_spectators(spectators, party.audience, party.site.ledger.findings)


def _agrees(link: Link, truth: RoomView) -> bool:
    racing = truth.room["mode"] == "race" and truth.room["phase"] != "finished"
    own = link.seat if racing and isinstance(link, Player) else None
    names = (link.view.boards.keys() | truth.boards.keys()) - {own, "private"}
    return link.view.room == truth.room and all(link.view.boards.get(name) == truth.boards.get(name) for name in names)


async def _compare_boards(parties: list[Party], servers: Servers, seconds: float) -> None:
    give_up = now() + seconds
    behind = {party.site.room: party.links for party in parties}
    compared: set[str] = set()

    async def compare(room: str) -> None:
        try:
            truth = await servers.ask(lambda client: client.view(room))
        except KibitzError:
            return
        compared.add(room)
        behind[room] = [link for link in behind[room] if not _agrees(link, truth)]

    while True:
        await each([room for room, links in behind.items() if links], compare)
        if servers.gone or now() > give_up or all(link.stopped for links in behind.values() for link in links):
            break
        await asyncio.sleep(POLL_S)

    for party in parties:
        findings, left = party.site.ledger.findings, behind[party.site.room]
        if party.site.room not in compared:
            findings.fail("unchecked", len(left), f"the server's board could not be read: {servers.gone or 'no room'}")
            continue
        absent = sum(not link.view.room for link in left)
        findings.counts["boards_checked"] += len(party.links) - absent
        findings.fail("unchecked", absent, f"{absent} clients never got in")
        wrong = len(left) - absent
        findings.fail("boards_differing", wrong, f"{wrong} clients ended with a board unlike the server's")


async def _ask_for_last_moves(players: list[Player], seconds: float) -> None:
    """A new connection brings `last_move`, which the player checks. A race must end to have an unmasked replay."""
    waiting = {player for player in players if not player.stopped}

    async def ask(player: Player) -> None:
        player.drop()
        await player.ready()
        room = player.view.room
        if room["mode"] == "race" and player.seat == room["host"]:
            while player.view.room["phase"] == "playing":
                player.send({"kind": "room.end"}, None)
                await player.ready()
        waiting.remove(player)

    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await asyncio.gather(*map(ask, list(waiting)))
    for player in waiting:
        player.site.ledger.findings.fail("unchecked", 1, f"seat {player.seat} could not get back in for `last_move`")


async def _read_replays(parties: list[Party], servers: Servers, scenario: Scenario) -> None:
    archived_by = now() + scenario.settle
    unread: defaultdict[tuple[str, int], list[Party]] = defaultdict(list)  # A match has a party for each seat.
    for party in parties:
        for number in party.site.ledger.rounds:
            unread[party.site.room, number].append(party)
    why: dict[tuple[str, int], KibitzError] = {}

    async def read(key: tuple[str, int]) -> None:
        party = unread[key][0]
        while key in unread:
            try:
                replay = await servers.ask(lambda client: client.replay(*key))
                for reader in unread.pop(key):
                    reader.site.ledger.check_round(key[1], replay)
            except KibitzError as error:
                why[key], code = error, error.code if isinstance(error, Refused) else None
                if code == "unknown_room":
                    acked = {(player.seat, move_id) for player in party.players for move_id in player.acked}
                    party.site.ledger.lose(acked, "the room is gone")
                if code != "unknown_round" or now() > archived_by:
                    return
                await asyncio.sleep(POLL_S)

    with suppress(TimeoutError):
        async with asyncio.timeout(scenario.settle + scenario.duration):
            await each(list(unread), read)
    for key, (party, *_) in unread.items():
        problem = f"the replay of round {key[1]} was not read: {why.get(key, 'time ran out; raise `settle`')}"
        party.site.ledger.findings.fail("unchecked", 1, problem)
