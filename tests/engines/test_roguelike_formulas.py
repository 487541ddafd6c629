"""Each expected value is worked out from the rules, not read from the engine."""

from collections import Counter

import pytest

from kibitz_engines import Randomness
from kibitz_engines.roguelike.book import Book
from kibitz_engines.roguelike.dice import rounded, up_to
from kibitz_engines.roguelike.player import Player
from kibitz_engines.roguelike.run import Question
from kibitz_engines.roguelike.weapon import Weapon
from support.roguelike import Dice, a_book


@pytest.mark.parametrize(
    ("numerator", "denominator", "nearest"),
    [(51 * 74, 68, 56), (1, 2, 1), (5, 2, 3), (7, 3, 2), (8, 3, 3), (0, 9, 0), (2 * 10**20 + 1, 2, 10**20 + 1)],
)
def test_rounding_is_exact_and_takes_halves_up(numerator, denominator, nearest):
    assert rounded(numerator, denominator) == nearest


@pytest.mark.parametrize(("chance", "most", "drawn"), [(0.0, 10, 0), (0.24, 2, 0), (0.25, 2, 1), (0.25, 10, 3)])
def test_r_rounds_a_share_of_its_bound(chance, most, drawn):
    assert up_to(Dice(chance), most) == drawn


def test_r_reaches_its_bound():
    assert up_to(Dice(1 - 2**-53), 1000) == 1000


@pytest.mark.parametrize(
    ("stage", "ticket", "chance", "subject", "pages", "days", "damage"),
    [
        (1, 0, 0.0, "philosophy", 13 * 11, 53, (15, 20)),
        (2, 5, 0.25, "maths", 117 + 23 + 20, 47, (15, 20)),  # R(90) is 22.5
        (5, 20, 0.5, "english", 130 + 50 + 320, 50, (22, 27)),
        (9, 45, 0.999, "korean", 156 + 120 + 1280, 56, (32, 37)),
        (1, 80, 0.5, "pe", 26 + 10, 26, (6, 11)),
    ],
)
def test_a_book_follows_its_subject_and_stage(stage, ticket, chance, subject, pages, days, damage):
    assert Book.draw(stage, Dice(ticket, chance, 0)) == Book(
        subject, pages, pages, days, days, damage, (5, 20), "attack"
    )


def test_the_exam_has_4000_pages_and_60_days():
    assert Book.draw(10, Dice(45, 0)) == Book("korean", 4000, 4000, 60, 60, (35, 40), (5, 20), "attack")


def test_subjects_and_intents_come_at_their_odds():
    books = [Book.draw(1, Dice(ticket, 0.0, ticket)) for ticket in range(100)]
    subjects = {"philosophy": 5, "maths": 15, "english": 25, "korean": 35, "pe": 20}
    assert Counter(book.subject for book in books) == subjects
    assert Counter(book.intent for book in books) == {"attack": 45, "heal": 25, "shield": 20, "skill": 10}


@pytest.mark.parametrize(
    ("max_days", "days_left", "damage", "then_damage", "then_heal"),
    [
        (74, 68, (51, 56), (56, 61), (6, 21)),  # 55.5 and 60.94
        (30, 12, (5, 9), (13, 23), (8, 23)),  # k is 2.5: 12.5 and 22.5
        (60, 1, (16_666, 16_667), (999_960, 999_999), (65, 80)),
    ],
)
def test_fatigue_scales_with_the_days_left(max_days, days_left, damage, then_damage, then_heal):
    book = a_book(max_days=max_days, days_left=days_left, damage=damage)
    book.compound_fatigue()
    assert (book.damage, book.heal) == (then_damage, then_heal)


def test_gaining_levels_raises_the_low_end_and_then_widens_the_range():
    player = Player()
    player.gain_levels(3, Dice(0.9, 0.5, 0.1, 0.75))  # R(2) is 2, 1, 0 and 2
    assert (player.level, player.damage, player.heal) == (4, (26, 39), (8, 21))


@pytest.mark.parametrize(
    ("levels", "damage", "heal"), [(2, (16, 24), (6, 11)), (9, (2, 3), (0, 0)), (11, (0, 0), (0, 0))]
)
def test_losing_levels_never_goes_under_zero(levels, damage, heal):
    player = Player(level=12)
    player.lose_levels(levels)
    assert (player.level, player.damage, player.heal) == (12 - levels, damage, heal)


