import re
import subprocess
import sys
from dataclasses import fields

import pytest

from kibitz_server import Settings
from support.docs import code_blocks
from support.processes import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def test_the_readmes_example_wins_a_game_in_under_ten_lines(one_server):
    [example] = code_blocks("../README.md", "python")
    assert len([line for line in example.splitlines() if line]) < 10
    script = example.replace("http://127.0.0.1:8000", one_server.url)
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "won\n"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), anchor


def test_the_settings_page_has_every_setting_with_its_default():
    page = (ROOT / "docs/reference/settings.md").read_text()
    for setting in fields(Settings):
        if setting.metadata:
            [shown] = re.findall(rf"^\| `--{setting.name.replace('_', '-')}` \| ?(.*?) \|", page, re.MULTILINE)
            if setting.type in (int, float):
                assert float(shown.replace(",", "")) == setting.default
