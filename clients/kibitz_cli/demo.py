"""Keeps one public game of each kind running, so that a newcomer has something to watch, and one to vote in."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from kibitz_cli.autoplay import play_round
from kibitz_client import Client, KibitzError, Seat
from kibitz_client.bots import STRATEGIES

NAMES = {"minesweeper": "Sweeper Bot", "wordle": "Word Bot", "roguelike": "Homework Bot"}
OPTIONS = {"minesweeper": {"difficulty": "intermediate"}}
CROWD_GAME, CROWD_HOST = "minesweeper", "Everyone"
CROWD_VOTE_MS = 3_000
"""Short, because a newcomer is often the whole crowd."""
BETWEEN_ROUNDS_S = 5
RETRY_S = 1
GOODBYE_S = 1

logger = logging.getLogger("kibitz.demo")


async def run_demo(url: str, *, speed: float = 1) -> None:
    """Runs until it is cancelled, and then deletes its rooms if the server still answers."""
    async with Client(url) as client:
        games = None
        while games is None:
            try:
                has_chat = (await client.server())["chat"]
                games = [game["name"] for game in await client.games() if game["name"] in STRATEGIES]
            except KibitzError:
                await asyncio.sleep(RETRY_S / 10)
        # A server that forbids chat refuses a room that asks for it.
        create = partial(client.create, public=True, chat=has_chat)
        async with asyncio.TaskGroup() as tasks:
            for game in games:
                for_bot = partial(create, game, OPTIONS.get(game), name=NAMES.get(game, "Bot"), bot=True, analysis=True)
                tasks.create_task(_keep_room(client, game, for_bot, partial(_play_for_ever, speed=speed)))
            if CROWD_GAME in games:
                for_crowd = partial(create, CROWD_GAME, name=CROWD_HOST, mode="crowd", vote_ms=CROWD_VOTE_MS)
                tasks.create_task(_keep_room(client, "crowd", for_crowd, _stay_for_ever))


async def _keep_room(
    client: Client, title: str, create: Callable[[], Awaitable[Seat]], use: Callable[[Client, Seat], Awaitable[None]]
) -> None:
    while True:
        seat = None
        try:
            seat = await create()
            await use(client, seat)
        except KibitzError as error:
            logger.warning("The %s demo starts again: %s", title, error)
        finally:
            if seat:
                with suppress(KibitzError, TimeoutError):
                    await asyncio.wait_for(client.delete(seat), GOODBYE_S)
        await asyncio.sleep(RETRY_S)


async def _play_for_ever(client: Client, seat: Seat, speed: float) -> None:
    async with client.play(seat) as room:
        while True:
            await play_round(room, speed)
            await asyncio.sleep(BETWEEN_ROUNDS_S / speed)
            await room.restart()


async def _stay_for_ever(client: Client, seat: Seat) -> None:
    """The home page lists a room while its host is there. The server plays the votes and begins each round."""
    async with client.play(seat) as room:
        await room.until(lambda: False)
