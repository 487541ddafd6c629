"""`kibitz versions`: which versions of which games a store still needs. Servers may be running."""

import argparse
import asyncio
from datetime import UTC, datetime

from kibitz_cli.errors import CommandError
from kibitz_cli.settings_flags import add_store_flag
from kibitz_server import Settings
from kibitz_server.context import Context
from kibitz_server.games.catalogue import Catalogue
from kibitz_server.runtime.clock import Clock
from kibitz_server.runtime.ids import Ids
from kibitz_server.services.census import Needs, census
from kibitz_server.stores.errors import StoreError
from kibitz_server.stores.opening import existing_store_at

HEADINGS = ("Game", "Version", "Unfinished rounds", "Their last move (UTC)", "Challenges", "Processes")


def configure(parser: argparse.ArgumentParser) -> None:
    add_store_flag(parser)


def run(arguments: argparse.Namespace) -> None:
    try:
        found = asyncio.run(_count(arguments.store))
    except StoreError as error:
        raise CommandError(str(error)) from None
    rows = [HEADINGS, *(_row(*key, found[key]) for key in sorted(found))]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


async def _count(address: str) -> dict[tuple[str, int], Needs]:
    async with existing_store_at(address) as store:
        await store.check()
        return await census(Context(Settings(), Catalogue([]), store, Clock(), Ids()))


def _row(game: str, version: int, needs: Needs) -> tuple[str, ...]:
    moved = needs.last_move_at and f"{datetime.fromtimestamp(needs.last_move_at / 1000, UTC):%Y-%m-%d %H:%M}"
    return tuple(map(str, (game, version, needs.unfinished_rounds, moved or "-", needs.challenges, needs.processes)))
