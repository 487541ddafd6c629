"""The tutorial's game, installed as a package of its own and played through the web client as it ships."""

import shutil
import subprocess
import sys

from playwright.async_api import expect

from support.browser import Visitors, chromium
from support.docs import code_blocks
from support.processes import ROOT, Server


def install(project, target):
    pip = [sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir"]
    ended = subprocess.run([*pip, "--target", target, project], capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr
    return {"PYTHONPATH": str(target)}


async def sit_down(visit, url):
    """Returns the pages of both players and of a spectator, with the round started."""
    ann = await visit(url)
    await ann.get_by_role("button", name="Play Tic-tac-toe").click()
    bob = await visit(await ann.get_by_label("Invite link", exact=True).input_value())
    await bob.get_by_label("Your name").fill("Bob")
    await bob.get_by_role("button", name="Join", exact=True).click()
    spectator = await visit(await ann.get_by_label("Watch link", exact=True).input_value())
    await expect(ann.get_by_text("Bob").first).to_be_visible()
    await ann.get_by_role("button", name="Start", exact=True).click()
    return ann, bob, spectator


def square(page, row, col):
    return page.get_by_role("button", name=f"Row {row}, column {col}")


def heading(page, text):
    return expect(page.get_by_role("heading", name=text))


async def test_two_pages_play_the_installed_game_while_a_third_watches(serve, tmp_path):
    server = serve(env=install(ROOT / "examples/tictactoe", tmp_path / "installed"))
    async with chromium() as browser, Visitors(browser) as visit:
        ann, bob, spectator = await sit_down(visit, server.url)
        await heading(ann, "Your turn").to_be_visible()
        await expect(spectator.get_by_role("timer", name="Time left")).to_be_visible()
        for page in (bob, spectator):
            await heading(page, "to move").to_be_visible()
            await expect(square(page, 1, 1)).to_have_count(0)
        sides = bob.get_by_role("table", name="Each player").locator("tbody :is(th, td)")
        await expect(sides).to_have_text(["Player 1", "X", "Bob (you)", "O"])

        for page, row, col in [(ann, 1, 1), (bob, 2, 2), (ann, 1, 2), (bob, 1, 3), (ann, 3, 3), (bob, 3, 1)]:
            await square(page, row, col).click()

        await heading(bob, "You win!").to_be_visible()
        for page in (ann, spectator):
            await heading(page, "Bob wins").to_be_visible()
        for page in (ann, bob, spectator):
            cells = page.get_by_role("table", name="Board").get_by_role("cell")
            await expect(cells).to_have_text(["X", "X", "O", "", "O", "", "O", "", "X"])


async def test_a_game_brings_its_own_view(launch, tmp_path):
    shutil.copy(ROOT / "examples/tictactoe/tictactoe.py", tmp_path)
    with (tmp_path / "tictactoe.py").open("a") as rules:
        rules.write(code_blocks("your-own-game.md", "python")[-1])
    (tmp_path / "view.js").write_text(code_blocks("your-own-game.md", "js")[0], encoding="utf-8")
    server = launch(Server(tmp_path, "kibitz.db", "--game", "tictactoe:TicTacToe"))
    async with chromium() as browser, Visitors(browser) as visit:
        ann, bob, spectator = await sit_down(visit, server.url)
        await square(ann, 2, 3).click()
        await expect(square(bob, 2, 3)).to_have_text("🦊")
        await square(bob, 1, 1).click()
        await expect(square(spectator, 1, 1)).to_have_text("🐔")
        await expect(square(spectator, 1, 2)).to_be_disabled()
        await expect(spectator.locator(".noughts")).to_have_css("display", "grid")
        await heading(bob, "🦊 Player 1 to move").to_be_visible()
        for page, row, col in [(ann, 3, 3), (bob, 1, 2), (ann, 2, 2)]:
            await square(page, row, col).click()
            await heading(bob if page is ann else ann, "🐔 Bob to" if page is ann else "🦊 Player 1 to").to_be_visible()
        await square(bob, 1, 3).click()
        for page in (ann, bob, spectator):
            await heading(page, "🐔 Bob wins").to_be_visible()
