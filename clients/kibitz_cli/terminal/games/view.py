from typing import NamedTuple

from rich.console import RenderableType
from rich.text import Text

from kibitz_protocol import BoardView, RoomView
from kibitz_protocol.views import Json


class Mistake(Exception):
    """What was typed is no move. The text says what to type."""


class Scene(NamedTuple):
    """A board, who is looking at it, and the space for it."""

    view: RoomView
    board: BoardView
    seat: str | None
    """None unless this terminal can move on the board now."""
    width: int = 80
    height: int = 1_000
    colour: bool = False
    keyboard: bool = False
    analysis: BoardView | None = None


class GameView:
    """Draws one game, and reads its moves."""

    has_draft = False
    """The line being typed is part of the board: it is sent as it changes, and a refusal keeps it."""

    spends_turns = True
    """Whether a move uses up a turn that the seats of a co-op game share."""

    def __init__(self, game: Json) -> None:
        self.game = game

    def draw(self, scene: Scene) -> RenderableType:
        raise NotImplementedError

    def progress(self, scene: Scene) -> Text:
        """A racer's board, which may be masked, in a few characters."""
        return Text()

    def how_to_play(self, scene: Scene) -> str:
        """The game's own words, if it has any."""
        return ""

    def ask(self, scene: Scene) -> RenderableType:
        """What the player can do now."""
        raise NotImplementedError

    def parse(self, line: str, scene: Scene) -> Json | None:
        """The move for a line, or None if there is more to ask. Raises `Mistake`."""
        raise NotImplementedError

    def press(self, key: str, scene: Scene) -> Json | bool:
        """For a key on an empty line: a move, or whether the key was used."""
        return False

    def fits_draft(self, line: str, scene: Scene) -> bool:
        """A key that would make the line unfit is ignored."""
        raise NotImplementedError

    def draft(self, line: str) -> Json:
        raise NotImplementedError

    def follow(self, diff: Json) -> None:
        """Hears of each change to the board, when this terminal only watches."""
