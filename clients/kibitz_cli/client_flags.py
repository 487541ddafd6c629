"""Flags that the commands which talk to a server share."""

import os
from argparse import ArgumentParser, ArgumentTypeError

from kibitz_client.address import DEFAULT_URL


def default_url() -> str:
    return os.environ.get("KIBITZ_URL") or DEFAULT_URL


def add_url_flag(parser: ArgumentParser) -> None:
    parser.add_argument("--url", default=default_url(), help=f"the server (default: $KIBITZ_URL, or {DEFAULT_URL})")


def add_option_flag(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--option",
        action="append",
        default=[],
        type=_option,
        metavar="NAME=VALUE",
        help="an option of the game, such as difficulty=expert (repeatable)",
    )


def add_seat_flags(parser: ArgumentParser) -> None:
    parser.add_argument(
        "target", metavar="GAME", help="a game's name for a new room; or a link, a join code or a room's id"
    )
    add_url_flag(parser)
    add_option_flag(parser)
    parser.add_argument("--name", help="the name that others see")
    parser.add_argument("--mode", type=str.lower, choices=("solo", "coop", "versus", "race"), help="of a new room")
    parser.add_argument("--public", action="store_true", help="list a new room in the lobby")


def _option(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not name.strip():
        raise ArgumentTypeError(f"{text!r} is not NAME=VALUE")
    return name.strip().replace("-", "_"), value.strip() if equals else "true"
