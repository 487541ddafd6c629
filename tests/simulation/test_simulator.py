"""The simulator passes on fixed seeds, repeats itself exactly, and fails when a bug is planted in the server."""

import re
import shutil
import subprocess
import sys

import pytest

from support.processes import ROOT, clean_environment


def simulate(*flags, **env):
    command = [sys.executable, "-m", "simulator", *map(str, flags)]
    return subprocess.run(command, cwd=ROOT, env=clean_environment(**env), capture_output=True, text=True)


@pytest.mark.timeout(300)
def test_every_check_holds_through_thousands_of_faults_of_every_kind():
    ended = simulate("--faults", 5_000)
    assert ended.returncode == 0, ended.stdout + ended.stderr
    kinds = re.findall(r"^ +[\d,]+  (.*)", ended.stdout, re.MULTILINE)
    assert len(kinds) == 20, kinds
    seated = re.search(r"Bots' moves: ([\d,]+)\. Absences: (\d+)\. Rematches: (\d+)", ended.stdout).groups()
    assert all(int(count.replace(",", "")) > 10 for count in seated), seated
    assert all(int(count) > 20 for count in re.search(r"Matches: (\d+)\. Rated: (\d+)", ended.stdout).groups())
    assert all(int(count) > 5 for count in re.search(r"Polls: (\d+)\. .* delay: (\d+)", ended.stdout).groups())
    moves, rounds = re.search(r"([\d,]+) moves acknowledged and ([\d,]+) rounds", ended.stdout).groups()
    assert int(moves.replace(",", "")) > 2_000 and int(rounds.replace(",", "")) > 200


def test_a_seed_gives_the_same_events_in_any_process_and_another_seed_does_not():
    first, again, other = (
        simulate("--seed", seed, "--events", 20_000, PYTHONHASHSEED=hashing).stdout
        for seed, hashing in ((7, "1"), (7, "2"), (8, "1"))
    )
    assert first == again != other
    assert len(first.splitlines()) > 1_000 and "Seed 7 passed" in first


PLANTED = {
    "no check for a duplicate move": (
        "rooms/applying.py",
        ("if move.id <= seat.last_move:", "if False:"),
        "counted twice",
    ),
    "no check of the previous entry's id": (
        "rooms/room.py",
        (" and entry.previous_id == self.state.entry_id", ""),
        "never held together|a fresh server shows|and is not in",
    ),
    "a trim before the results are written": (
        "replicas/archive.py",
        (
            "        for finished in rounds:\n",
            "        await self._store.archive(room.id, recorded.position, recorded.checkpoint, replays, keep)\n"
            "        for finished in rounds:\n",
        ),
        "never heard of round|has the results|has the leaderboard row",
    ),
    "an ack before the store has answered": (
        "sockets/player.py",
        (
            "        self._unanswered += 1\n",
            "        self._unanswered += 1\n        self._ack(command.id, duplicate=False)\n",
        ),
        "acknowledged",
    ),
    "a jump of the store's clock believed at once": (
        "stores/timekeeper.py",
        ("if abs(surprise) > DRIFT_MS:", "if False:"),
        "from the true time",
    ),
    "a halted room that plays on": (
        "rooms/boards.py",
        ("        self.on_fault(error)\n        if isinstance(error, Halted):\n            raise error\n", ""),
        "was refused|and is not in|has the marks|a fresh server shows|never held together|nobody asked|raised",
    ),
    "a seal without the replay so far": (
        "replicas/sealer.py",
        ("        if recording and (", "        if recording and not current.mode.board_each and ("),
        "has the marks",
    ),
    "a round ended while a server has its version": (
        "records/processes.py",
        ('only be restarting."""\n', 'only be restarting."""\n        return False\n'),
        "was played without version|a fresh server shows",
    ),
    "a bot's move numbered after it is chosen": (
        "services/bots.py",
        ("Move(move_id,", "Move(room.last_move_of(seat) + 1,"),
        "counted twice",
    ),
    "a rematch from each process": (
        "services/rematches.py",
        (", only_next=True", ""),
        "nobody asked for",
    ),
    "a claim that does not compare its tickets": (
        "stores/sqlite/ops.py",
        (
            "if found != [old_value for _, old_value, _, _ in edits]:",
            "if not table.startswith('pool:') and found != [each[1] for each in edits]:",
        ),
        "matched twice|which was matched in|lost the ticket",
    ),
    "a rating that does not ask whether its round has counted": (
        "players/ratings.py",
        (
            "    ratings, rounds = _ratings",
            "    room += store.process * bool(await round_in(store, player, room))\n    ratings, rounds = _ratings",
        ),
        "has the rating",
    ),
    "a poll that any process may end again": (
        "services/polls.py",
        (
            "        if self._is_running(poll):\n            await",
            "        poll.number = self._room.state.poll\n        if True:\n            await",
        ),
        "two moves from one poll|counted twice",
    ),
    "a hint that reaches a player": (
        "audience/readers.py",
        ("if not still_plays(reader, current):", "if True:"),
        "still plays",
    ),
    "a delayed room loaded from any checkpoint": (
        "audience/delay.py",
        ("<= 0 or past.seq == 1:", "<= 0 or True:"),
        "early",
    ),
    "an unmasked diff to a spectator": (
        "rooms/visibility.py",
        ("change.masked is None or is_owner", "change.masked is None or is_owner or seat is None"),
        "without its mask",
    ),
}


FIRST_SEEDS = {
    "no check of the previous entry's id": 22,
    "a halted room that plays on": 40,
    "a seal without the replay so far": 11,
    "a round ended while a server has its version": 516,
    "a bot's move numbered after it is chosen": 19,
    "a rematch from each process": 60,
    "a claim that does not compare its tickets": 12,
    "a rating that does not ask whether its round has counted": 16,
}
"""Where the rarer bugs last showed. This only saves time: once the server changes, the search goes on from there."""


@pytest.mark.timeout(300)
@pytest.mark.parametrize("bug", PLANTED)
def test_a_planted_bug_is_caught_and_its_seed_fails_again(bug, tmp_path):
    path, (sound, broken), complaint = PLANTED[bug]
    source = shutil.copytree(ROOT / "server/kibitz_server", tmp_path / "kibitz_server") / path
    assert source.read_text().count(sound) == 1
    source.write_text(source.read_text().replace(sound, broken))
    found = simulate("--faults", 40_000, "--first-seed", FIRST_SEEDS.get(bug, 1), PYTHONPATH=str(tmp_path))
    seed, failure = re.match(r"Seed (\d+) failed\. (.*)", found.stderr).groups()
    assert re.search(complaint, failure), failure
    assert 0 < len(found.stdout.splitlines()) <= 60
    again = simulate("--seed", seed, PYTHONPATH=str(tmp_path))
    assert (again.returncode, again.stdout, again.stderr) == (1, found.stdout, found.stderr)
