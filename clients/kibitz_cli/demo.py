"""Keeps one public game of each kind running, so that a newcomer has something to watch."""

import asyncio
import logging
from contextlib import suppress

from kibitz_cli.autoplay import play_round
from kibitz_client import Client, KibitzError, Seat
from kibitz_client.bots import STRATEGIES

NAMES = {"minesweeper": "Sweeper Bot", "wordle": "Word Bot", "roguelike": "Homework Bot"}
OPTIONS = {"minesweeper": {"difficulty": "intermediate"}}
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
                games = [game["name"] for game in await client.games() if game["name"] in STRATEGIES]
            except KibitzError:
                await asyncio.sleep(RETRY_S / 10)
        async with asyncio.TaskGroup() as tasks:
            for game in games:
                tasks.create_task(_keep_playing(client, game, speed))


async def _keep_playing(client: Client, game: str, speed: float) -> None:
    while True:
        seat = None
        try:
            seat = await client.create(game, OPTIONS.get(game), name=NAMES.get(game, "Bot"), public=True, bot=True)
            await _play_for_ever(client, seat, speed)
        except KibitzError as error:
            logger.warning("The %s demo starts again: %s", game, error)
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
