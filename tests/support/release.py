"""The first release, installed from the project's history, so that tests can run it beside today's code."""

import subprocess
import sys

import pytest

from support.processes import ROOT, require

RELEASE = "55d5c9f"


def install_release(folder):
    """Returns the `PYTHONPATH` under which `python -m kibitz_cli` is the release. It borrows today's dependencies."""
    archive, installed = folder / "kibitz.tar.gz", folder / "installed"
    git = [require("git", "apt install git"), "archive", "--prefix=kibitz/", "--output", archive, RELEASE]
    if subprocess.run(git, cwd=ROOT, capture_output=True).returncode:
        pytest.skip(f"This copy's git history lacks the release, commit {RELEASE}. Use a full clone.")
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--no-build-isolation", "--quiet"]
    subprocess.run([*pip, "--target", installed, archive], check=True)
    return str(installed)
