from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import Struct

from kibitz_engines import Action, Board, Game, Options, Role, Seating, View
from kibitz_engines.roles import deal_roles, narrowed_limits, unfilled_roles
from kibitz_engines.state import LEAVERS_RANKED
from kibitz_testing import ContractError, check_game
from support import seated_games
from support.docs import code_blocks

ROLES = st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2) | st.none()), min_size=1, max_size=4).map(
    lambda sizes: tuple(
        Role(f"role {n}", f"team {n % 2}", fewest, None if extra is None else max(1, fewest + extra))
        for n, (fewest, extra) in enumerate(sizes)
    )
)


@given(ROLES, st.data())
def test_a_deal_fills_every_role_within_its_limits_whatever_was_picked(roles, data):
    seating = Seating(roles=roles)
    fewest, most = narrowed_limits(seating, 1, 12)
    seats = [str(n) for n in range(data.draw(st.integers(fewest, most)))]
    picks = data.draw(st.dictionaries(st.sampled_from(seats), st.sampled_from([role.name for role in roles])))
    dealt = deal_roles(seating, seats, picks)
    taken, picked = Counter(dealt.values()), Counter(picks.values())
    assert dealt.keys() == set(seats)
    assert all(role.fewest <= taken[role.name] <= (role.most or 12) for role in roles)
    if all(picked[role.name] <= (role.most or 12) for role in roles) and len(unfilled_roles(seating, picks)) <= len(
        seats
    ) - len(picks):
        assert picks.items() <= dealt.items()


@pytest.mark.parametrize(
    "wrong",
    [{"away_seconds": 0}, {"away_seconds": 3601}, {"roles": (Role("a"), Role("a"))}, {"roles": (Role("a", fewest=2),)}],
)
def test_a_seating_that_cannot_work_is_refused_where_it_is_written(wrong):
    with pytest.raises(ValueError, match=r"away_seconds|role"):
        Seating(**wrong)


class Pace(Options):
    seconds: int = 30
    label: str | None = None


class Match(Struct):
    paces: list[Pace]


class Hop(Action):
    pass


class Hopping(Game[Options, Hop]):
    """Its first cell moves, so a loaded board lists its cells in another order."""

    name = "hopping"

    n: int = 0

    def apply(self, action, turn):
        self.n += 1

    def view(self):
        cells = [{"row": 0, "col": self.n, "text": "a"}, {"row": 1, "col": 0, "text": "b"}]
        return View({"status": "playing", "pace": Pace(), "match": Match([Pace(label="x")])}, cells)


def test_a_piece_that_moves_raises_no_alarm():
    assert check_game(Hopping, rounds=2, steps=5).moves == 20


def test_options_in_a_view_have_their_defaults():
    fields = Board.start(Hopping).fields
    assert (fields["pace"], fields["match"]) == (
        {"seconds": 30, "label": None},
        {"paces": [{"seconds": 30, "label": "x"}]},
    )


class ForgetsLatecomers(seated_games.Plain):
    seating = Seating(late_join=True)

    def private_view(self, seat):
        return View({"place": self.about["seats"].index(seat)})


class RolesInCoop(seated_games.Teams):
    modes = ("versus", "coop")


def chatter(player):
    return {"kind": "say", "word": "1"}


@pytest.mark.parametrize(
    ("game", "check", "words"),
    [
        (ForgetsLatecomers, "seating", "`on_join`"),
        (RolesInCoop, "declaration", "versus"),
    ],
)
def test_check_game_finds_a_forgotten_latecomer_and_roles_outside_versus(game, check, words):
    with pytest.raises(ContractError, match=words) as raised:
        check_game(game, choose=chatter, steps=30)
    assert raised.value.check == check


def test_check_game_drives_every_hook_but_none_of_a_game_that_only_shares_their_names():
    report = check_game(seated_games.Listening, choose=chatter, steps=30)
    assert min(report.joins, report.leaves, report.aways, report.bot_moves) > 0
    report = check_game(seated_games.Lookalike, choose=chatter, steps=10)
    assert report.moves == 100 and report.joins + report.leaves + report.aways + report.bot_moves == 0


class InTurn(seated_games.Plain):
    """Has no `on_leave`, so its menu goes on naming a seat that has left."""

    seating = Seating()

    def view(self):
        menu = [{"label": "Hello", "action": seated_games.Say(), "seat": seat} for seat in self.about["seats"]]
        return View({**super().view().fields, "actions": menu})


class Duel(InTurn):
    max_seats = 2


def test_a_menu_may_name_a_leaver_only_where_that_ends_the_round():
    assert check_game(Duel, steps=10).leaves > 0
    with pytest.raises(ContractError, match="has left") as raised:
        check_game(InTurn, steps=10)
    assert raised.value.check == "seating"


def test_a_board_does_not_grow_for_ever_with_those_who_come_and_go():
    board = Board.start(seated_games.Hosted)
    for seat in map(str, range(3, 3 + LEAVERS_RANKED + 20)):
        board.join(seat, "Passer-by")
        board.leave(seat)
    assert len(board.seat_standings()) == 1 + LEAVERS_RANKED
    assert {"2", seat} <= board.seat_standings().keys()


def test_the_games_on_the_seats_page_keep_the_contract():
    exec("".join(code_blocks("reference/seats.md", "python")), page := {"__name__": "page"})
    with pytest.warns(UserWarning, match="cannot be imported"):
        report = check_game(page["Metronome"])
    assert report.endings == {"ended": 10} and report.bot_moves > 0
