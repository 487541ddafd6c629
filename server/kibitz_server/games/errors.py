"""How a game fails the server."""

from kibitz_server.stores.errors import StoreError


class GameError(Exception):
    """A game cannot be served. The text says which, and why."""


class Halted(StoreError):
    """A game's code ran out of time, now or lately. What it was working on must be thrown away.

    Another process might have had time enough, so this is never the outcome of a move.
    """

    def __init__(self) -> None:
        super().__init__("This game is paused, as its rules took too long (max_game_seconds). Nothing is lost.")
