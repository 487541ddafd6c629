import pytest

from kibitz_client import Seat
from kibitz_client.load.errors import LoadError
from kibitz_client.load.reading import GROUP_KEYS, RUN_KEYS, read_scenario
from kibitz_client.load.rooms import MadeRoom, deal
from kibitz_client.load.script import load_script
from kibitz_protocol import BoardView, RoomView
from support.processes import ROOT


@pytest.fixture
def read(tmp_path):
    def read(text, **flags):
        (tmp_path / "s.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_scenario(tmp_path / "s.toml", flags)

    return read


def test_the_default_is_a_short_run_on_this_machine():
    scenario = read_scenario(None, {})
    assert (scenario.url, scenario.duration, len(scenario.groups)) == (["http://127.0.0.1:8000"], 10, 1)


def test_flags_win_over_groups_and_groups_over_the_top(read):
    scenario = read("rooms = 5\nrate = 1\nplayers = 2\n[[group]]\nrate = 3\nrooms = 7\n[[group]]", rooms="9")
    assert [(g.name, g.rooms, g.rate, g.players) for g in scenario.groups] == [
        ("minesweeper", 9, 3, 2),
        ("minesweeper 2", 9, 1, 2),
    ]


def test_several_games_share_the_rooms(read):
    groups = read('game = "Wordle, roguelike,minesweeper"\nrooms = 200').groups
    assert [(group.name, group.rooms) for group in groups] == [("wordle", 67), ("roguelike", 67), ("minesweeper", 66)]


def test_a_file_from_notepad_with_units_is_read(read):
    scenario = read(
        '\ufeffduration = "2m"\r\n\r\nmax_p99 = "1.5 s"\r\nramp = "500ms"\r\nurl = "localhost:9/games/"\r\n'
    )
    assert (scenario.duration, scenario.max_p99, scenario.ramp) == (120, 1500, 0.5)
    assert scenario.url == ["http://localhost:9/games"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("spectator = 3", "unknown key `spectator`. Did you mean `spectators`?"),
        ("[[groups]]", "Did you mean `group`?"),
        ("[[group]]\n[[group]]\nrooms = 0", "[[group]] 2: `rooms`: Expected a whole number >= 1, not 0"),
        ("[[group]]\nduration = 3", "`duration` is for the whole run"),
        ("matches = true\nspectators = 3", "`spectators` cannot be set with `matches`"),
        ('matches = true\nmode = "coop"', "`mode` must be race or versus"),
        ("rooms = 1.5", "`rooms`: Expected a whole number"),
        ("rooms = true", "`rooms`: Expected a whole number"),
        ('rate = "fast"', "`rate`: Expected a number, not 'fast'"),
        ("rate = nan", "`rate`"),
        ("duration = inf", "`duration`: Expected a number <= 86400"),
        ('duration = "soon"', "`duration`: Expected a time such as"),
        ('mode = "duel"', "`mode`: Expected solo, coop, versus, race or crowd"),
        ('mode = "crowd"', "needs `voters`"),
        ('voters = 3\nmode = "race"', "`voters` play in the mode crowd"),
        ("voters = 3\ntalkers = 2\nspectators = 4", "`spectators` must be at least `voters` plus `talkers`, 5"),
        ("matches = true\nvoters = 3", "`voters` cannot be set with `matches`"),
        ('vote_ms = "5ms"', "`vote_ms`: Expected a whole number >= 100"),
        ('line = " "', "`line`: Expected some text"),
        ('mode = "solo"\nplayers = 2', "`players` must be 1"),
        ("game = 3", "`game` must be"),
        ("group = 3", "`group` must be"),
        ("options = 3", "`options`"),
        ("options = { seed = 2026-01-01 }", "`options`"),
        ('url = "ftp://x"', "`url`"),
        ("url = []", "`url`"),
        ('headers = { A = "b\\nc" }', "`headers"),
        ("join_at = 10", "`join_at` plus `join_over` must be less than `duration`"),
        ("join_over = 1", "`join_over` needs `join_at`"),
        ("# Nothing yet\n", "has no keys"),
        ("rooms = ", "not valid TOML"),
        ("rooms = 1".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_mistake_names_its_key(read, text, message):
    with pytest.raises(LoadError) as error:
        read(text)
    assert message in str(error.value)


def test_every_key_is_documented():
    page = (ROOT / "docs/reference/load-testing.md").read_text()
    assert [key for key in (*RUN_KEYS, *GROUP_KEYS) if f"`{key}`" not in page] == []


def test_a_script_is_found_beside_its_scenario_and_gets_what_it_asks_for(read, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "mine.py").write_text("def go(board, seat, private):\n    return {seat: private.fields['card']}")
    choose = load_script(read('script = "mine.py:go"').groups[0].script)
    assert choose(RoomView(1, {}, {"main": BoardView(), "private": BoardView({"card": 7})}), "2") == {"2": 7}


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (None, "there is no file"),
        ("x = 1", "has no plain function `choose`"),
        ("async def choose(board): ...", "has no plain function `choose`"),
        ("\nimport not_there", "line 2: ModuleNotFoundError"),
        ("def choose(board): return 'attack'", "must return a dict or None"),
    ],
)
def test_a_broken_script_says_why(tmp_path, monkeypatch, source, message):
    monkeypatch.syspath_prepend(tmp_path)
    if source:
        (tmp_path / "s.py").write_text(source)
    with pytest.raises(LoadError, match=message):
        load_script(str(tmp_path / "s.py"))(RoomView(1, {}, {"main": BoardView()}), "1")


@pytest.mark.parametrize("processes", [1, 2, 3, 8])
def test_each_client_is_dealt_once_and_crowds_are_apart_from_players(read, processes):
    scenario = read("[[group]]\nrooms = 2\nspectators = 1001\n[[group]]\nrooms = 5", processes=processes)
    made = [
        MadeRoom(group, [Seat(f"{group}-{n}", "1", "t")]) for group, count in enumerate((2, 5)) for n in range(count)
    ]
    workers = deal(scenario, made, [])
    shares = [share for worker in workers for share in worker]
    assert sorted(n for share in shares if share.group == 0 for n in share.spectators) == list(range(2002))
    assert sorted(seat.room for share in shares for seat in share.players.values()) == [room.id for room in made]
    mixed = [w for w in workers if any(s.players for s in w) and any(len(s.spectators) > 100 for s in w)]
    assert len(mixed) == (processes == 1)
