"""What clients were told in a room, and how that is checked against the replays that the server stored."""

from collections import Counter, defaultdict
from typing import NamedTuple

from kibitz_client.load.fingerprint import Fingerprint
from kibitz_client.load.samples import Findings
from kibitz_protocol import RoomView
from kibitz_protocol.views import Json


class Move(NamedTuple):
    """A move that was, or may have been, applied."""

    seat: str
    id: int
    board: str
    shown: int | None
    """The fingerprint of the board when the ack came."""
    changes_board: bool
    """It is known to have been applied, and to be of a kind that always changes the board."""


class History:
    """Every state that each board went through in a replay, and how many steps only a move can explain."""

    def __init__(self, replay: Json) -> None:
        view = RoomView.of(replay["start"])
        prints = defaultdict(Fingerprint, {name: Fingerprint(b.cells.values()) for name, b in view.boards.items()})
        self.states = {(name, prints[name].of(board)) for name, board in view.boards.items()}
        self.moves: Counter[str] = Counter()
        for step in replay["steps"]:
            changed = {name: diff for name, diff in step.get("boards", {}).items() if diff}
            time = replay["start"]["now"] + step["at_ms"]
            for name in changed:
                deadline = view.boards[name].fields.get("deadline") if name in view.boards else None
                if not step.get("room") and (deadline is None or time < deadline):
                    self.moves[name] += 1
            view.apply(step)
            for name, diff in changed.items():
                prints[name].follow(diff.get("cells", ()))
                self.states.add((name, prints[name].of(view.boards[name])))


class Ledger:
    def __init__(self) -> None:
        self.findings = Findings()
        self.has_players = False
        """Only the worker with a room's players knows its moves."""
        self.own_board: str | None = None
        """In a match, the one board whose moves are all known here."""
        self.moves: defaultdict[int, list[Move]] = defaultdict(list)
        self.sightings: defaultdict[int, Counter[tuple[str, int]]] = defaultdict(Counter)
        """By round, how many spectators held each board just before a snapshot replaced it."""
        self._lost: set[tuple[str, int]] = set()

    @property
    def rounds(self) -> list[int]:
        return sorted({*self.moves, *self.sightings})

    def lose(self, moves: set[tuple[str, int]], why: str) -> None:
        """Counts each `(seat, id)` once, whichever checks notice it."""
        new = moves - self._lost
        self._lost |= new
        if new:
            seat, move_id = min(new)
            self.findings.fail("moves_lost", len(new), f"{len(new)} lost, from move {move_id} of seat {seat}: {why}")

    def check_round(self, number: int, replay: Json) -> None:
        history, findings = History(replay), self.findings
        by_board: defaultdict[str, list[Move]] = defaultdict(list)
        for move in self.moves.get(number, ()):
            by_board[move.board].append(move)
        for board in sorted({*by_board, *history.moves}):
            stored = history.moves[board] if self.has_players or board == self.own_board else None
            self._check_moves(f"round {number}, board {board}", by_board[board], history, stored)
        seen = self.sightings.get(number, Counter())
        findings.counts["boards_checked"] += seen.total()
        wrong = sum(count for state, count in seen.items() if state not in history.states)
        findings.fail("boards_differing", wrong, f"round {number}: {wrong} clients held a board not in its replay")

    def _check_moves(self, where: str, moves: list[Move], history: History, stored: int | None) -> None:
        findings = self.findings
        findings.counts["moves_checked"] += len(moves)
        absent = {(m.seat, m.id) for m in moves if m.shown is not None and (m.board, m.shown) not in history.states}
        self.lose(absent, f"{where}: the board shown with the ack is not in the replay")
        if stored is None:
            return
        kept = [move for move in moves if (move.seat, move.id) not in self._lost]
        certain = sum(move.changes_board for move in kept)
        findings.fail("moves_lost", certain - stored, f"{where}: {certain} moves were acknowledged, {stored} stored")
        findings.fail("moves_twice", stored - len(moves), f"{where}: {len(moves)} moves were made, {stored} stored")
