"""Makes the names of a new game's folder, package and class from the one that a person typed."""

import keyword
import re
import sys
import unicodedata
from importlib.metadata import entry_points
from importlib.util import find_spec
from typing import NamedTuple

from kibitz_cli.errors import CommandError
from kibitz_server.games.catalogue import GROUP

LONGEST = 40
"""The server's limit on a game's `name`."""
RESERVED_MODULES = {"conftest", "kibitz", "pytest", "test"}
"""A package with one of these names would break its own tests or its install, even if none is installed today."""
NAMES_IN_TEMPLATE = {"Action", "Annotated", "Board", "Game", "IllegalMove", "Meta", "Options", "Pile", "Self", "Take"}
NAMES_IN_TEMPLATE |= {"Turn", "View"}
_BEFORE_A_CAPITAL = re.compile(r"(?<=[a-z0-9])(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


class Names(NamedTuple):
    folder: str
    package: str
    """Also the game's `name`."""
    game_class: str
    title: str


def names_from(typed: str) -> Names:
    typed = " ".join(typed.split())
    words = _words_of(typed)
    if words[0][0].isdigit():  # Python's names cannot begin so.
        words.insert(0, "game")
    package = "_".join(words)
    if len(package) > LONGEST:
        raise CommandError(f"{package} is too long. A game's name has at most {LONGEST} characters.")
    game_class = "".join(word.capitalize() for word in words)
    # pytest would take a class named Test… for a test.
    if keyword.iskeyword(game_class) or game_class in NAMES_IN_TEMPLATE or game_class.startswith("Test"):
        game_class = f"My{game_class}"
    return Names("-".join(words), package, game_class, _title_of(typed))


def check_is_free(package: str) -> None:
    if keyword.iskeyword(package):
        owner = "a keyword of Python"
    elif package in {point.name.replace("-", "_") for point in entry_points(group=GROUP)}:
        owner = "a game that Kibitz already has"
    elif package in sys.stdlib_module_names or package in RESERVED_MODULES or _is_installed(package):
        owner = "a Python module, which the game would hide"
    else:
        return
    raise CommandError(f"{package} is {owner}. Pick another name, such as my-{package.replace('_', '-')}.")


def _is_installed(module: str) -> bool:
    # Any plain folder on the path is found too, and has no origin.
    return (spec := find_spec(module)) is not None and spec.origin is not None


def _words_of(typed: str) -> list[str]:
    if "/" in typed or "\\" in typed:
        raise CommandError(f"Give a name, not a path such as {typed!r}. The game's folder is made in this one.")
    letters = unicodedata.normalize("NFKD", typed.replace("ß", "ss"))
    plain = "".join(each for each in letters if not unicodedata.combining(each) and each not in "'’")
    words = re.findall(r"[a-z0-9]+", _BEFORE_A_CAPITAL.sub(" ", plain).lower())
    if not words or not typed.isprintable() or any(each.isalnum() and not each.isascii() for each in plain):
        raise CommandError(f"Cannot name a package after {typed!r}. Use a to z, and change the title later.")
    return words


def _title_of(typed: str) -> str:
    if " " not in typed:
        typed = re.sub(r"[-_]+", " ", typed) if typed.islower() else _BEFORE_A_CAPITAL.sub(" ", typed)
    title = " ".join(typed.replace("_", " ").split())
    return title[0].upper() + title[1:]
