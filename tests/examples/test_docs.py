"""The code on the pages for game authors and site owners."""

import subprocess
import sys

import httpx

from kibitz_client import Client
from kibitz_testing.failures import FIXES
from kibitz_testing.table import serving
from support.docs import code_blocks
from support.processes import ROOT, clean_environment

TICTACTOE = ROOT / "examples/tictactoe"


def lines(source):
    return [line for line in source.splitlines() if line]


def run_in(folder, *arguments):
    ended = subprocess.run(
        [sys.executable, *arguments], cwd=folder, env=clean_environment(), capture_output=True, text=True
    )
    assert ended.returncode == 0, ended.stdout + ended.stderr
    return ended.stdout


def test_the_tutorial_is_the_example_in_at_most_60_lines():
    *rules, tests, _ = code_blocks("your-own-game.md", "python")
    source = (TICTACTOE / "tictactoe.py").read_text()
    assert len(source.splitlines()) <= 60
    assert lines("".join(rules)) == lines(source)
    assert tests == (TICTACTOE / "test_tictactoe.py").read_text()
    assert code_blocks("your-own-game.md", "toml")[0] in (TICTACTOE / "pyproject.toml").read_text()


def test_the_tutorials_tests_pass_in_an_empty_folder(tmp_path):
    *rules, tests, _ = code_blocks("your-own-game.md", "python")
    (tmp_path / "tictactoe.py").write_text("".join(rules))
    (tmp_path / "test_tictactoe.py").write_text(tests)
    assert "3 passed" in run_in(tmp_path, "-m", "pytest", "--asyncio-mode=auto")


def test_the_plugin_imports_nothing_else_of_kibitz(tmp_path):
    program = "import sys, kibitz_pytest; print(*[name for name in sys.modules if name.startswith('kibitz')])"
    assert run_in(tmp_path, "-c", program).split() == ["kibitz_pytest"]


def test_the_games_of_the_reference_run_and_keep_the_contract(tmp_path):
    blocks = code_blocks("reference/game-interface.md", "python") + code_blocks("reference/testing-a-game.md", "python")
    (tmp_path / "games.py").write_text("".join(blocks[:2]))
    assert "'status': 'won'" in run_in(tmp_path, "-W", "error", "-c", "from games import *\n" + "".join(blocks[2:]))


def test_the_reference_lists_every_check():
    page = (ROOT / "docs/reference/testing-a-game.md").read_text().partition("## check_game")[2]
    assert [check for check in FIXES if f"`{check}`" not in page] == []


async def test_the_smallest_site_serves_pages_and_games(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(code_blocks("reference/mounting.md", "python")[0], site := {})
    async with serving(site["app"]) as url, Client(f"{url}/games") as client:
        async with client.play(await client.create("roguelike")) as room:
            await room.move({"kind": "guard"})
        async with httpx.AsyncClient(trust_env=False, follow_redirects=True) as http:
            page = await http.get(f"{url}/games")
    assert room.board.fields["days_used"] == 1
    assert (page.url.path, "Kibitz" in page.text) == ("/games/", True)


def test_the_hooks_on_the_mounting_page_are_those_of_the_example_site():
    _, authorize, _, on_result = code_blocks("reference/mounting.md", "python")
    source = (ROOT / "examples/clubhouse/clubhouse.py").read_text()
    assert authorize in source
    assert on_result in source


async def test_the_bot_on_the_bots_page_finishes_a_run(one_server):
    exec(code_blocks("reference/bots.md", "python")[0], bot := {})
    summary = await bot["play"](one_server.url)
    assert summary["days"] > 0
    assert summary["cause"] in ("won", "hp", "due_date", "term")
