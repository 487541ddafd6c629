"""Runs a command that talks to a server, and turns the client's errors into one line."""

import asyncio
from collections.abc import Coroutine
from typing import Any

from kibitz_cli.errors import CommandError
from kibitz_cli.terminal.refusals import PAUSED, in_plain_words
from kibitz_cli.terminal.text import harmless
from kibitz_client import KibitzError, Refused, Unreachable


def run_client(work: Coroutine[Any, Any, None]) -> None:
    try:
        asyncio.run(work)
    except Unreachable as error:
        raise CommandError(f"{harmless(error)}. Start a server with `kibitz serve`, or name one with --url.") from None
    except KibitzError as error:
        if isinstance(error, Refused) and "`name`" in error.message:
            raise CommandError(harmless(in_plain_words(error))) from None
        paused = isinstance(error, Refused) and in_plain_words(error) == PAUSED
        raise CommandError(f"{PAUSED} Try again later." if paused else harmless(error)) from None
