import pytest

from kibitz_client.bots.roguelike import choose
from kibitz_engines.diffing import detached
from kibitz_engines.roguelike.player import Player
from kibitz_engines.roguelike.weapon import Weapon
from kibitz_protocol import BoardView
from support.roguelike import Desk, a_book


def choice(desk):
    return choose(BoardView.of({"fields": detached(desk.fields)}))


@pytest.mark.parametrize(
    ("book", "player", "kind"),
    [
        (a_book(), Player(hp=15, reviewed=True), "guard"),
        (a_book(), Player(hp=16, reviewed=True), "attack"),
        (a_book(), Player(), "review"),
        (a_book(pages=20), Player(), "attack"),
        (a_book(pages=20, intent="shield"), Player(), "review"),
        (a_book(intent="shield"), Player(reviewed=True), "guard"),
    ],
)
def test_it_guards_a_lethal_blow_and_never_attacks_a_shield(book, player, kind):
    assert choice(Desk(book, player=player)) == {"kind": kind}


def test_it_answers_a_question_rightly():
    desk = Desk(a_book(subject="maths", intent="skill"))
    desk.play("review")
    desk.play(**choice(desk))
    assert desk.events == ["right_answer"]


@pytest.mark.parametrize(("level", "kind"), [(2, "rest"), (3, "enhance")])
def test_it_enhances_when_it_can_pay(level, kind):
    assert choice(Desk(phase="reward", player=Player(level=level))) == {"kind": kind}


@pytest.mark.parametrize(("damage", "kind"), [(5, "keep"), (200, "take")])
def test_it_takes_only_a_stronger_weapon(damage, kind):
    assert choice(Desk(phase="offer", weapon=Weapon(damage=30), offer=Weapon(damage=damage))) == {"kind": kind}
