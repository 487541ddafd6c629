import ast
import tomllib
from argparse import Namespace

import pytest

from kibitz_cli.commands import new
from kibitz_cli.errors import CommandError


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("typed", "package", "game_class", "title"),
    [
        ("nim", "nim", "Nim", "Nim"),
        ("last-stick", "last_stick", "LastStick", "Last stick"),
        ("LastStick", "last_stick", "LastStick", "Last Stick"),
        ("  Last   Stick ", "last_stick", "LastStick", "Last Stick"),
        ("Tic-Tac-Toe", "tic_tac_toe", "TicTacToe", "Tic-Tac-Toe"),
        ("UNO", "uno", "Uno", "UNO"),
        ('Liar\'s "Dice" @CLASS@ 🎲', "liars_dice_class", "LiarsDiceClass", 'Liar\'s "Dice" @CLASS@ 🎲'),
        ("Belote Coinchée", "belote_coinchee", "BeloteCoinchee", "Belote Coinchée"),
        ("2048", "game_2048", "Game2048", "2048"),
        ("none", "none", "MyNone", "None"),
        ("view", "view", "MyView", "View"),
    ],
)
def test_a_name_as_people_type_it_makes_a_package(tmp_path, capsys, typed, package, game_class, title):
    new.run(Namespace(name=[typed]))
    [folder] = tmp_path.iterdir()
    assert f"cd {folder.name}\n  kibitz serve --reload --game {package}:{game_class}\n" in capsys.readouterr().out
    project = tomllib.loads((folder / "pyproject.toml").read_text())["project"]
    assert project["entry-points"]["kibitz.games"] == {package: f"{package}:{game_class}"}
    ast.parse((folder / f"test_{package}.py").read_text())
    exec((folder / package / "rules.py").read_text(), rules := {})
    assert (rules[game_class].name, rules[game_class].title) == (package, title)


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("Class", "class is a keyword of Python. Pick another name, such as my-class."),
        ("random", "random is a Python module"),
        ("msgspec", "msgspec is a Python module"),
        ("kibitz-engines", "kibitz_engines is a Python module"),
        ("kibitz", "kibitz is a Python module"),
        ("Wordle", "wordle is a game that Kibitz already has"),
        ("../elsewhere", "not a path"),
        (".", "Use a to z"),
        ("", "Use a to z"),
        ("Шахматы 2", "Use a to z"),
        ("x" * 41, "at most 40"),
    ],
)
def test_a_name_that_cannot_work_is_refused_and_nothing_is_made(tmp_path, typed, why):
    with pytest.raises(CommandError) as refusal:
        new.run(Namespace(name=[typed]))
    assert why in str(refusal.value)
    assert not list(tmp_path.iterdir())


def test_only_an_empty_folder_is_written_into(tmp_path):
    (tmp_path / "nim").mkdir()
    new.run(Namespace(name=["nim"]))
    for name, kept in (("Nim", tmp_path / "nim/nim/rules.py"), ("notes", tmp_path / "notes")):
        kept.write_text("mine")
        with pytest.raises(CommandError, match="already exists"):
            new.run(Namespace(name=[name]))
        assert kept.read_text() == "mine"
