import asyncio
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from itertools import count

from kibitz_cli.autoplay import play_round
from kibitz_cli.client_flags import add_seat_flags
from kibitz_cli.errors import CommandError
from kibitz_cli.terminal.finding import links_to, locate, take_seat
from kibitz_cli.terminal.parts import clock
from kibitz_cli.terminal.running import run_client
from kibitz_cli.terminal.text import harmless, make_console, plain
from kibitz_cli.word_files import read_words
from kibitz_client import Client, Room
from kibitz_client.bots import STRATEGIES
from kibitz_engines.wordle.letters import NO_LANGUAGE

BETWEEN_ROUNDS_S = 5
TIME_TO_JOIN_S = 10


def configure(parser: ArgumentParser) -> None:
    add_seat_flags(parser)
    parser.set_defaults(name="Bot")
    parser.add_argument("--speed", type=_speed, default=1, help="times a human pace (default: 1)")
    parser.add_argument("--rounds", type=_rounds, default=0, help="stop after this many (default: at Ctrl-C)")
    parser.add_argument("--words", metavar="FILE", help="Wordle's words to guess from (default: the bundled English)")


def run(arguments: Namespace) -> None:
    run_client(_play(arguments))


async def _play(arguments: Namespace) -> None:
    console, link = make_console(), locate(arguments.target, arguments.url)
    words = _own_words(arguments.words) if arguments.words else ()
    async with Client(link.url) as client:
        seat = await take_seat(client, link, arguments, bot=True)
        async with client.play(seat) as room:
            shown = room.view.room
            game = next(game for game in await client.games() if game["name"] == shown["game"])
            _check_playable(room)
            for label, url in (await links_to(client, seat, shown["mode"])).items():
                console.print(plain(f"{label} {url}"), soft_wrap=True)
            for played in count(1):
                await _begin(room, max(2, game["min_seats"]), arguments.speed)
                await play_round(room, arguments.speed, words)
                console.print(plain(_result(room)))
                if played == arguments.rounds:
                    return
                await _next_round(room, arguments.speed)


def _own_words(path: str) -> tuple[str, ...]:
    def as_written(text: str) -> str:
        NO_LANGUAGE.written(text)  # Only a round's language can put a word in lower case.
        return text

    return tuple(read_words(path, as_written))


def _check_playable(room: Room) -> None:
    shown = room.view.room
    has_menu = any("actions" in board.fields for board in room.view.boards.values())
    if shown["phase"] == "playing" and shown["game"] not in STRATEGIES and not has_menu:
        raise CommandError(harmless(f"There is no bot for {shown['game']}, and it has no menu to pick from."))


async def _begin(room: Room, fewest: int, speed: float) -> None:
    """A bot that hosts starts the round a little after it has company."""
    view = room.view
    if view.room["phase"] == "waiting" and room.seat == view.room["host"]:
        await room.until(lambda: len(view.room["seats"]) >= fewest)
        if view.room["mode"] == "race":
            await asyncio.sleep(TIME_TO_JOIN_S / speed)
        await room.start()


async def _next_round(room: Room, speed: float) -> None:
    if room.seat == room.view.room["host"]:
        await asyncio.sleep(BETWEEN_ROUNDS_S / speed)
        await room.restart()
    await room.until(lambda: room.view.room["phase"] != "finished")


def _result(room: Room) -> str:
    if room.view.room["phase"] != "finished":
        return "The host began another round."
    winners = room.board.fields.get("winners")
    status = room.board.status if winners is None else "won" if room.seat in winners else "lost" if winners else "drew"
    return f"Round {room.view.room['round']}: {status or 'sat out'} in {clock(room.elapsed_ms)}"


def _speed(text: str) -> float:
    if not (text.replace(".", "", 1).isdecimal() and float(text) > 0):
        raise ArgumentTypeError("it must be a number above 0")
    return float(text)


def _rounds(text: str) -> int:
    if not (text.isdecimal() and int(text) > 0):
        raise ArgumentTypeError("it must be a whole number above 0")
    return int(text)
