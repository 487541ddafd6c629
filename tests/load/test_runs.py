import json
import signal

import pytest

from kibitz_client import Client, Refused
from kibitz_client.load.report import FAULTS
from support.command import ended, kibitz, read_until, started
from support.docs import code_blocks
from support.processes import free_port
from support.waiting import until
from support.wire import metric

BRIEFLY = ("--ramp", "0.5", "--duration", "1.5", "--json", "r.json")
HOSTILE = "<script>[red]\\u001b[2J"
EVERY_MODE = f"""
rate = 15
churn = 60
processes = 2
rooms = 1
[[group]]
game = ["minesweeper", "wordle", "roguelike"]
rooms = 3
[[group]]
name = "{HOSTILE}"
players = 3
[[group]]
name = "race"
mode = "race"
game = "wordle"
players = 3
[[group]]
game = "cards"
players = 3
[[group]]
name = "crowd"
game = "roguelike"
spectators = 101
churn = 0
"""
AUDIENCES = """
ramp = 1
duration = 2
rooms = 1
[[group]]
game = ["minesweeper", "wordle", "roguelike"]
rooms = 3
voters = 6
vote_ms = "700ms"
[[group]]
name = "flood"
talkers = 6
talk_rate = 30
spectators = 8
"""


def report_in(folder):
    return json.loads((folder / "r.json").read_text())


def notices(report):
    return {notice["code"] for notice in report["notices"]}


async def test_a_sound_server_passes_in_every_mode_under_churn(serve, tmp_path):
    server = serve("--no-rate-limits", "--game", "support.authored_games:Cards")
    (tmp_path / "s.toml").write_text(EVERY_MODE)
    flags = ("--ramp=2", "--duration=2", "--json=r.json", "--html=r.html", "--max-p99=1m", "--header=X-Login: secret")
    run = await kibitz(server.url, "load", "s.toml", *flags, cwd=tmp_path)
    report, page = report_in(tmp_path), (tmp_path / "r.html").read_text()
    assert run.status == 0, run.out
    assert len(report["workers"]) == 2
    assert report["total"]["connected"] == report["total"]["clients"] == 126
    assert report["total"]["times_ms"]["reconnect"]["count"] > 0
    assert all(room["moves_checked"] and room["boards_checked"] for room in report["rooms"])
    # The crowd was in another process than its player.
    crowd = report["groups"]["crowd"]
    assert 0 < crowd["times_ms"]["move_to_viewer"]["count"] <= 101 * crowd["moves"]["acked"]
    assert "\x1b" not in run.out and "<script>[red]" in run.out
    assert "<script>" not in page and "secret" not in page + json.dumps(report)
    async with Client(server.url) as client:
        with pytest.raises(Refused, match="unknown_room"):
            await client.view(report["rooms"][0]["id"])


async def test_play_moves_to_another_address_when_a_server_is_killed(serve, redis, tmp_path):
    doomed, spare = (serve("--no-rate-limits", store=redis.url) for _ in range(2))
    flags = ("--url", doomed.url, "--url", spare.url, "--rooms=4", "--rate=20", "--ramp=0.5", "--duration=1h")
    async with started(spare.url, "load", *flags, "--json=r.json", cwd=tmp_path) as child:
        await until(lambda: _has_moves(doomed, 10))
        doomed.kill()
        await until(lambda: _has_moves(spare, 80))
        child.send_signal(signal.SIGINT)
        run = await ended(child)
    report = report_in(tmp_path)
    assert run.status == 0, run.out
    assert report["total"]["errors"]["close_1006"] >= 2
    assert "stopped_early" in notices(report)
    assert all(room["longest_gap_ms"] > 0 for room in report["rooms"])


async def test_crowds_vote_and_spectators_talk_through_two_servers(serve, redis, tmp_path):
    urls = ",".join(serve("--no-rate-limits", store=redis.url).url for _ in range(2))
    (tmp_path / "s.toml").write_text(AUDIENCES)
    flags = ("--url", urls, "--json=r.json", "--html=r.html", "--max-poll-p99=1m")
    run = await kibitz(urls, "load", "s.toml", *flags, cwd=tmp_path)
    report = report_in(tmp_path)
    assert run.status == 0, run.out
    *crowds, flood = report["groups"].values()
    for crowd in crowds:
        votes = crowd["votes"]
        assert 0 < votes["counted"] == votes["sent"] - votes["stale"] - votes["voided"]
        assert crowd["errors"] == {}
    assert report["total"]["times_ms"]["poll_to_viewer"]["count"] > 0
    chat = flood["chat"]
    assert chat["lines_refused"] > 0 and 0 < chat["lines_heard"] == chat["lines_sent"] - chat["lines_refused"]
    assert 0 < flood["one_viewer_per_s"]["chat_bytes"] < flood["one_viewer_per_s"]["bytes"]
    assert "Votes lost" in run.out and "Lines lost" in (tmp_path / "r.html").read_text()