def test_losing_levels_keeps_the_high_end_at_or_over_the_low_end():
    player = Player(level=9, damage=(40, 41), heal=(30, 31))
    player.lose_levels(4)
    assert (player.damage, player.heal) == ((32, 32), (26, 26))


@pytest.mark.parametrize(
    ("grade", "at_stage_1", "at_stage_4", "chances"),
    [
        ("E", (5, 5), (14, 14), (72, 65)),
        ("D", (11, 8), (20, 17), (56, 39)),
        ("C", (19, 13), (31, 22), (60, 45)),
        ("B", (39, 24), (51, 36), (48, 29)),
        ("A", (45, 35), (60, 50), (32, 13)),
        ("S", (78, 78), (102, 102), (16, 3)),
        ("H", (20, 20), (80, 80), (40, 20)),
    ],
)
def test_enhancing_follows_the_grade(grade, at_stage_1, at_stage_4, chances):
    weapon = Weapon(grade=grade)
    weapon.enhance(1)
    assert (weapon.name, (weapon.damage, weapon.heal), weapon.chance) == ("Pencil+1", at_stage_1, chances[0])
    assert weapon.enhance(4) == at_stage_4
    assert (weapon.name, weapon.plus, weapon.chance) == ("Pencil+2", 2, chances[1])
    assert (weapon.damage, weapon.heal) == (at_stage_1[0] + at_stage_4[0], at_stage_1[1] + at_stage_4[1])


@pytest.mark.parametrize(("grade", "chance", "then"), [("E", 65, 59), ("H", 5, 3), ("D", 45, 32), ("S", 2, 1)])
def test_the_chance_rounds_halves_up_and_stays_at_least_1(grade, chance, then):
    weapon = Weapon(grade=grade, chance=chance)  # 58.5, 2.5, 31.5 (31.499… in floating point) and 0.4
    weapon.enhance(1)
    assert weapon.chance == then


@pytest.mark.parametrize(
    ("kind", "plus", "levels", "max_hp", "growth"),
    [
        (0, 1, 5, 100, 3),  # 2.5
        (0, 3, 8, 100, 12),
        (1, 3, 8, 100, 0),
        (2, 1, 8, 110, 17),  # 16.5
        (2, 2, 8, 200, 60),
        (3, 1, 4, 100, 3),  # 2.5
        (3, 3, 7, 100, 4),
    ],
)
def test_a_weapon_grows_by_its_type(kind, plus, levels, max_hp, growth):
    assert Weapon(type=kind, plus=plus).growth(levels, max_hp) == growth


@pytest.mark.parametrize(
    ("kind", "plus", "max_days", "days_left", "lent"),
    [(1, 0, 26, 25, 52 - 50), (1, 2, 25, 20, (63 - 60) * 3), (1, 0, 25, 19, 66 - 63), (2, 2, 25, 20, 0)],
)
def test_only_a_cramming_weapon_gains_as_the_days_go(kind, plus, max_days, days_left, lent):
    assert Weapon(type=kind, plus=plus).cramming(max_days, days_left) == lent  # 50 × 25 / 20 is 62.5


def test_grades_are_drawn_at_their_odds():
    grades = Counter(Weapon.draw(Dice(ticket, 0)).grade for ticket in range(100))
    assert grades == {"E": 35, "D": 25, "C": 15, "B": 10, "A": 8, "S": 5, "H": 2}


def test_every_weapon_of_the_rules_can_be_drawn_and_is_new():
    stream = Randomness.from_seed("stationery").stream()
    drawn = [Weapon.draw(stream) for _ in range(1000)]
    assert {(weapon.plus, weapon.chance) for weapon in drawn} == {(0, 80)}
    assert {(weapon.grade, weapon.damage, weapon.heal, weapon.type) for weapon in drawn} == {
        *[("E", 5, 6, 0), ("D", 5, 5, 1), ("D", 3, 10, 2), ("C", 10, 3, 0), ("C", 5, 5, 1), ("C", 5, 20, 2)],
        *[("B", 10, 30, 3), ("A", 20, 10, 0), ("S", 30, 20, 0), ("H", 15, 15, 3), ("H", 200, 100, 0)],
    }


def test_the_question_pairs_a_with_d_and_b_with_c():
    question = Question.draw(Dice(0.5, 0.25, 0.125, 0.75))
    assert question == Question(a=500, b=250, c=13, d=75)
    assert (question.text, question.answer) == ("500 × 75 + 250 × 13", 40_750)
