"""One run against a server that has a different fault in each room. Each check must find its own, and no other."""

import asyncio
import json
from html.parser import HTMLParser

import pytest

from kibitz_client.load.report import ROOM_FAULTS as CHECKS
from support.command import kibitz
from support.faulty_server import FAULTS, STALL_S, faulty_server

RATE = 20
FLAGS = "def choose(board):\n    return {'kind': 'flag', 'row': 0, 'col': len(board.cells) % 9}"
# A bot wins this in one round of six moves, so that a snapshot mends the spectators.
SHORT_ROUNDS = 'game = "wordle"\noptions = { answer = "slate" }'
KEYS = {
    "AppliesTwice": 'script = "flags.py"',
    "MisleadsSpectatorsForOneRound": SHORT_ROUNDS,
    **dict.fromkeys(
        ("DropsAVote", "RefusesAVoteAsStale", "InventsVotes"), 'game = "roguelike"\nvoters = 4\nvote_ms = 600'
    ),
    **dict.fromkeys(("DropsALine", "KeepsALineFromOneSpectator"), 'game = "roguelike"\ntalkers = 2'),
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    groups = [
        f'[[group]]\nname = "{fault.__name__}"\ntick_ms = {tick_ms}\n' + KEYS.get(fault.__name__, 'game = "roguelike"')
        for tick_ms, fault in FAULTS.items()
    ]
    (folder / "faults.toml").write_text("\n".join([f"rooms = 1\nrate = {RATE}\nduration = 3\nsettle = 4", *groups]))
    (folder / "flags.py").write_text(FLAGS)

    async def load():
        async with faulty_server(folder) as url:
            return await kibitz(url, "load", "faults.toml", "--json", "r.json", "--html", "r.html", cwd=folder)

    ended = asyncio.run(load())
    assert (folder / "r.json").exists(), ended.err
    return ended, json.loads((folder / "r.json").read_text()), (folder / "r.html").read_text()


@pytest.mark.parametrize(
    ("fault", "found"),
    [
        ("Sound", {}),
        ("Stalls", {}),
        ("AcksAndDrops", {"moves_lost": 1}),
        ("ForgetsLastMove", {"moves_lost": None}),
        ("StoresAnotherMove", {"moves_lost": None, "boards_differing": "may"}),
        ("AppliesTwice", {"moves_twice": 1}),
        ("AcksTwice", {"moves_twice": 1}),
        ("StopsTellingSpectators", {"boards_differing": 2}),
        ("MisleadsSpectatorsForOneRound", {"boards_differing": 2}),
        ("BreaksReplays", {"unchecked": None}),
        ("DropsAVote", {"votes_lost": 1}),
        ("RefusesAVoteAsStale", {}),
        ("InventsVotes", {"votes_twice": None, "boards_differing": "may"}),
        ("DropsALine", {"lines_lost": 1}),
        ("KeepsALineFromOneSpectator", {"chats_differing": 1}),
    ],
)
def test_each_fault_fails_its_check(run, fault, found):
    (room,) = [room for room in run[1]["rooms"] if room["group"] == fault]
    for check in CHECKS:
        expected = found.get(check, 0)
        if expected is None:
            assert room[check] > 0, run[1]["checks"]["problems"]
        elif expected != "may":
            assert room[check] == expected, run[1]["checks"]["problems"]


def test_a_failed_check_sets_the_exit_status_and_is_explained(run):
    ended, report, page = run
    assert (ended.status, report["passed"]) == (3, False)
    assert "FAIL  Acknowledged moves lost" in ended.out
    assert report["checks"]["problems"][0][:40] in ended.out
    assert "Kibitz load test: failed" in page


def test_a_stall_shows_in_every_move_that_it_held_up(run):
    group = run[1]["groups"]["Stalls"]
    # One move of 60 was slow to answer. Timed from the send, it would not reach the 90th percentile.
    for figure in ("move_to_ack", "move_to_viewer"):
        assert group["times_ms"][figure]["p90"] > STALL_S * 1000 / 2
    assert group["moves"]["sent"] + group["moves"]["unsent"] == 3 * RATE
    assert group["longest_gap_ms"] >= STALL_S * 1000 - 5


def test_the_page_has_its_plots_and_loads_nothing(run):
    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(run[2])
    plots = {attributes["aria-label"] for tag, attributes in tags if tag == "svg"}
    assert {"Percentiles, ms", "Connect, ms", "Move to ack, ms", "Move to viewer, ms", "Tick jitter, ms"} <= plots
    assert "Errors by code" in run[2]
    assert not [tag for tag, attributes in tags if tag == "script" or {"src", "href"} & attributes.keys()]
