import pytest

from support.grids import Sweeping, places

WALL = "...*.. ...*.. ...*.."


@pytest.mark.parametrize("options", [{}, {"no_guess": False}])
def test_racers_start_from_the_same_opening(options):
    one, other, elsewhere = (Sweeping("race", key=key, difficulty="expert", **options) for key in "aab")
    assert one.view == other.view
    assert one.mines() == other.mines() != elsewhere.mines()
    assert one.view.cells[8, 15]["adjacent"] == 0
    assert one.fields.get("no_guess", False) == options.get("no_guess", True)


@pytest.mark.parametrize("no_guess", [False, True])
def test_a_daily_puzzle_is_one_board_whatever_the_first_click(no_guess):
    one, other = (Sweeping(shared=True, no_guess=no_guess) for _ in range(2))
    one.reveal(0, 0)
    other.reveal(8, 8)
    assert one.mines() == other.mines()


def test_a_race_on_a_chosen_layout_starts_from_an_opening():
    game = Sweeping.on(WALL, mode="race")
    assert (game.fields["status"], game.fields["revealed"]) == ("playing", 9)


def test_a_rival_sees_counts_and_no_cells():
    game = Sweeping.on(WALL, mode="race")
    game.flag(0, 3)
    game.reveal(1, 3)
    game.look_again()
    assert game.masked.cells == {}
    assert game.masked.fields == {
        "status": "lost",
        "rows": 3,
        "cols": 6,
        "mines": 3,
        "remaining_mines": 2,
        "revealed": 9,
        "elapsed_ms": 0,
        "rank": [1, 6],
        "rank_text": "9 of 15 cells",
    }


def test_a_loser_sees_only_the_exploded_mine_until_the_round_ends():
    game = Sweeping.on(WALL, mode="race")
    game.flag(0, 5)
    assert places(game.reveal(1, 3)) == [(1, 3)]
    game.look_again()
    assert [place for place, cell in game.view.cells.items() if "mine" in cell or "wrong" in cell] == [(1, 3)]
    assert "bbbv" not in game.fields
    game.end_round()
    assert [place for place, cell in game.view.cells.items() if "mine" in cell] == [(0, 3), (1, 3), (2, 3)]
    assert game.view.cells[0, 5]["wrong"]
    assert game.fields["bbbv"] == 2


def test_winners_rank_by_time_and_the_rest_by_cells_opened():
    fast, slow, further, lost, idle = games = [Sweeping.on(WALL, mode="race") for _ in range(5)]
    fast.reveal(0, 5, now=1250)
    slow.reveal(0, 5, now=90_000)
    further.reveal(0, 4)
    lost.reveal(0, 3, now=5)
    ranks = [game.masked.fields["rank"] for game in games]
    assert ranks[0] < ranks[1] < ranks[2] < ranks[3] == ranks[4]
    assert (fast.fields["rank_text"], idle.fields["rank_text"]) == ("1.25 s", "9 of 15 cells")


def test_a_time_limit_before_the_first_click_has_nothing_to_show():
    game = Sweeping()
    game.end_round()
    assert (game.fields["status"], game.view.cells) == ("ended", {})
