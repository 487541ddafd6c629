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


class Finisher(NamedTuple):
    skill: Skill
    team: Hashable
    place: int
    walked_out: bool = False


def shifts(finishers: Sequence[Finisher]) -> list[Shift]:
    """A team has its best member's place. Whoever walked out is rated as if their team had come last."""
    places: dict[Hashable, int] = {}
    for finisher in finishers:
        places[finisher.team] = min(finisher.place, places.get(finisher.team, finisher.place))
    if len(places) < 2:
        return []
    found = _shifts_by_team(finishers, places)
    for number, finisher in enumerate(finishers):
        if finisher.walked_out and places[finisher.team] < finisher.place:
            found[number] = _shifts_by_team(finishers, places | {finisher.team: len(finishers) + 1})[number]
    return found


def _shifts_by_team(finishers: Sequence[Finisher], places: dict[Hashable, int]) -> list[Shift]:
    teams = [
        [_MODEL.rating(each.skill.mu, each.skill.sigma) for each in finishers if each.team == team] for team in places
    ]
    rated = dict(zip(places, map(iter, _MODEL.rate(teams, ranks=[*places.values()])), strict=True))
    after = [next(rated[each.team]) for each in finishers]
    return [
        Shift(new.mu - old.skill.mu, new.sigma / old.skill.sigma) for old, new in zip(finishers, after, strict=True)
    ]
