"""`kibitz remove`: an operator's way to take something down. Servers may be running."""

import argparse
import asyncio

from kibitz_cli.errors import CommandError
from kibitz_cli.settings_flags import add_store_flag
from kibitz_server import Settings
from kibitz_server.context import Context
from kibitz_server.games.catalogue import Catalogue
from kibitz_server.players import accounts
from kibitz_server.runtime.clock import Clock
from kibitz_server.runtime.ids import Ids, is_id
from kibitz_server.services.assembly import Services, open_services
from kibitz_server.stores.errors import StoreError
from kibitz_server.stores.opening import existing_store_at
from kibitz_server.stores.store import Store


def configure(parser: argparse.ArgumentParser) -> None:
    kinds = parser.add_subparsers(metavar="WHAT", required=True)
    room = kinds.add_parser("room", help="a room, with its replays, results and leaderboard rows")
    row = kinds.add_parser("row", help="one round's rows on the leaderboards")
    for kind in (room, row):
        kind.add_argument("room", metavar="ROOM", help="the room's id, as in its link")
        add_store_flag(kind)
    player = kinds.add_parser("player", help="a player, with their ratings, and their name in rooms")
    player.add_argument("player", metavar="PLAYER", help="the player's id, as in the link to their page")
    add_store_flag(player)
    parser.set_defaults(player=None, round=None)
    row.add_argument("round", metavar="ROUND", type=int)


def run(arguments: argparse.Namespace) -> None:
    try:
        print(asyncio.run(_remove(arguments)))
    except StoreError as error:
        raise CommandError(str(error)) from None


async def _remove(arguments: argparse.Namespace) -> str:
    kind = "room" if arguments.player is None else "player"
    if not is_id(target := getattr(arguments, kind).strip().lower()):
        # What is given for a player may be their key.
        quoted = f", not {target!r}" if kind == "room" else ""
        raise CommandError(f"A {kind}'s id is 24 digits and letters, as in its link{quoted}.")
    async with existing_store_at(arguments.store) as store:
        await store.check()
        # With no game, a room is deleted without being played.
        async with open_services(Context(Settings(), Catalogue([]), store, Clock(), Ids())) as services:
            if kind == "player":
                return await _remove_player(store, services, target)
            if (number := arguments.round) is None:
                await services.removal.remove(target)
                return f"Removed room {target}."
            if not await services.removal.unrank(target, number):
                raise CommandError(f"Round {number} of that room is on no leaderboard.")
            return f"Removed round {number} of room {target} from the leaderboards."


async def _remove_player(store: Store, services: Services, player: str) -> str:
    if (account := await accounts.find(store, player)) is None:
        raise CommandError("There is no such player.")
    await services.forgetting.forget(accounts.Identity(player, account))
    return f"Removed player {player}. A running server takes their name out of their rooms."
