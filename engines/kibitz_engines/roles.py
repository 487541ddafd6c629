"""How seats get the roles of a `Seating`. The server, `Board` and `check_game` share this, and no game needs it.

Throughout, `taken` and `picks` map a seat to the name of its role.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

from kibitz_engines.seating import Role, Seating


def role_named(seating: Seating, name: str | None) -> Role | None:
    return next((role for role in seating.roles if role.name == name), None)


def narrowed_limits(seating: Seating, fewest: int, most: int | None) -> tuple[int, int | None]:
    """Narrows a game's seat limits to what its roles need and hold."""
    sizes = [role.most for role in seating.roles]
    if sizes and None not in sizes:
        places = sum(filter(None, sizes))
        most = min(places, most or places)
    return max(fewest, sum(role.fewest for role in seating.roles)), most


def unfilled_roles(seating: Seating, taken: Mapping[str, str]) -> list[str]:
    """A role's name for each seat that it still needs."""
    counts = Counter(taken.values())
    return [role.name for role in seating.roles for _ in range(role.fewest - counts[role.name])]


def has_space(role: Role, taken: Mapping[str, str]) -> bool:
    return role.most is None or sum(name == role.name for name in taken.values()) < role.most


def vacant_role(seating: Seating, taken: Mapping[str, str]) -> str | None:
    """The role for one more seat: one that is needed, or else a free one of the smallest team."""
    teams, counts = Counter(map(seating.team_of, taken.values())), Counter(taken.values())
    free = [role for role in seating.roles if has_space(role, taken)]
    free.sort(key=lambda role: (counts[role.name] >= role.fewest, teams[role.team], counts[role.name]))
    return free[0].name if free else None


def deal_roles(seating: Seating, seats: Sequence[str], picks: Mapping[str, str]) -> dict[str, str]:
    """Gives each seat a role. A pick is kept unless a needed role would then stay empty."""
    taken: dict[str, str] = {}
    for seat in seats:
        if (role := role_named(seating, picks.get(seat))) and has_space(role, taken):
            with_pick = {**taken, seat: role.name}
            if len(unfilled_roles(seating, with_pick)) <= len(seats) - len(with_pick):
                taken = with_pick
    for seat in seats:
        if seat not in taken and (name := vacant_role(seating, taken)):
            taken[seat] = name
    return taken


def can_go_on(seating: Seating, fewest: int, seats: int, taken: Mapping[str, str]) -> bool:
    """After a seat has left a versus round whose game has no `on_leave`."""
    return seats >= fewest and (seating.late_join or not unfilled_roles(seating, taken))
