import pytest

from kibitz_engines import IllegalMove
from kibitz_engines.roguelike.player import Player
from kibitz_engines.roguelike.tables import Growth
from kibitz_engines.roguelike.weapon import Weapon
from support.roguelike import Desk, a_book


def at_reward(player=None, **run):
    """Stage 3 is cleared, in English, whose v is 5."""
    book = a_book(subject="english", pages=0)
    return Desk(book, phase="reward", stage=3, days_used=9, levels_gained=9, player=player or Player(level=10), **run)


def test_clearing_a_stage_gives_levels_and_one_sleep_roll():
    desk = Desk(a_book(subject="english", pages=1), stage=3, player=Player(hp=50), weapon=Weapon(heal=4))
    run = desk.play("attack", rolls=[0, 0], reward=[0.5, 0.5, 0.0, 0.5, 0.5, 2])
    up = 3 + 3 + 6  # R(5) and 5 / 2 are both 2.5
    assert run.player == Player(hp=40 + 22 + 4, level=1 + up, damage=(32, 42), heal=(20, 39))
    assert (run.phase, run.stage, run.peak_level, desk.menu) == ("reward", 3, 13, ["rest", "enhance", "draw"])


@pytest.mark.parametrize(("hp", "then"), [(10, 10 + 47), (100, 131)])
def test_rest_raises_max_hp_and_heals_half_as_much_again(hp, then):
    run = at_reward(Player(hp=hp)).play("rest", reward=[0.2])  # g is 10 + 15 + 6, and 1.5g is 46.5
    assert (run.player.hp, run.player.max_hp) == (then, 131)
    assert (run.phase, run.stage, run.days_used) == ("battle", 4, 9)


def test_enhancing_costs_two_levels_and_the_plus_and_the_weapon_then_grows():
    run = at_reward(weapon=Weapon(plus=2, chance=65)).play("enhance", reward=[64])
    assert (run.player.level, run.player.damage, run.player.heal) == (6, (12, 18), (4, 7))
    assert run.weapon == Weapon(plus=3, chance=59, damage=11 + 14, heal=11)  # 9 × 3 × 0.5 is 13.5


def test_a_failed_enhancement_still_costs():
    desk = at_reward()
    run = desk.play("enhance", reward=[80])
    assert (run.player.level, run.weapon, desk.events) == (8, Weapon(), ["enhance_failed", "book"])


def test_a_willpower_weapon_grows_with_the_max_hp_after_a_rest():
    desk = at_reward(weapon=Weapon(type=Growth.WILLPOWER, plus=1))
    assert desk.play("rest", reward=[0.58]).weapon.damage == 23  # 150 × 3 / 20


@pytest.mark.parametrize(("level", "menu"), [(2, ["rest"]), (3, ["rest", "draw"]), (4, ["rest", "enhance", "draw"])])
def test_a_cost_must_leave_level_1(level, menu):
    assert at_reward(Player(level=level), weapon=Weapon(plus=1)).menu == menu


def test_drawing_costs_two_levels_and_waits_for_a_decision():
    desk = at_reward()
    run = desk.play("draw", offer=[99, 1])
    assert (run.player.level, run.phase, run.stage, desk.menu) == (8, "offer", 3, ["take", "keep"])
    offer = {"name": "Answer Key", "grade": "H", "type": 0, "plus": 0, "damage": 200, "heal": 100, "chance": 80}
    assert desk.fields["offer"] == offer
    with pytest.raises(IllegalMove):
        desk.play("rest")
    desk.play("take")
    assert (desk.fields["weapon"], desk.fields["offer"], run.stage, run.days_used) == (offer, None, 4, 9)


def test_a_kept_weapon_grows_once():
    desk = at_reward(weapon=Weapon(plus=2))
    desk.play("draw")
    assert desk.play("keep").weapon == Weapon(plus=2, damage=9)
