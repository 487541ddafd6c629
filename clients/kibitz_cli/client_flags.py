"""Flags that the commands which talk to a server share."""

import os
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from kibitz_client.address import DEFAULT_URL
from kibitz_client.http import given
from kibitz_protocol.views import Json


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
    parser.add_argument(
        "--mode", type=str.lower, choices=("solo", "coop", "versus", "race", "crowd"), help="of a new room"
    )
    parser.add_argument("--public", action="store_true", help="list a new room in the lobby")
    parser.add_argument("--chat", action="store_true", help="let people talk in a new room")
    parser.add_argument("--analysis", action="store_true", help="let a new room's spectators see analysis")
    parser.add_argument("--delay", type=_milliseconds, metavar="SECONDS", help="keep its spectators this far behind")
    parser.add_argument("--vote-time", type=_milliseconds, metavar="SECONDS", help="a poll's length, with --mode crowd")


def audience_of(arguments: Namespace) -> Json:
    """The fields of a new room that those last four flags ask for."""
    return given(
        chat=arguments.chat or None,
        analysis=arguments.analysis or None,
        delay_ms=arguments.delay,
        vote_ms=arguments.vote_time,
    )


def _milliseconds(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,3}(\.[0-9]+)?", text) or float(text) > 600:
        raise ArgumentTypeError("it must be a number of seconds, up to 600")
    return round(float(text) * 1000)


def _option(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not name.strip():
        raise ArgumentTypeError(f"{text!r} is not NAME=VALUE")
    return name.strip().replace("-", "_"), value.strip() if equals else "true"
