import re
from random import Random

import msgspec
import pytest

from kibitz_client.bots.roguelike import choose
from kibitz_engines import Board, IllegalMove, Randomness, Refusal
from kibitz_engines.roguelike import Answer, Attack, Rest, RoguelikeAction, RoguelikeGame, RoguelikeOptions, Take
from kibitz_engines.roguelike.lines import LINES
from kibitz_protocol import BoardView
from support.processes import ROOT

PAGE = (ROOT / "docs/reference/games/roguelike.md").read_text(encoding="utf-8")


def start(seed="term", mode="solo", **options):
    return Board.start(RoguelikeGame, RoguelikeOptions(**options), Randomness.from_seed(seed), mode=mode)


def play_out(board, pick=choose):
    """Returns the whole log."""
    log = board.view()["log"]
    while not board.finished:
        log += board.play(msgspec.convert(pick(BoardView(board.fields)), RoguelikeAction)).diff["log"]
    return log


def erratic(random):
    def pick(view):
        item = random.choice(view.fields["actions"])
        if random.random() < (0.7 if view.fields["phase"] == "battle" else 0.3):
            return choose(view)
        return {**item["action"], "value": 1} if "input" in item else item["action"]

    return pick


def test_a_run_starts_as_the_rules_say():
    fields = start().fields
    assert (fields["status"], fields["phase"], fields["stage"], fields["days_used"]) == ("ready", "battle", 1, 0)
    assert [item["action"]["kind"] for item in fields["actions"]] == ["attack", "sleep", "flee", "review", "guard"]
    player = {"hp": 100, "max_hp": 100, "level": 1, "damage": [20, 30], "heal": [8, 15], "reviewed": False}
    weapon = {"name": "Pencil", "grade": "E", "type": 0, "plus": 0, "damage": 0, "heal": 0, "chance": 80}
    assert (fields["player"], fields["weapon"]) == (player, weapon)


@pytest.mark.parametrize(
    ("options", "days", "category"),
    [({}, 100, "normal"), ({"difficulty": "easy"}, 365, "easy"), ({"difficulty": "hard"}, 60, "hard")],
)
def test_the_difficulty_sets_the_term_and_the_leaderboard(options, days, category):
    assert start(**options).fields["term_days"] == days
    assert RoguelikeGame.category(RoguelikeOptions(**options)) == category


@pytest.mark.parametrize("action", [Rest(), Take(), Answer(1)])
def test_a_move_off_the_menu_is_refused_and_uses_no_day(action):
    board = start()
    before = board.save()
    with pytest.raises(IllegalMove):
        board.play(action)
    assert board.save() == before


def test_the_same_seed_and_moves_give_the_same_run():
    assert play_out(start("a")) == play_out(start("a")) != play_out(start("b"))


def test_a_finished_run_takes_no_more_moves():
    board = start()
    play_out(board)
    with pytest.raises(Refusal) as refused:
        board.play(Attack())
    assert refused.value.code == "game_over"


def test_racers_meet_the_same_books_and_rewards_however_they_fight_or_flee():
    def dawdler(view):
        fields = view.fields
        opening = {0: "sleep", 1: "flee", 2: "sleep", 3: "flee"}.get(fields["days_used"])
        return {"kind": opening} if opening else choose(view)

    def from_stage_2(log):
        books = [(line["stage"], line["subject"], line["pages"]) for line in log if line["event"] == "book"]
        return [book for book in books if book[0] > 1], [line["levels"] for line in log if "levels" in line][1:]

    brisk, slow = (from_stage_2(play_out(start(difficulty="easy"), pick)) for pick in (choose, dawdler))
    assert brisk == slow
    assert len(brisk[0]) == 9


def test_rivals_see_only_progress_and_willpower():
    assert start(mode="race").masked_view() == {
        "fields": {
            "status": "ready",
            "stage": 1,
            "days_used": 0,
            "term_days": 100,
            "player": {"hp": 100, "max_hp": 100},
            "rank": [1, 9],
            "rank_text": "stage 1",
        },
        "cells": [],
        "log": [],
    }


def test_winners_rank_by_days_and_the_rest_by_stage():
    def standing(**run):
        return RoguelikeGame(msgspec.structs.replace(start().game.run, **run)).standing(0)

    best_first = [
        standing(cause="won", stage=10, days_used=50),
        standing(cause="won", stage=10, days_used=99),
        standing(cause="hp", stage=10, days_used=40),
        standing(stage=9, days_used=20),
    ]
    assert [each.order for each in best_first] == [(0, 50), (0, 99), (1, 0), (1, 1)]
    assert [each.text for each in best_first] == ["50 days", "99 days", "stage 10", "stage 9"]


def test_the_docs_list_every_event_with_its_numbers():
    rows = re.findall(r"^\| `(\w+)` \|(.*?)\|", PAGE.partition("## The log")[2].partition("\n## ")[0], re.MULTILINE)
    documented = {event: set(re.findall(r"`(\w+)`", details)) for event, details in rows}
    logs = [play_out(start(str(number)), erratic(Random(number))) for number in range(60)]
    logs.append(play_out(start(), lambda view: {"kind": "sleep"}))
    logged = {line["event"]: set(line) - {"event", "text"} for log in logs for line in log}
    assert logged == documented
    assert {key.partition("/")[0] for key in LINES} == set(documented)
    for key, wordings in LINES.items():
        assert set(re.findall(r"{(\w+)", "".join(wordings))) <= documented[key.partition("/")[0]]


def test_the_example_in_the_docs_runs(capsys):
    exec(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], {})
    assert "'cause': " in capsys.readouterr().out
