"""A small sample of what scripts/measure_bots.py measures. The games are seeded, so the figures never vary."""

import re
import subprocess
import sys

import pytest

from kibitz_client.bots import STRATEGIES
from support.processes import ROOT

SCRIPT = [sys.executable, ROOT / "scripts/measure_bots.py", "--jobs", "1"]


def measure(*arguments):
    """Each row's percentage of wins."""
    table = subprocess.run([*SCRIPT, *arguments], capture_output=True, text=True, check=True).stdout
    return {label: float(wins) for label, wins in re.findall(r"(\w[\w, ]+?) +([\d.]+)%", table)}


def test_the_roguelike_bot_wins_where_random_play_does_not():
    rows = measure("roguelike", "--games", "40")
    assert rows["roguelike, normal"] >= 90
    assert rows["roguelike, hard"] >= 50
    assert rows["roguelike, normal, random play"] < 2


def test_every_bot_is_measured():
    assert {label.partition(",")[0] for label in measure("--games", "1")} == set(STRATEGIES)


@pytest.mark.parametrize("flags", [["--games", "0"], ["chess"]])
def test_a_bad_flag_is_named(flags):
    ended = subprocess.run([*SCRIPT, *flags], capture_output=True, text=True)
    assert (ended.returncode, flags[0] in ended.stderr.splitlines()[-1]) == (2, True)