async def _has_moves(server, count):
    return await metric(server.url, "moves_total") >= count


async def test_a_server_that_never_comes_back_fails_the_run_in_bounded_time(serve, tmp_path):
    server = serve()
    flags = ("--rooms=1", "--rate=20", "--ramp=0", "--duration=3", "--settle=0.5", "--json=r.json")
    async with started(server.url, "load", *flags, cwd=tmp_path) as child:
        await read_until(child.stderr, "Playing")
        server.kill()
        run = await ended(child)
    report = report_in(tmp_path)
    assert run.status == 3
    assert report["checks"]["unchecked"] > 0
    assert {"behind", "rooms_left"} <= notices(report)
    assert report["rooms"][0]["gaps"][0]["url"] == server.url
    assert report["total"]["times_ms"]["move_to_ack"]["count"] == 60


async def test_it_says_when_it_was_rate_limited_and_thresholds_set_the_status(serve, tmp_path):
    server = serve("--messages-per-second", "10", "--message-burst", "20")
    (tmp_path / "flags.py").write_text(code_blocks("reference/load-testing.md", "python")[0])
    flags = ("--rooms=1", "--rate=40", "--script=flags.py", "--max-errors=0", "--max-p99=0", "--max-gap=1h")
    run = await kibitz(server.url, "load", *BRIEFLY, *flags, cwd=tmp_path)
    report = report_in(tmp_path)
    assert run.status == 3
    assert [report["checks"][check] for check in FAULTS] == [0, 0, 0, 0]
    verdicts = {limit["key"]: limit["passed"] for limit in report["thresholds"]}
    assert verdicts == {"max_p99": False, "max_gap": True, "max_errors": False}
    assert "rate_limited" in notices(report) and "--no-rate-limits" in run.out


async def test_it_says_when_it_was_the_bottleneck(one_server, tmp_path):
    (tmp_path / "slow.py").write_text("import time\ndef think(board, seat):\n    time.sleep(0.3)")
    run = await kibitz(one_server.url, "load", *BRIEFLY, "--rooms=1", "--script=slow.py:think", cwd=tmp_path)
    assert {"tester_busy", "no_moves"} <= notices(report_in(tmp_path))
    assert run.status == 3


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--script=broken.py"], "broken.py, line 2: KeyError: 'nothing'"),
        (["--game=chess"], "`game`: the server has no 'chess'"),
        (["-o", "dificulty=expert"], "`options` of minesweeper: "),
        (["--json=missing/r.json"], "cannot write missing/r.json"),
    ],
)
async def test_a_run_that_cannot_go_on_ends_with_one_line(one_server, tmp_path, flags, message):
    (tmp_path / "broken.py").write_text("def choose(board):\n    return board.fields['nothing']")
    run = await kibitz(one_server.url, "load", "--ramp=0", "--rooms=1", *flags, cwd=tmp_path)
    assert run.status == 1
    assert message in run.err.splitlines()[-1]


async def test_no_server_is_a_quick_error():
    run = await kibitz(f"http://127.0.0.1:{free_port()}", "load")
    assert run.status == 1 and "Cannot reach" in run.err


async def test_the_documented_scenario_runs(one_server, tmp_path):
    (tmp_path / "storm.toml").write_text(code_blocks("reference/load-testing.md", "toml")[0])
    smaller = ("--spectators=5", "--join-at=0.2", "--join-over=0.2", "--max-p99=1m", "--processes=1", "--keep-rooms")
    run = await kibitz(one_server.url, "load", "storm.toml", "--url", one_server.url, *BRIEFLY, *smaller, cwd=tmp_path)
    report = report_in(tmp_path)
    assert run.status == 0, run.out
    (storm,) = [room["id"] for room in report["rooms"] if room["group"] == "storm"]
    async with Client(one_server.url) as client:
        assert (await client.view(storm)).boards["main"].fields["mines"] == 99


async def test_a_bot_whose_guesses_the_dictionary_refuses_is_warned_of(serve, tmp_path):
    (tmp_path / "words.txt").write_text("perro\ngatos\nnieve\n")
    url = serve("--no-rate-limits", "--words", "words.txt").url
    (tmp_path / "s.toml").write_text(
        'game = "wordle"\nrooms = 2\nrate = 40\n[[group]]\nname = "lax"\n'
        '[[group]]\nname = "strict"\noptions = { known_words_only = true }'
    )
    run = await kibitz(url, "load", "s.toml", "--url", url, *BRIEFLY, cwd=tmp_path)
    [warning] = [notice["text"] for notice in report_in(tmp_path)["notices"] if notice["code"] == "script_refused"]
    assert "of strict, most often as unknown_word" in warning and "The game refused" in run.out
