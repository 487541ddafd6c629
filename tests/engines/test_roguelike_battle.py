"""The player rolls 20–30 and sleeps 8–15. The book has 500 of 600 pages, hits for 10–15 and heals 5–20."""

import pytest

from kibitz_engines import IllegalMove
from kibitz_engines.roguelike.player import Player
from kibitz_engines.roguelike.weapon import Weapon
from support.roguelike import Desk, a_book

QUESTION = [0.5, 0.25, 0.125, 0.75]
ANSWER = 500 * 75 + 250 * 13


def skilled(subject, **changes):
    return a_book(subject=subject, intent="skill", **changes)


@pytest.mark.parametrize(("rolls", "hp", "pages"), [([0, 0], 90, 473), ([10, 5], 85, 463)])
def test_an_attack_adds_the_weapon_and_lands_after_the_book_moves(rolls, hp, pages):
    desk = Desk(weapon=Weapon(damage=7))
    run = desk.play("attack", rolls=rolls)
    assert (run.player.hp, run.book.pages, desk.events) == (hp, pages, ["hurt", "attack"])


def test_a_player_who_falls_lands_nothing():
    desk = Desk(a_book(pages=1), player=Player(hp=4))
    run = desk.play("attack")
    assert (run.player.hp, run.book.pages, desk.menu) == (0, 1, [])
    assert desk.fields["status"] == "lost"
    assert desk.fields["summary"] == {"stage": 1, "days": 1, "pages": 0, "peak_level": 1, "cause": "hp"}


@pytest.mark.parametrize(("pages", "then"), [(500, 500 + 20 - 25), (595, 600 - 25)])
def test_pages_are_forgotten_up_to_the_maximum_before_the_attack_lands(pages, then):
    assert Desk(a_book(intent="heal", pages=pages)).play("attack", rolls=[5, 15]).book.pages == then


def test_a_shield_wastes_the_attack_and_its_review():
    run = Desk(a_book(intent="shield"), player=Player(reviewed=True)).play("attack")
    assert (run.book.pages, run.player.reviewed) == (500, False)


def test_a_review_multiplies_one_attack_by_two_and_a_half_and_does_not_stack():
    desk = Desk(weapon=Weapon(damage=4))
    desk.play("review", book=[0])
    desk.play("review", book=[0])
    desk.play("guard", book=[0])
    assert desk.play("attack", rolls=[1, 0], book=[0]).book.pages == 500 - 63  # 25 × 2.5 is 62.5
    assert desk.play("attack", rolls=[1, 0]).book.pages == 500 - 63 - 25


@pytest.mark.parametrize("book", [a_book(), skilled("philosophy"), skilled("korean")])
def test_a_guard_blocks_all_that_the_book_would_take(book):
    desk = Desk(book)
    assert desk.play("guard").player.hp == 100
    assert desk.events == ["guard", "blocked"]


def test_a_guard_lasts_one_day_and_does_not_stop_forgetting():
    desk = Desk(a_book(intent="heal"))
    assert desk.play("guard", rolls=[0], book=[0]).book.pages == 505
    assert desk.play("review", rolls=[0]).player.hp == 90


@pytest.mark.parametrize(("hp", "then"), [(50, 50 + 15 + 6), (90, 100)])
def test_sleep_heals_up_to_the_maximum_while_the_book_waits(hp, then):
    run = Desk(player=Player(hp=hp), weapon=Weapon(heal=6)).play("sleep", rolls=[7], book=[])
    assert (run.player.hp, run.book.intent, run.book.days_left, run.days_used) == (then, "attack", 40, 1)


def test_the_intent_is_drawn_anew_after_the_book_moves():
    assert Desk().play("guard", book=[99]).book.intent == "skill"


def test_fleeing_costs_a_day_and_ten_max_hp_and_brings_a_fresh_book_of_the_same_stage():
    run = Desk(player=Player(hp=3), stage=2).play("flee", book=[80, 0.0, 0])
    assert (run.player.hp, run.player.max_hp, run.stage, run.days_used) == (90, 90, 2, 1)
    assert (run.book.subject, run.book.pages, run.book.days_left) == ("pe", 39 + 20, 29)


def test_fleeing_is_refused_at_a_max_hp_of_ten():
    assert "flee" in Desk(player=Player(hp=11, max_hp=11)).menu
    desk = Desk(player=Player(hp=10, max_hp=10))
    with pytest.raises(IllegalMove, match="Choose from: attack, sleep, review, guard"):
        desk.play("flee")
    assert desk.run.days_used == 0


