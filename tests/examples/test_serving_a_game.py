import shutil
import subprocess

import pytest

from kibitz_client import Client, Refused
from support.authored_games import SECRET
from support.deployed_games import stop
from support.processes import KIBITZ, ROOT, Server, clean_environment, free_port
from support.waiting import until

ALARM = ["--game", "support.authored_games:Alarm"]


def happenings(board):
    return [event for event, _ in board.fields["events"]]


async def test_a_game_is_served_from_the_current_folder_beside_the_installed_ones(launch, tmp_path):
    shutil.copy(ROOT / "examples/tictactoe/tictactoe.py", tmp_path / "noughts.py")
    server = Server(tmp_path, "kibitz.db", "--game", "noughts:TicTacToe")
    # As with the `kibitz` command, and unlike `python -m`, Python does not put the folder on the path.
    server.env["PYTHONSAFEPATH"] = "1"
    async with Client(launch(server).url) as client:
        games = {game["name"]: game for game in await client.games()}
    assert {"tictactoe", "roguelike"} <= set(games)
    assert (games["tictactoe"]["modes"], games["tictactoe"]["max_seats"]) == (["versus"], 2)
    assert "turn_seconds" in str(games["tictactoe"]["options"])


async def test_the_start_says_which_version_new_rounds_take_and_warns_of_a_forgotten_one(launch, tmp_path):
    subclasses = "class Second(TicTacToe):\n    version = 2\nclass Third(Second):\n    pass\n"
    (tmp_path / "noughts.py").write_text((ROOT / "examples/tictactoe/tictactoe.py").read_text() + subclasses)
    listed = "noughts:TicTacToe,noughts:Second,noughts:Third,noughts:TicTacToe"
    server = launch(Server(tmp_path, "kibitz.db", "--game", listed))
    await until(lambda: "Warning" in server.log)
    assert [line for line in server.log.splitlines() if line.startswith(("Game", "Warning"))] == [
        "Game tictactoe: version 1 for new rounds, and 2 for rounds in play",
        "Warning: noughts:Third replaces noughts:Second, even in rounds in play, as both are tictactoe version 2. "
        "To serve both, give one another `version`.",
    ]


def failed_start(folder, *flags, **env):
    command = [*KIBITZ, "serve", "--port", str(free_port()), *flags]
    ended = subprocess.run(
        command, cwd=folder, env=clean_environment(**env), capture_output=True, text=True, timeout=60
    )
    assert ended.returncode != 0
    return ended.stderr


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import no_such_library", "No module named 'no_such_library'"),
        ("class Chess:\n    pass", "not a subclass"),
    ],
)
def test_a_game_that_cannot_be_loaded_stops_the_start_with_its_name_and_the_cause(tmp_path, source, cause):
    (tmp_path / "my_chess.py").write_text(source)
    complaint = failed_start(tmp_path, "--game", "my_chess:Chess")
    assert "my_chess:Chess" in complaint
    assert cause in complaint


def test_so_does_an_installed_one(tmp_path):
    (tmp_path / "my_chess.py").write_text("1 / 0")
    (metadata := tmp_path / "my_chess-1.dist-info").mkdir()
    (metadata / "METADATA").write_text("Name: my-chess\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text("[kibitz.games]\nchess = my_chess:Chess\n")
    complaint = failed_start(tmp_path, PYTHONPATH=str(tmp_path))
    assert "my_chess:Chess" in complaint
    assert "ZeroDivisionError" in complaint


async def test_a_game_that_raises_costs_only_that_move_on_every_process(serve, redis):
    one, other = (serve(*ALARM, store=redis.url) for _ in range(2))
    async with Client(one.url) as here, Client(other.url) as there:
        seat = await here.create("alarm")
        async with here.play(seat) as player, there.watch(seat.room) as spectator:
            await player.move({"kind": "poke"})
            with pytest.raises(Refused) as refused:
                await player.move({"kind": "crash"})
            await player.move({"kind": "poke"})
            await spectator.until(lambda: spectator.board == player.board)
        assert refused.value.code == "internal"
        assert happenings(player.board) == ["poke", "poke"]
        other.restart()
        assert (await there.view(seat.room)).boards["main"] == player.board
    assert "RuntimeError" in one.log
    assert SECRET not in refused.value.message + one.log + other.log


async def test_a_round_is_ended_when_its_game_has_a_new_version(serve, store):
    server = serve(*ALARM, store=store)
    async with Client(server.url) as client:
        seat = await client.create("alarm")
        async with client.play(seat) as player:
            await player.move({"kind": "poke"})
        stop(server)
        server.env["ALARM_VERSION"] = "2"
        server.start()
        async with client.play(seat) as player:
            await player.until(lambda: player.board.finished)
            assert (player.board.status, player.view.room["phase"]) == ("ended", "finished")
            with pytest.raises(Refused) as refused:
                await player.move({"kind": "poke"})
            assert refused.value.code == "game_over"
            await player.restart()
            await player.move({"kind": "poke"})
            assert (player.view.room["round"], happenings(player.board)) == (2, ["poke"])
