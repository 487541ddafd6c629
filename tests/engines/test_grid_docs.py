import pytest

from kibitz_engines.wordle import bundled_answers, bundled_words
from support.docs import code_blocks
from support.processes import ROOT


@pytest.mark.parametrize("page", ["minesweeper.md", "wordle.md"])
def test_the_library_example_runs(page):
    (example,) = code_blocks(f"reference/games/{page}", "python")
    assert "assert " in example
    exec(example, {})


def test_the_page_counts_the_bundled_words():
    counts = f"{len(bundled_words()):,} words and {len(bundled_answers()):,} answers"
    assert counts in (ROOT / "docs/reference/games/wordle.md").read_text(encoding="utf-8")
