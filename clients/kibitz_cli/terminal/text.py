"""Keeps other people's text from acting on the terminal."""

import re
import sys
from io import TextIOWrapper
from typing import cast

from rich.console import Console
from rich.text import Text

# Control characters, which begin every escape code; line separators; marks that reverse text; lone surrogates.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def harmless(value: object) -> str:
    return _ACTIVE.sub(lambda found: " " if found[0] in "\t\r\n" else "\ufffd", str(value))


def plain(value: object, style: str = "") -> Text:
    """Everything that came from a server goes through this."""
    return Text(harmless(value), style)


def make_console(*, stderr: bool = False) -> Console:
    # A redirected stream may have an encoding without a name's letters, or the board's symbols.
    cast(TextIOWrapper, sys.stdout).reconfigure(errors="replace")
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)
