"""Adds up the workers' batches. A move and its spectators may be in different workers, so they meet here."""

from bisect import bisect_right, insort
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from math import inf

from kibitz_client.load.histogram import Histogram
from kibitz_client.load.samples import Batch, Diary, Findings, Key, Schedule


@dataclass
class Effort:
    """How hard one worker worked during play."""

    lag: Histogram = field(default_factory=Histogram)
    cpu_s: float = 0.0
    wall_s: float = 0.0
    cpu_now: float = 0.0

    @property
    def cpu(self) -> float:
        return self.cpu_s / self.wall_s if self.wall_s else 0.0


class Tally:
    def __init__(self, schedule: Schedule, group_of: dict[str, int], workers: int) -> None:
        self.schedule, self.group_of = schedule, group_of
        self.times: defaultdict[Key, Histogram] = defaultdict(Histogram)
        self.counts: Counter[Key] = Counter()
        self.errors: Counter[Key] = Counter()
        self.findings: defaultdict[str, list[Findings]] = defaultdict(list)
        self.diaries: dict[str, Diary] = {}
        self.efforts = [Effort() for _ in range(workers)]
        self._answered_until = [0.0] * workers
        self._moves: defaultdict[str, list[tuple[int, float]]] = defaultdict(list)
        self._arrivals: list[tuple[tuple[str, int, int], list[float]]] = []

    def add(self, worker: int, batch: Batch) -> None:
        for key, histogram in batch.times.items():
            self.times[key].merge(histogram)
        self.counts.update(batch.counts)
        self.errors.update(batch.errors)
        self.diaries |= {diary.player: diary for diary in batch.diaries}
        for room, group, findings in batch.findings or ():
            self.group_of[room] = group
            self.findings[room].append(findings)
        effort = self.efforts[worker]
        effort.lag.merge(batch.lag)
        effort.cpu_now = batch.cpu_s / batch.wall_s
        if self.schedule.plays_at < batch.at - batch.wall_s / 2 < self.schedule.ends_at:
            effort.cpu_s += batch.cpu_s
            effort.wall_s += batch.wall_s

        for room, seq, planned in batch.moves:
            insort(self._moves[room], (seq, planned))
        self._arrivals += batch.arrivals.items()
        self._answered_until[worker] = batch.answered_until if batch.findings is None else inf
        self._time_arrivals(min(self._answered_until))

    def histogram(self, name: str, group: int | None = None, steps: range | None = None) -> Histogram:
        return Histogram.of(
            histogram
            for key, histogram in self.times.items()
            if key.name == name and group in (None, key.group) and (steps is None or key.step in steps)
        )

    def _time_arrivals(self, answered_until: float) -> None:
        """An arrival waits until each move that it could have brought has its `seq`."""
        arrivals, self._arrivals = self._arrivals, []
        for arrival in arrivals:
            (room, after, upto), times = arrival
            if times[-1] > answered_until:
                self._arrivals.append(arrival)
                continue
            moves = self._moves[room]
            for _, planned in moves[bisect_right(moves, (after, inf)) : bisect_right(moves, (upto, inf))]:
                add = self.times[Key(self.group_of[room], "move_to_viewer", self.schedule.step(planned))].add
                for time in times:
                    if time > planned:  # A store that lost data gives a number out twice.
                        add((time - planned) * 1000)


def by_name(counts: Counter[Key], group: int | None = None) -> Counter[str]:
    named: Counter[str] = Counter()
    for key, count in counts.items():
        if group in (None, key.group):
            named[key.name] += count
    return named
