"""Installs Kibitz outside the checkout. Its dependencies are borrowed from the tests' own environment."""

import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from support.processes import ROOT, Process, free_port, require
from support.wire import create, guess, playing, request

SOURCES = ["pyproject.toml", "README.md", "LICENSE", ".gitignore", "engines", "server", "clients"]


def run(*command, cwd=None):
    ended = subprocess.run([str(word) for word in command], cwd=cwd, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stdout + ended.stderr
    return ended.stdout.strip()


def wheel(folder):
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, ROOT)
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


@pytest.mark.parametrize("source", [wheel, git_url])
async def test_an_installed_server_plays_a_game_and_serves_its_pages(launch, tmp_path, source):
    home = tmp_path / "venv"
    venv.create(home, symlinks=True)
    python = home / "bin" / "python"
    packages = Path(run(python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))"))
    # A path in a .pth file is not searched for more .pth files, so the checkout stays out of sight.
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    install = ["install", "--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed"]
    run(python, "-m", "pip", *install, source(tmp_path / "source"))
    assert run(python, "-c", "import kibitz_server; print(kibitz_server.__file__)").startswith(str(home))

    port = free_port()
    launch(Process([home / "bin" / "kibitz", "serve", "--port", port], port, tmp_path, {"PYTHONPATH": ""}))
    url = f"http://127.0.0.1:{port}"
    async with playing(url, await create(url, options={"answer": "apple", "known_words_only": True})) as player:
        await player.play(guess("crane"), guess("apple"))
        assert player.board.status == "won"
    assert "<title>" in (await request(url, "GET", "/")).text
    assert list(packages.glob("kibitz_server/stores/redis/*.lua")) and list(packages.glob("kibitz_engines/**/SCOWL*"))
