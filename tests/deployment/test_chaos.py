import re
import subprocess
import sys

import pytest

from support.processes import ROOT, require


@pytest.mark.timeout(300)
def test_one_of_each_fault_loses_and_repeats_no_move_ticket_or_rating():
    """How soon play resumes is a benchmark, which the full run holds to 2 s."""
    require("redis-server", "apt install redis-server, or brew install redis")
    command = [
        sys.executable,
        ROOT / "scripts/chaos",
        "--rooms=12",
        "--matches=4",
        "--rate=4",
        "--faults=8",
        "--seed=13",
        "--max-resume=inf",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as chaos:
        try:
            said, _ = chaos.communicate(timeout=280)
        finally:
            chaos.terminate()
    assert chaos.returncode == 0 and said.endswith("Passed\n"), said
    assert re.search(r"^Faults +8 in", said, re.MULTILINE) and re.search(r"Moves checked +[1-9]", said), said
    assert re.search(r"Ratings checked +[1-9]", said), said
    assert "1 deploy_game" in said and "1 fail_over" in said, said
