"""The JavaScript client outside Kibitz's own pages. The examples that run here are those of its manual."""

import asyncio
import subprocess
import sys

import pytest
from playwright.async_api import expect

from kibitz_server import Settings, create_app
from kibitz_testing.table import serving
from support.docs import code_blocks
from support.pages import IN_BROWSER
from support.processes import ROOT, Process, clean_environment, free_port, require

MANUAL = ["your-own-client.md", "reference/javascript-client.md"]


def example(language, url, index=0):
    found = [block for page in MANUAL for block in code_blocks(page, language)]
    return found[index].replace("http://localhost:8000", url)


def node(*arguments, folder=ROOT / "tests/web", **variables):
    command = [require("node", "install Node 20.10 or later"), *arguments]
    env = clean_environment(**variables)
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, timeout=100, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_it_follows_every_recorded_protocol_case():
    cases = len(list((ROOT / "tests/protocol/cases").glob("*.json")))
    assert f"# pass {cases}\n" in node("--test-reporter=tap", "recorded-cases.js")


def test_what_depends_on_time():
    assert "# fail 0\n" in node("--test-reporter=tap", "timing.js")


def test_it_leaves_picks_asks_again_hands_over_and_adds_bots(seated_pair):
    ran = node("--experimental-websocket", "--test-reporter=tap", "seats.js", KIBITZ_URL=seated_pair[0].url)
    assert "# pass 5\n" in ran


def test_it_has_players_and_matches(seated_pair):
    first, second = (server.url for server in seated_pair)
    ran = node("--experimental-websocket", "--test-reporter=tap", "matches.js", KIBITZ_URL=first, OTHER_URL=second)
    assert "# pass 7\n" in ran


async def test_it_makes_an_operators_requests(tmp_path):
    script = """
        import { Client } from "../../clients/kibitz_web/static/kibitz.js";
        const client = new Client(process.env.KIBITZ_URL);
        await client.admin("open sesame", "POST", "/notices", { text: "Back soon" });
        console.log((await client.admin("open sesame", "GET", "")).processes.length);
        await client.admin("a guess", "GET", "").catch((error) => console.log(error.code));
    """
    async with serving(create_app(Settings(store=str(tmp_path / "kibitz.db"), admin_token="open sesame"))) as url:
        printed = await asyncio.to_thread(node, "--input-type=module", "--eval", script, KIBITZ_URL=url)
    assert printed.split() == ["1", "not_allowed"]


@pytest.mark.parametrize(("index", "printed"), [(0, ["wrong_length", "won"]), (2, ["true"])])
def test_it_plays_from_node(url, tmp_path, index, printed):
    (tmp_path / "kibitz.mjs").write_bytes((ROOT / "clients/kibitz_web/static/kibitz.js").read_bytes())
    (tmp_path / "play.mjs").write_text(example("js", url, index))
    assert node("--experimental-websocket", "play.mjs", folder=tmp_path).split() == printed


@IN_BROWSER
async def test_a_short_page_on_another_site_watches_a_room(visit, client, url, launch, tmp_path):
    source = example("html", url)
    assert len(source.splitlines()) < 30
    (tmp_path / "index.html").write_text(source)
    (tmp_path / "favicon.ico").touch()
    port = free_port()
    launch(Process([sys.executable, "-m", "http.server", port, "--bind", "127.0.0.1"], port, tmp_path))
    seat = await client.create("wordle", {"answer": "apple"})
    page = await visit(f"http://127.0.0.1:{port}/#{seat.room}")
    await expect(page.locator("h1")).to_contain_text("ready")
    async with client.play(seat) as room:
        await room.move({"kind": "guess", "word": "apple"})
    await expect(page.locator("h1")).to_contain_text("won")
    await expect(page.locator("pre")).to_have_text("apple")
