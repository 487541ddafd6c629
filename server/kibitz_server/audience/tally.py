"""Counts the votes of one poll."""

from collections import Counter

from kibitz_server.records.votes import Batch


class Tally:
    """Batches can be added in any order, and give the same result."""

    def __init__(self, vote_ms: int) -> None:
        self._vote_ms = vote_ms
        self.ends_at: int | None = None
        self.batches: set[str] = set()
        self._votes: dict[str, tuple[int, str, int, str]] = {}
        """By voter: the time, the batch and the place in it, which put all votes in one order; and then the action."""
        self._still_writing: dict[str, bool] = {}

    @property
    def voters(self) -> int:
        return len(self._votes)

    @property
    def is_complete(self) -> bool:
        """Whether each process that has sent votes has sent its last."""
        return not any(self._still_writing.values())

    def start_clock(self, at: int) -> None:
        self.ends_at = min(at + self._vote_ms, self.ends_at or at + self._vote_ms)

    def add(self, key: str, batch: Batch) -> None:
        self.batches.add(key)
        self._still_writing[batch.process] = self._still_writing.get(batch.process, True) and not batch.is_last
        for place, (voter, (at, action)) in enumerate(batch.votes.items()):
            self._votes[voter] = max(vote := (at, key, place, action), self._votes.get(voter, vote))
        if batch.votes:
            self.start_clock(min(at for at, _ in batch.votes.values()))

    def best(self, how_many: int) -> list[tuple[str, int]]:
        """Actions with their votes. A tie goes to the one with the earliest vote that still stands."""
        return Counter(vote[-1] for vote in sorted(self._votes.values())).most_common(how_many)
