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


def without_code_blocks(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", without_code_blocks(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def links(page):
    """Each relative link, as its file and its anchor."""
    prose = re.sub(r"`[^`\n]*`", "", without_code_blocks(page))
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose)
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for target, anchor in links(page):
        assert target.exists(), target
        assert not anchor or anchor in anchors(target), f"{target}#{anchor}"


def test_the_readme_leads_to_every_page():
    assert set(PAGES[1:]) - {target for target, _ in links(ROOT / "README.md")} == set()


def _is_ours(file):
    return file.suffix != ".pyc" and "node_modules" not in file.parts


def test_every_page_that_a_source_file_names_exists():
    folders = ("clients", "deploy", "engines", "examples", "scripts", "server", "simulator")
    files = [ROOT / "docker-compose.yml", *(file for folder in folders for file in (ROOT / folder).rglob("*"))]
    sources = [file.read_bytes() for file in files if file.is_file() and _is_ours(file)]
    named = {path.decode() for source in sources for path in re.findall(rb"\bdocs/[\w/-]+\.md", source)}
    assert named
    assert [path for path in named if not (ROOT / path).exists()] == []


def test_the_settings_page_has_every_setting_with_its_default():
    page = (ROOT / "docs/reference/settings.md").read_text()
    for setting in fields(Settings):
        if setting.metadata:
            [shown] = re.findall(rf"^\| `--{setting.name.replace('_', '-')}` \| ?(.*?) \|", page, re.MULTILINE)
            if setting.type in (int, float):
                assert float(shown.replace(",", "")) == setting.default
