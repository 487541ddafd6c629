import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace

from kibitz_cli.client_flags import add_seat_flags
from kibitz_cli.terminal.finding import links_to, locate, take_seat
from kibitz_cli.terminal.running import run_client
from kibitz_cli.terminal.showing import show
from kibitz_cli.terminal.text import harmless
from kibitz_client import Client, Closed
from kibitz_client.address import page_link
from kibitz_protocol import Close


def configure(parser: ArgumentParser) -> None:
    add_seat_flags(parser)
    parser.add_argument("--daily", action="store_true", help="play today's puzzle")


def run(arguments: Namespace) -> None:
    run_client(_play(arguments))


async def _play(arguments: Namespace) -> None:
    link = locate(arguments.target, arguments.url)
    async with Client(link.url) as client:
        seat = await take_seat(client, link, arguments, bot=False, daily=arguments.daily)
        async with client.play(seat) as room:
            you = (await anext(room.updates()))["you"]
            seat, seat_remains = replace(seat, seat=you["seat"], code=you.get("code")), True
            try:
                await show(client, room, await links_to(client, seat, room.view.room["mode"]))
            except Closed as closed:
                seat_remains = closed.code == Close.SEAT_TAKEN
                raise
            finally:
                if seat_remains and not (room.board.finished and room.view.room["mode"] == "solo"):
                    back = page_link(client.url, seat.room, seat=seat.seat, token=seat.token)
                    print(f'To take your seat again: kibitz play "{harmless(back)}"', file=sys.stderr)
