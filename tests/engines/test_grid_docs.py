import re
from pathlib import Path

import pytest

from kibitz_engines.wordle import bundled_answers, bundled_words

PAGES = Path(__file__).parents[2] / "docs" / "games"


@pytest.mark.parametrize("page", ["minesweeper.md", "wordle.md"])
def test_the_library_example_runs(page):
    (example,) = re.findall(r"```python\n(.*?)```", (PAGES / page).read_text(encoding="utf-8"), re.DOTALL)
    exec(example, {})


def test_the_page_counts_the_bundled_words():
    counts = f"{len(bundled_words()):,} words and {len(bundled_answers()):,} answers"
    assert counts in (PAGES / "wordle.md").read_text(encoding="utf-8")
