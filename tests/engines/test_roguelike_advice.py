"""What a choice is said to give and cost is what it then gives and costs."""

import re
from random import Random

import msgspec

from kibitz_client.bots.roguelike import choose
from kibitz_engines import Board, Randomness
from kibitz_engines.roguelike import RoguelikeAction, RoguelikeGame, RoguelikeOptions
from kibitz_protocol import BoardView
from support.roguelike import Desk, a_book


def promised(text, unit):
    """The amounts of `unit` that a text allows. One that does not name it allows none."""
    found = re.search(rf"(\d+)(?:–(\d+))? {unit}", text.replace(",", ""))
    return range(int(found[1]), int(found[2] or found[1]) + 1) if found else [0]


def total(log, event, key):
    return sum(entry[key] for entry in log if entry["event"] == event)


def check(kind, terms, before, after, log):
    gives, costs = terms["gives"], terms["costs"]
    if kind in ("attack", "review", "guard", "sleep"):
        if "sum" not in costs and "the run ends" not in costs:
            assert total(log, "hurt", "damage") in promised(costs, "Willpower")
        assert total(log, "forget", "pages") in promised(costs, "solved pages")
        assert total(log, "sleep", "healed") in promised(gives, "Willpower")
        assert ("end the run" in costs or "the run ends" in costs) >= (after["player"]["hp"] == 0)
        if after["phase"] == "battle" and after["status"] == "playing":
            assert total(log, "attack", "pages") in promised(gives, "pages solved")
    elif kind == "flee":
        assert before["player"]["max_hp"] - after["player"]["hp"] in promised(costs, "maximum Willpower")
    elif kind == "rest":
        assert after["player"]["max_hp"] - before["player"]["max_hp"] in promised(gives, "more maximum")
    elif kind in ("enhance", "draw"):
        low, high = (end + before["weapon"]["damage"] for end in after["player"]["damage"])
        assert before["player"]["level"] - after["player"]["level"] in promised(costs, "Understanding")
        assert promised(costs, "and Sleep") == range(low, high + 1)
        assert total(log, "enhanced", "damage") in [0, *promised(gives, "Focus")]


def test_every_choice_of_many_runs_keeps_its_word():
    random, kinds = Random(13), set()
    for seed in range(40):
        board = Board.start(RoguelikeGame, RoguelikeOptions(), Randomness.from_seed(str(seed)))
        while not board.finished:
            before = dict(board.fields)
            assert list(before["choices"]) == [item["action"]["kind"] for item in before["actions"]]
            erratic = before["phase"] != "question" and random.random() < 0.3
            action = random.choice(before["actions"])["action"] if erratic else choose(BoardView(before))
            log = board.play(msgspec.convert(action, RoguelikeAction)).diff["log"]
            check(action["kind"], before["choices"][action["kind"]], before, board.fields, log)
            kinds.add(action["kind"])
    assert len(kinds) == 11


def test_an_attack_on_a_shield_promises_nothing_and_a_guard_owns_up_to_lost_pages():
    assert Desk(a_book(intent="shield")).fields["choices"]["attack"]["gives"] == "Nothing: the book blocks it"
    guard = Desk(a_book(intent="heal")).fields["choices"]["guard"]
    assert guard == {"gives": "Nothing: no hit is coming", "costs": "A day, and 5–20 solved pages"}


def test_the_book_says_on_which_day_one_hit_can_take_everything():
    desk = Desk()
    [days] = promised(desk.fields["notes"]["book"], "days")
    for _ in range(days):
        assert desk.run.book.damage[1] < 100
        desk.play("sleep")
    assert desk.run.book.damage[1] >= 100
    assert "Now one hit can take all your Willpower" in desk.fields["notes"]["book"]
