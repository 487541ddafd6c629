from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import suppress

from rich.console import Console

from kibitz_cli.autoplay import play_round
from kibitz_cli.between_rounds import until_next_round, until_started
from kibitz_cli.client_flags import add_seat_flags
from kibitz_cli.errors import CommandError
from kibitz_cli.readiness import has_menu
from kibitz_cli.terminal.finding import locate, take_seat
from kibitz_cli.terminal.links import links_to, public_url
from kibitz_cli.terminal.parts import clock
from kibitz_cli.terminal.running import run_client
from kibitz_cli.terminal.text import harmless, make_console, plain
from kibitz_cli.word_files import read_words
from kibitz_client import Client, Refused, Room
from kibitz_client.bots import STRATEGIES
from kibitz_client.turns import can_move
from kibitz_engines.wordle.letters import NO_LANGUAGE
from kibitz_protocol.views import Json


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
            game = next(game for game in await client.games() if game["name"] == room.view.room["game"])
            await _check_playable(room)
            for label, url in links_to(room, await public_url(client)).items():
                console.print(plain(f"{label} {url}"), soft_wrap=True)
            rounds = 0
            while True:
                await until_started(room, game, arguments.speed)
                number = room.view.room["round"]
                if await _gets_to_take_part(room, number, console):
                    await play_round(room, arguments.speed, words)
                    console.print(plain(_result(room, number)))
                    if (rounds := rounds + 1) == arguments.rounds:
                        return
                await until_next_round(room, number, arguments.speed)


def _own_words(path: str) -> tuple[str, ...]:
    def as_written(text: str) -> str:
        NO_LANGUAGE.written(text)  # Only a round's language can put a word in lower case.
        return text

    return tuple(read_words(path, as_written))


async def _check_playable(room: Room) -> None:
    """A seat that is waiting has no private view yet, and the host's has no player's menu, so they cannot tell."""
    view, own = room.view, _own_seat(room)
    is_player = can_move(view, room.seat or "") and own.get("plays", True)
    if is_player and view.room["game"] not in STRATEGIES and not has_menu(view):
        if own.get("bot"):
            with suppress(Refused):  # The others would wait for its moves.
                await room.leave()
        raise CommandError(harmless(f"There is no bot for {view.room['game']}, and it has no menu to pick from."))


def _own_seat(room: Room) -> Json:
    return dict(room.view.room["seats"].get(room.seat, {}))


async def _gets_to_take_part(room: Room, number: int, console: Console) -> bool:
    """In this round, as a player or as its host. A seat that must wait may still be made the host."""
    view = room.view

    def is_over() -> bool:
        return bool(view.room["round"] != number or view.room["phase"] == "finished")

    def takes_part() -> bool:
        own = _own_seat(room)
        return bool(room.seat == view.room["host"] or (own.get("plays", True) and not own.get("waiting")))

    if is_over() or not takes_part():
        console.print("Waiting for the next round.")
        await room.until(lambda: is_over() or takes_part())
    return not is_over()


def _result(room: Room, number: int) -> str:
    if room.view.room["round"] != number:
        return "The host began another round."
    winners = room.board.fields.get("winners")
    status = room.board.status if winners is None else "won" if room.seat in winners else "lost" if winners else "drew"
    if not _own_seat(room).get("plays", True):
        status = "hosted" if room.seat == room.view.room["host"] else "sat out"
    return f"Round {number}: {status or 'sat out'} in {clock(room.elapsed_ms)}"


def _speed(text: str) -> float:
    if not (text.replace(".", "", 1).isdecimal() and float(text) > 0):
        raise ArgumentTypeError("it must be a number above 0")
    return float(text)


def _rounds(text: str) -> int:
    if not (text.isdecimal() and int(text) > 0):
        raise ArgumentTypeError("it must be a whole number above 0")
    return int(text)
