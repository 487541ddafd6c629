"""What a worker measures, and sends to the parent a few times a second."""

import asyncio
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from time import perf_counter
from typing import NamedTuple

from kibitz_client.load.histogram import Histogram

# Every process on a machine reads the same clock here, so one's send can be set against another's arrival.
now = perf_counter
REFUSED_AS = "refused as "
"""With an error's code after it, the name under which the moves that got it are counted."""


async def sleep_until(time: float) -> None:
    if (wait := time - now()) > 0:
        await asyncio.sleep(wait)


@dataclass
class Schedule:
    began_at: float
    plays_at: float
    ends_at: float
    step_s: int

    def step(self, time: float) -> int:
        return max(0, int((time - self.began_at) / self.step_s))


class Key(NamedTuple):
    group: int
    name: str
    step: int


class Gap(NamedTuple):
    """A time in which a player had a move due, and the server played none."""

    at: float
    ms: float
    url: str


@dataclass(slots=True)
class Votes:
    """Of one poll."""

    sent: int = 0
    stale: int = 0
    refused: int = 0
    """For any other reason."""
    unsure: int = 0
    """Their socket was lost afterwards."""
    counted: int | None = None
    """What the server said. None if the poll was voided, or nobody saw how it ended."""

    def add(self, other: "Votes") -> None:
        self.sent += other.sent
        self.stale += other.stale
        self.refused += other.refused
        self.unsure += other.unsure
        if other.counted is not None:
            self.counted = other.counted


@dataclass
class Findings:
    """What the checks found in one room, or for one person."""

    counts: Counter[str] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)
    longest_gap_ms: float = 0.0
    gaps: list[Gap] = field(default_factory=list)
    polls: defaultdict[int, Votes] = field(default_factory=lambda: defaultdict(Votes))
    most: dict[str, int] = field(default_factory=dict)
    """The most of each thing that one spectator got."""

    def fail(self, check: str, count: int, problem: str) -> None:
        if count > 0:
            self.counts[check] += count
            self.problems.append(problem)


@dataclass
class Visit:
    """A match that a person was told of."""

    room: str
    seat: str = ""
    players: set[str] = field(default_factory=set)


@dataclass
class Diary:
    """What happened to one person who plays matches."""

    player: str
    visits: list[Visit] = field(default_factory=list)
    unheard: int = 0
    """Their tickets whose end they did not learn. Each may have led to a match that they were not told of."""
    waiting_since: float | None = None
    """Since when they have been polling with no failure and no match."""
    findings: Findings = field(default_factory=Findings)


@dataclass
class Batch:
    times: defaultdict[Key, Histogram] = field(default_factory=lambda: defaultdict(Histogram))
    counts: Counter[Key] = field(default_factory=Counter)
    errors: Counter[Key] = field(default_factory=Counter)
    moves: list[tuple[str, int, float]] = field(default_factory=list)
    """The room, `seq` and planned time of each move that spectators can see."""
    arrivals: defaultdict[tuple[str, int, int], list[float]] = field(default_factory=lambda: defaultdict(list))
    """When spectators of a room went from one `seq` to another."""
    answered_until: float = 0.0
    """Every move sent before this time is in this batch or an earlier one."""
    lag: Histogram = field(default_factory=Histogram)
    cpu_s: float = 0.0
    wall_s: float = 0.0
    at: float = 0.0
    findings: list[tuple[str, int, Findings]] | None = None
    """With their room and group, in a worker's last batch."""
    diaries: list[Diary] = field(default_factory=list)


class Recorder:
    def __init__(self, schedule: Schedule) -> None:
        self.schedule = schedule
        self.batch = Batch()

    def time(self, group: int, name: str, since: float, until: float) -> None:
        self.batch.times[Key(group, name, self.schedule.step(since))].add((until - since) * 1000)

    def count(self, group: int, name: str, change: int = 1) -> None:
        self.batch.counts[Key(group, name, self.schedule.step(now()))] += change

    def error(self, group: int, code: str) -> None:
        self.batch.errors[Key(group, code, self.schedule.step(now()))] += 1

    def take(self) -> Batch:
        batch, self.batch = self.batch, Batch()
        return batch
