"""Reads a file of words for a command."""

import sys
from collections.abc import Callable
from pathlib import Path

from kibitz_cli.errors import CommandError
from kibitz_engines import Refusal
from kibitz_engines.wordle.lists import read_list


def read_words(path: str, parse: Callable[[str], str], *, quiet: bool = False) -> list[str]:
    """The words of a file, or none for no path. What was left out is told on standard error."""
    if not path:
        return []
    try:
        # A byte that is not UTF-8 becomes U+FFFD, so that its line can be named.
        found = read_list(Path(path).expanduser().read_text(encoding="utf-8", errors="replace"), parse)
    except OSError as error:
        raise CommandError(f"cannot read {path}: {error.strerror}") from None
    except Refusal as refusal:
        raise CommandError(f"{path}: {refusal.message}") from None
    if found.notes() and not quiet:
        print(f"Words in {path}: {len(found.words):,}.", *found.notes(), sep="\n  ", file=sys.stderr)
    return found.words