@pytest.mark.parametrize(("subject", "hp", "then"), [("philosophy", 99, 50), ("philosophy", 1, 1), ("korean", 99, 75)])
def test_philosophy_takes_half_and_korean_a_quarter_rounded_down(subject, hp, then):
    assert Desk(skilled(subject), player=Player(hp=hp)).play("review").player.hp == then


def test_pe_raises_max_hp_by_the_pages_left_before_the_attack_lands():
    player = Desk(skilled("pe")).play("attack").player
    assert (player.hp, player.max_hp) == (100, 600)


def test_english_lands_another_roll_which_a_review_does_not_multiply():
    run = Desk(skilled("english"), player=Player(reviewed=True)).play("attack", rolls=[0, 10])
    assert run.book.pages == 500 - 50 - 30


def test_english_can_finish_a_book_on_a_day_of_guarding():
    assert Desk(skilled("english", pages=20)).play("guard").phase == "reward"


def test_maths_pauses_the_day_and_keeps_its_answer_secret():
    desk = Desk(skilled("maths"))
    run = desk.play("attack", question=QUESTION)
    assert (run.phase, run.book.pages, run.book.days_left, desk.menu) == ("question", 500, 41, ["answer"])
    assert desk.fields["question"] == {"a": 500, "b": 250, "c": 13, "d": 75, "text": "500 × 75 + 250 × 13"}
    assert desk.fields["actions"][0]["input"] == "value"
    assert str(ANSWER) not in str(desk.fields)


@pytest.mark.parametrize(("value", "hp"), [(ANSWER, 51 + 27), (ANSWER + 1, 51 - 25)])
def test_an_answer_heals_or_hurts_and_the_day_goes_on(value, hp):
    desk = Desk(skilled("maths"), player=Player(hp=51, max_hp=106))  # a quarter is 26.5
    desk.play("attack", rolls=[3], question=QUESTION)
    run = desk.play("answer", value)
    assert (run.player.hp, run.book.pages, run.book.days_left, run.days_used) == (hp, 477, 40, 1)
    assert (run.phase, desk.fields["question"]) == ("battle", None)


def test_a_guard_also_blocks_a_wrong_answer():
    desk = Desk(skilled("maths"))
    desk.play("guard")
    assert desk.play("answer", -1).player.hp == 100


def test_fatigue_compounds_from_day_to_day():
    desk = Desk(a_book(max_days=12, days_left=7))
    assert desk.play("sleep").book.damage == (20, 30)
    assert desk.play("sleep").book.damage == (48, 72)
    assert (desk.run.book.heal, desk.events) == ((9, 24), ["sleep", "due_soon"])


@pytest.mark.parametrize("way_out", ["attack", "flee"])
def test_cramming_is_taken_back_with_the_book(way_out):
    desk = Desk(a_book(pages=1, max_days=26, days_left=26), weapon=Weapon(type=1, damage=5, plus=1))
    assert desk.play("sleep").weapon.damage == 5 + (52 - 50) * 2
    assert desk.play("sleep").weapon.damage == 5 + (54 - 50) * 2
    assert desk.play(way_out).weapon.damage == 5


@pytest.mark.parametrize(
    ("book", "days_used", "stage", "kind", "cause"),
    [
        (a_book(days_left=1), 0, 1, "sleep", "due_date"),
        (a_book(days_left=1, pages=1), 0, 1, "attack", None),
        (a_book(), 98, 1, "sleep", None),
        (a_book(), 99, 1, "sleep", "term"),
        (a_book(), 99, 1, "flee", "term"),
        (a_book(pages=1), 99, 9, "attack", "term"),
        (a_book(pages=1, days_left=1), 99, 10, "attack", "won"),
    ],
)
def test_the_last_day_counts_in_full(book, days_used, stage, kind, cause):
    assert Desk(book, days_used=days_used, stage=stage).play(kind).cause == cause


def test_the_summary_counts_no_overkill():
    desk = Desk(a_book(pages=3), stage=10, days_used=41, pages_solved=9000, peak_level=70)
    desk.play("attack")
    assert desk.fields["status"] == "won"
    assert desk.fields["summary"] == {"stage": 10, "days": 42, "pages": 9003, "peak_level": 70, "cause": "won"}
