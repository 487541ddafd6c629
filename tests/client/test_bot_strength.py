"""A small sample of what scripts/measure_bots.py measures. The games are seeded, so the figures never vary."""

import re
import subprocess
import sys

import pytest

from support.processes import ROOT

SCRIPT = [sys.executable, ROOT / "scripts/measure_bots.py", "--jobs", "1"]


def measure(game, games):
    """Each row's share of wins, and its mean."""
    table = subprocess.run([*SCRIPT, game, "--games", str(games)], capture_output=True, text=True, check=True).stdout
    rows = re.findall(r"(\w[\w, ]+?) +([\d.]+)% *([\d.]*)", table)
    return {label: (float(wins), float(mean or 0)) for label, wins, mean in rows}


def test_the_roguelike_bot_wins_where_random_play_does_not():
    rows = measure("roguelike", 30)
    assert rows["roguelike, normal"][0] >= 90
    assert rows["roguelike, hard"][0] >= 50
    assert rows["roguelike, normal, random play"][0] < 2


def test_the_wordle_bot_wins_in_few_guesses():
    wins, guesses = measure("wordle", 30)["wordle"]
    assert wins >= 99
    assert 1 < guesses <= 3.8


def test_the_minesweeper_bot_clears_most_easy_boards_and_many_hard_ones():
    rows = measure("minesweeper", 20)
    assert rows["minesweeper, beginner"][0] >= 90
    assert rows["minesweeper, expert"][0] >= 35


@pytest.mark.parametrize("flags", [["--games", "0"], ["chess"]])
def test_a_bad_flag_is_named(flags):
    ended = subprocess.run([*SCRIPT, *flags], capture_output=True, text=True)
    assert (ended.returncode, flags[0] in ended.stderr.splitlines()[-1]) == (2, True)
