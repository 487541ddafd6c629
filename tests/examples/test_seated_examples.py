"""The examples of games that know their table. Each is a package with tests of its own."""

import ast
import subprocess
import sys

import pytest

import kibitz_engines
from support.processes import ROOT, clean_environment

RULES = {"four_in_a_row": "four_in_a_row.py", "hint_hunt": "hint_hunt/rules.py", "class_quiz": "class_quiz/rules.py"}


@pytest.mark.parametrize("name", RULES)
def test_its_own_tests_pass(name):
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider"]
    ended = subprocess.run(
        command, cwd=ROOT / "examples" / name, env=clean_environment(), capture_output=True, text=True
    )
    assert ended.returncode == 0, ended.stdout + ended.stderr


@pytest.mark.parametrize("name", RULES)
def test_its_rules_take_at_most_110_lines_and_only_the_public_interface(name):
    source = (ROOT / "examples" / name / RULES[name]).read_text()
    assert len(source.splitlines()) <= 110
    imports = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.ImportFrom)]
    used = {f"{node.module}.{alias.name}" for node in imports for alias in node.names if "kibitz" in node.module}
    assert "kibitz_engines.Seating" in used
    assert used <= {f"kibitz_engines.{each}" for each in kibitz_engines.__all__}
