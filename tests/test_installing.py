"""Installs Kibitz outside the checkout. Its dependencies are borrowed from the tests' own environment."""

import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from functools import cache
from pathlib import Path
from zipfile import ZipFile

import pytest
from playwright.async_api import expect

from support.authoring import edit, frame, reloading
from support.browser import Visitors, chromium
from support.pages import button
from support.processes import ROOT, Process, free_port, require
from support.wire import create, guess, playing, request

SOURCES = ["pyproject.toml", "README.md", "LICENSE", ".gitignore", "engines", "server", "clients"]
INSTALL = ["install", "--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed"]


def run(*command, cwd=None):
    ended = subprocess.run([str(word) for word in command], cwd=cwd, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stdout + ended.stderr
    return ended.stdout.strip()


def wheel(folder, project=ROOT):
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, project)
    [built] = folder.glob("*.whl")
    return built


def git_url(folder):
    git = [require("git", "apt install git"), "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    folder.mkdir()
    for name in SOURCES:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, folder / name)
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Kibitz"]):
        run(*git, *step, cwd=folder)
    return f"git+{folder.as_uri()}"


def install(source, folder):
    """Returns a new virtual environment."""
    home = folder / "venv"
    venv.create(home, symlinks=True)
    python = home / "bin" / "python"
    packages = Path(run(python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))"))
    # A path in a .pth file is not searched for more .pth files, so the checkout stays out of sight.
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    run(python, "-m", "pip", *INSTALL, source(folder / "source"))
    assert run(python, "-c", "import kibitz_server; print(kibitz_server.__file__)").startswith(str(home))
    return home


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Each source is built and installed once."""
    return cache(lambda source: install(source, tmp_path_factory.mktemp(source.__name__)))


@pytest.mark.parametrize("source", [wheel, git_url])
async def test_an_installed_server_plays_a_game_and_serves_its_pages(launch, tmp_path, installed, source):
    home = installed(source)
    [packages] = home.glob("lib/*/site-packages")
    port = free_port()
    launch(Process([home / "bin" / "kibitz", "serve", "--port", port], port, tmp_path, {"PYTHONPATH": ""}))
    url = f"http://127.0.0.1:{port}"
    async with playing(url, await create(url, options={"answer": "apple", "known_words_only": True})) as player:
        await player.play(guess("crane"), guess("apple"))
        assert player.board.status == "won"
    assert "<title>" in (await request(url, "GET", "/")).text
    assert list(packages.glob("kibitz_server/stores/redis/*.lua")) and list(packages.glob("kibitz_engines/**/SCOWL*"))


async def test_an_author_makes_a_game_and_edits_it_while_it_is_played(installed, tmp_path):
    programs, project = installed(wheel) / "bin", tmp_path / "last-stick"
    rules, view = project / "last_stick/rules.py", project / "last_stick/view.js"
    advice = run(programs / "kibitz", "new", "Last", "Stick", cwd=tmp_path)
    assert "2 passed" in run(programs / "python", "-m", "pytest", cwd=project)
    flags = re.search(r"kibitz serve --reload (.*)", advice)[1].split()

    async with (
        reloading(project, *flags, command=[programs / "kibitz"], PYTHONPATH="") as server,
        chromium() as browser,
        Visitors(browser) as visit,
    ):
        # A restart can cut a request short.
        visit.expected += ["net::ERR_", "WebSocket connection", "Unexpected"]
        page = await visit(re.search(r"Playground: (\S+)", server.log)[1])
        ada, ben, spectator = (frame(page, name) for name in ("Ada", "Ben", "Spectator"))
        state, log, exception = (page.get_by_role("region", name=name) for name in ("State", "Log", "Last exception"))
        await button(ada, "Take 2").click()
        await expect(spectator.get_by_text("Ben is to move")).to_be_visible()
        await expect(state).to_contain_text("sticks13")
        await expect(log).to_contain_text("Ada took 2.")
        ordinary = await visit(page.url.replace("/playground", "/"))
        await expect(ordinary.get_by_text("Ben is to move")).to_be_visible()

        edit(rules, "-= action.count", "-= action.count +")
        await expect(ordinary.get_by_role("alert")).to_contain_text("SyntaxError")
        await server.restarted_by(lambda: edit(rules, "action.count +", "action.cuont"))
        await expect(ordinary.get_by_role("alert")).to_have_count(0)
        await button(ben, "Take 1").click()
        await expect(exception).to_contain_text("no attribute 'cuont'")

        edit(rules, "cuont", "count")
        edit(view, "let headline", "let = = headline")
        await expect(exception).to_contain_text("last_stick/view.js:14")
        edit(view, 'let = = headline = turn === seat ? "Your turn"', 'let headline = turn === seat ? "Over to you"')
        await expect(ben.get_by_text("Over to you")).to_be_visible()
        await button(ben, "Take 3").click()
        await expect(ordinary.get_by_role("img", name="10 left")).to_be_visible()
        await expect(exception.get_by_role("alert")).to_have_count(0)

    # The package can be installed in its turn, view and all.
    with ZipFile(wheel(tmp_path / "dist", project)) as built:
        assert "last_stick/view.js" in built.namelist()
