"""`kibitz serve --reload` without a browser. tests/test_installing.py has it with one."""

import os
import signal
from contextlib import chdir

import psutil
import pytest
from starlette.requests import Request

from kibitz_cli.reloading.watching import folders_to_watch
from kibitz_cli.scaffold.names import names_from
from kibitz_cli.scaffold.writing import write_package
from kibitz_client import Client, KibitzError, Refused
from kibitz_server.authoring.access import Exposure, exposure_of, is_from_author
from support.authoring import edit, reloading
from support.command import kibitz
from support.waiting import until
from support.wire import get, request

GAME = ["--game", "nim:Nim"]
TAKE = {"kind": "take", "count": 1}


@pytest.fixture
def project(tmp_path):
    with chdir(tmp_path):
        write_package(names_from("nim"))
    return tmp_path / "nim"


def have_ended(processes):
    try:
        return all(not each.is_running() or each.status() == psutil.STATUS_ZOMBIE for each in processes)
    except psutil.NoSuchProcess:
        return False


async def test_a_game_goes_on_through_an_authors_mistakes(project):
    rules = project / "nim/rules.py"
    async with reloading(project, *GAME) as server, Client(server.url) as client:
        seat = await client.create("nim", mode="versus")
        async with client.play(seat) as ann, client.play(await client.join(seat.room, seat.invite)) as bob:
            await ann.start()
            await ann.move(TAKE)
            # None of these is the author's code. The second is how Emacs marks a file with unsaved changes.
            (project / ".venv").mkdir()
            (project / ".venv/module.py").write_text("")
            (project / "nim/.#rules.py").symlink_to("someone@somewhere.1234")

            edit(rules, "MOST = 3", "MOST = = 3")
            problem = await until(server.problem)
            assert problem["kind"] == "not_loaded" and 'File "nim/rules.py", line 9' in problem["text"]
            assert server.log.count("Saved") == 1 and "Saved rules.py\n" in server.log
            await bob.move(TAKE)

            await server.restarted_by(lambda: edit(rules, "MOST = = 3", "MOST = 2"))
            assert await server.problem() is None
            # The new `view` shows with no move, although the round was sealed with the old one.
            await ann.until(lambda: len(ann.board.fields["actions"]) == 2)

            await server.restarted_by(lambda: edit(rules, "    waiting: str\n", "    waiting: str\n    score: int\n"))
            problem = await until(lambda: server.problem(seat.room))
            assert problem["kind"] == "unreadable" and "`score`" in problem["text"]
            assert await server.problem("another-room") is None

            mended = rules.read_text().replace("score: int", "score: int = 7")
            raising = mended.replace("self.sticks -=", "assert action.count == 1, 'the secret'; self.sticks -=")
            await server.restarted_by(lambda: edit(rules, rules.read_text(), raising))
            with pytest.raises(Refused):
                await ann.move({**TAKE, "count": 2})
            assert (await server.problem())["text"].endswith("AssertionError: the secret")
            await ann.move(TAKE)

        inspected = await get(server.url, path := f"/playground/rooms/{seat.room}")
        state = inspected["boards"]["main"]["state"]
        assert state == {
            "sticks": "12",
            "to_move": '"2"',
            "waiting": '"1"',
            "score": "7",
        }
        for headers in ({"Host": "example.org"}, {"Origin": "http://example.org"}, {"X-Forwarded-For": "127.0.0.1"}):
            for secret in ("/playground", "/playground/main.js", path):
                assert (await request(server.url, "GET", secret, headers=headers)).status_code == 404
            status = await request(server.url, "GET", "/reloading/status", headers=headers)
            assert status.json()["problem"]["text"] is None

        started, before = psutil.Process(server.child.pid).children(), server.log
        os.killpg(server.child.pid, signal.SIGINT)
        await until(lambda: server.child.poll() is not None and have_ended(started))
        assert server.child.returncode == 0 and server.log == before


async def test_it_outlives_a_game_that_is_broken_at_the_start_or_ends_the_process(project):
    rules = project / "nim/rules.py"
    edit(rules, "MOST = 3", "import os; MOST = tree")
    edit(rules, "        first, second =", "        os._exit(3)\n        first, second =")
    edit(rules, 'modes = ("versus",)', 'modes = ("solo",)')
    async with reloading(project, *GAME) as server:
        assert "NameError: name 'tree' is not defined" in (await server.problem())["text"]
        await server.restarted_by(lambda: edit(rules, "tree", "3"))
        async with Client(server.url) as client:
            with pytest.raises(KibitzError):
                await client.create("nim", public=True)
        assert "exited with 3" in (await until(server.problem))["text"]

        started = psutil.Process(server.child.pid).children()
        server.child.kill()
        await until(lambda: have_ended(started))


@pytest.mark.parametrize(
    ("flags", "why"), [(["--workers", 2], "Leave out --workers"), (["--game", "nim"], "Name a game as module:Class")]
)
async def test_flags_that_no_save_can_mend_end_the_command(tmp_path, one_server, flags, why):
    ended = await kibitz(one_server.url, "serve", "--reload", "--port", 0, *flags, cwd=tmp_path)
    assert ended.status == 1 and why in ended.err


async def test_an_ordinary_server_has_none_of_it(one_server):
    for path in ("/playground", "/playground/main.js", "/playground/games", "/reloading/status", "/reloading/main.js"):
        assert (await request(one_server.url, "GET", path)).status_code == 404
    assert "reloading" not in (await request(one_server.url, "GET", "/")).text


def test_a_game_that_is_installed_from_another_folder_is_watched_there(project, tmp_path, monkeypatch):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    (copies := tmp_path / "site-packages").mkdir()
    (copies / "copied.py").write_text("")
    monkeypatch.chdir(elsewhere)
    for folder in (project, copies):
        monkeypatch.syspath_prepend(folder)
    folders, [warning] = folders_to_watch(["nim.rules:Nim", "copied:Game"])
    assert folders == [elsewhere, project / "nim"] and "copied is installed as a copy" in warning


@pytest.mark.parametrize(
    ("differences", "is_author"),
    [
        ({}, True),
        ({"peer": "::1", "host": "[::1]:8000", "origin": "http://[::1]:8000"}, True),
        ({"peer": "192.0.2.7"}, False),
        ({"host": "localhost.example.org"}, False),
        ({"origin": "http://localhost:3000"}, False),
        ({"origin": "null"}, False),
        ({"forwarded": "for=192.0.2.7"}, False),
        ({"version": "1.0"}, False),
        ({"sec-fetch-site": "cross-site", "sec-fetch-dest": "script"}, False),
        ({"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}, True),
    ],
)
def test_only_this_machines_own_pages_are_the_author(differences, is_author):
    given = {"peer": "127.0.0.1", "version": "1.1", "host": "localhost:8000", **differences}
    scope = {"type": "http", "client": (given.pop("peer"), 1), "http_version": given.pop("version")}
    asked = Request({**scope, "headers": [(name.encode(), value.encode()) for name, value in given.items()]})
    assert is_from_author(asked, exposure_of("127.0.0.1", proxied=False)) is is_author
    assert not is_from_author(asked, exposure_of("127.0.0.1", proxied=True))
    assert exposure_of("0.0.0.0", proxied=False) is Exposure.NETWORK
