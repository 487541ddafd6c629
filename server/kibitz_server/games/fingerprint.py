"""Tells whether two processes run the same code for a game."""

import sys
from hashlib import blake2b
from pathlib import Path

from kibitz_engines.game import AnyGame, Game, declared_types

SHIPPED = ""
"""The fingerprint of a game that comes with Kibitz. Its rules never change, and its work has limits of its own."""


def fingerprint(game: type[AnyGame]) -> str:
    """A hash of the Python files in the folders of the game's classes. That takes in most of what they import.

    The classes' names count too, as one file can hold two sets of rules.
    """
    classes = game.__mro__[: game.__mro__.index(Game)]
    modules = {each.__module__ for each in (*classes, declared_types(game)[0])}
    if not (own := [name for name in modules if name.partition(".")[0] != "kibitz_engines"]):
        return SHIPPED
    files = [getattr(sys.modules.get(name), "__file__", None) for name in own]
    paths = {path for file in files if file for path in Path(file).parent.glob("*.py") if path.is_file()}
    sources = sorted(path.read_bytes().replace(b"\r\n", b"\n") for path in paths)
    names = [each.__qualname__.encode() for each in classes]
    return blake2b(b"\0".join(names + sources), digest_size=6).hexdigest()
