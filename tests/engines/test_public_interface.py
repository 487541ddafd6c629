import ast

import pytest

import kibitz_engines
from support.processes import ROOT


@pytest.mark.parametrize("game", ["minesweeper", "roguelike", "wordle"])
def test_a_built_in_game_imports_only_what_any_author_can(game):
    imported = {
        f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
        for file in (ROOT / "engines/kibitz_engines" / game).glob("*.py")
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    }
    used = {name for name in imported if name.startswith("kibitz_") and not name.startswith(f"kibitz_engines.{game}.")}
    assert "kibitz_engines.Game" in used
    assert used <= {f"kibitz_engines.{name}" for name in kibitz_engines.__all__}
