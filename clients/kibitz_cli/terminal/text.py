"""Keeps other people's text from acting on the terminal."""

import re
from typing import IO

from rich.console import Console
from rich.text import Text

# Control characters, which begin every escape code; line separators; marks that reverse text; lone surrogates.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def harmless(value: object) -> str:
    return _ACTIVE.sub(lambda found: " " if found[0] in "\t\r\n" else "\ufffd", str(value))


def plain(value: object, style: str = "") -> Text:
    """Everything that came from a server goes through this."""
    return Text(harmless(value), style)


def make_console(file: IO[str] | None = None) -> Console:
    return Console(file=file, markup=False, emoji=False, highlight=False)
