"""How a game asks to know of the people at it. The rules that follow from it are in `roles.py`."""

from msgspec import Struct

LONGEST_AWAY_SECONDS = 3_600
"""Bounded, because a process keeps a room in memory for as long as it is timing a seat's absence."""


class Role(Struct, frozen=True, omit_defaults=True):
    name: str
    team: str | None = None
    fewest: int = 1
    most: int | None = 1
    """None for no limit."""


class Seating(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A game opts in with the setting `seating = Seating(…)`. Each round stores the one that it began with."""

    late_join: bool = False
    """A new seat enters a versus round in play."""
    away_seconds: float | None = None
    """`on_away` runs for a seat that has had no connection for this long."""
    roles: tuple[Role, ...] = ()
    hosted: bool = False
    """The host does not play, but can send the game's actions and has a private view."""
    bot_seconds: float = 1.0
    """About how long a bot takes over each move."""

    def __post_init__(self) -> None:
        if self.away_seconds is not None and not 0 < self.away_seconds <= LONGEST_AWAY_SECONDS:
            raise ValueError(f"`away_seconds` must be above 0 and at most {LONGEST_AWAY_SECONDS}")
        if not self.bot_seconds > 0:
            raise ValueError("`bot_seconds` must be above 0")
        if not all(isinstance(role, Role) for role in self.roles):
            raise TypeError("`roles` must be a tuple of Role")
        if len({role.name for role in self.roles}) < len(self.roles):
            raise ValueError("two roles have one name")
        for role in self.roles:
            if not role.name or role.fewest < 0 or (role.most is not None and role.most < max(role.fewest, 1)):
                raise ValueError(f"the role {role.name!r} needs a name, and a `most` of at least 1 and its `fewest`")

    def team_of(self, name: str | None) -> str | None:
        """The team of the role with this name."""
        return next((role.team for role in self.roles if role.name == name), None)


class Company(Struct, frozen=True, omit_defaults=True):
    """What a board knows of its room, besides who plays."""

    round: int = 1
    roles: dict[str, str] = {}
    host: str = ""
