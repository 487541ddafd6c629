"""What a round's places say of each player's skill, by openskill's Plackett-Luce model."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from msgspec import Struct
from openskill.models import PlackettLuce

_MODEL = PlackettLuce()
FIRST_RATING, POINTS_PER_MU = 1_500, 40


class Skill(Struct, frozen=True):
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma

    @property
    def rating(self) -> int:
        """It follows the mean alone, so that a win never lowers it and a loss never raises it."""
        return round(FIRST_RATING + POINTS_PER_MU * (self.mu - _MODEL.mu))

    def after(self, shift: "Shift") -> "Skill":
        return Skill(self.mu + shift.mu, self.sigma * shift.sigma_factor)


class Shift(Struct, frozen=True):
    """A change and not a new value, so that two rounds which are settled at once both count, in either order."""

    mu: float
    sigma_factor: float


class Entrant(NamedTuple):
    skill: Skill
    team: Hashable
    place: int
    walked_out: bool = False


def shifts(entrants: Sequence[Entrant]) -> list[Shift]:
    """A team has its best member's place. Whoever walked out is rated as if their team had come last."""
    places: dict[Hashable, int] = {}
    for entrant in entrants:
        places[entrant.team] = min(entrant.place, places.get(entrant.team, entrant.place))
    if len(places) < 2:
        return []
    found = _shifts_by_team(entrants, places)
    for number, entrant in enumerate(entrants):
        if entrant.walked_out and places[entrant.team] < entrant.place:
            found[number] = _shifts_by_team(entrants, places | {entrant.team: len(entrants) + 1})[number]
    return found


def _shifts_by_team(entrants: Sequence[Entrant], places: dict[Hashable, int]) -> list[Shift]:
    teams = [
        [_MODEL.rating(each.skill.mu, each.skill.sigma) for each in entrants if each.team == team] for team in places
    ]
    rated = dict(zip(places, map(iter, _MODEL.rate(teams, ranks=[*places.values()])), strict=True))
    after = [next(rated[each.team]) for each in entrants]
    return [Shift(new.mu - old.skill.mu, new.sigma / old.skill.sigma) for old, new in zip(entrants, after, strict=True)]
