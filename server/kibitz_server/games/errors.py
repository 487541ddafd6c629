"""How a game fails the server."""

from kibitz_server.stores.errors import NewerData, StoreError


class GameError(Exception):
    """A game cannot be served. The text says which, and why."""


class UnreadableState(NewerData):
    """Today's code cannot load a round's state. Ending the round would lose it, although the old code may come back."""

    def __init__(self, game: str) -> None:
        super().__init__(f"{game} cannot read this room. Serve the old class too, and raise its `version` in the new.")


class Halted(StoreError):
    """A game's code ran out of time, now or lately. What it was working on must be thrown away.

    Another process might have had time enough, so this is never the outcome of a move.
    """

    def __init__(self) -> None:
        super().__init__("This game is paused, as its rules took too long (max_game_seconds). No move is lost.")
