"""What each mode of a room means. Other code asks these questions, and never compares a mode's name."""

from dataclasses import dataclass
from typing import Literal

from kibitz_engines import Mode

Phase = Literal["waiting", "countdown", "playing", "finished"]
RoomMode = Literal[Mode, "crowd"]


@dataclass(frozen=True, slots=True, kw_only=True)
class ModeRules:
    name: RoomMode
    takes_guests: bool = True
    """Others can take a seat, so the room has a join code."""
    ranked: bool = False
    """Its wins go on the leaderboards."""
    waits_for_start: bool = False
    """A round is dealt when the host starts it, and the host may sit it out."""
    countdown_ms: int = 0
    """Unless the host names another."""
    admits_during: tuple[Phase, ...] = ()
    """The phases in which a new seat enters the round. At other times it waits for the next."""
    board_each: bool = False
    """Each seat has a board, masked for others until the round ends. All share one clock, and places earn points."""
    needs_seats: bool = False
    """The game cannot be dealt before its seats are known."""
    follows_seats: bool = False
    """The game is told at each move who plays now."""
    shares_board: bool = False
    """Several seats move on one board, so one's move can overtake another's."""
    credits_moves: bool = False
    """Viewers are told which seat made each move."""
    takes_votes: bool = False
    """Everyone with a player votes on the moves of its one seat, and each round begins by itself."""

    @property
    def game_mode(self) -> Mode:
        """What its game is told."""
        return "solo" if self.name == "crowd" else self.name


MODES: dict[RoomMode, ModeRules] = {
    "solo": ModeRules(name="solo", takes_guests=False, ranked=True),
    "coop": ModeRules(
        name="coop",
        admits_during=("waiting", "countdown", "playing", "finished"),
        follows_seats=True,
        shares_board=True,
        credits_moves=True,
    ),
    "versus": ModeRules(
        name="versus", waits_for_start=True, admits_during=("waiting",), needs_seats=True, shares_board=True
    ),
    "race": ModeRules(
        name="race",
        waits_for_start=True,
        countdown_ms=3_000,
        admits_during=("waiting", "countdown", "playing"),
        board_each=True,
    ),
    "crowd": ModeRules(name="crowd", takes_guests=False, takes_votes=True),
}
