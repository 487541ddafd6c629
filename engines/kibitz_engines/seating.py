"""How a game asks to know of the people at it, and the rules of seats and roles that follow."""

from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec import Struct

LONGEST_AWAY_SECONDS = 3_600
"""A process keeps a room in memory while it counts."""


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

    def role(self, name: str | None) -> Role | None:
        return next((role for role in self.roles if role.name == name), None)

    def team_of(self, name: str | None) -> str | None:
        return None if (role := self.role(name)) is None else role.team

    def limits(self, fewest: int, most: int | None) -> tuple[int, int | None]:
        """Narrows a game's seat limits to what its roles need and hold."""
        sizes = [role.most for role in self.roles]
        if sizes and None not in sizes:
            places = sum(filter(None, sizes))
            most = min(places, most or places)
        return max(fewest, sum(role.fewest for role in self.roles)), most

    def unfilled(self, roles: Mapping[str, str]) -> list[str]:
        """A role's name for each seat that it still needs. `roles` is by seat."""
        taken = Counter(roles.values())
        return [role.name for role in self.roles for _ in range(role.fewest - taken[role.name])]

    def has_space(self, role: Role, roles: Mapping[str, str]) -> bool:
        return role.most is None or sum(name == role.name for name in roles.values()) < role.most

    def vacancy(self, roles: Mapping[str, str]) -> str | None:
        """The role for one more seat: one that is needed, or else a free one of the smallest team."""
        teams, taken = Counter(map(self.team_of, roles.values())), Counter(roles.values())
        free = [role for role in self.roles if self.has_space(role, roles)]
        free.sort(key=lambda role: (taken[role.name] >= role.fewest, teams[role.team], taken[role.name]))
        return free[0].name if free else None

    def deal(self, seats: Sequence[str], picks: Mapping[str, str]) -> dict[str, str]:
        """Gives each seat a role. A pick is kept unless a needed role would then stay empty."""
        roles: dict[str, str] = {}
        for seat in seats:
            if (role := self.role(picks.get(seat))) and self.has_space(role, roles):
                with_pick = {**roles, seat: role.name}
                if len(self.unfilled(with_pick)) <= len(seats) - len(with_pick):
                    roles = with_pick
        for seat in seats:
            if seat not in roles and (name := self.vacancy(roles)):
                roles[seat] = name
        return roles

    def can_go_on(self, fewest: int, seats: int, roles: Mapping[str, str]) -> bool:
        """After a seat has left a versus round whose game has no `on_leave`."""
        return seats >= fewest and (self.late_join or not self.unfilled(roles))


class Company(Struct, frozen=True, omit_defaults=True):
    """What a board knows of its room, besides who plays."""

    round: int = 1
    roles: dict[str, str] = {}
    host: str = ""
