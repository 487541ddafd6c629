"""Live analysis on a spectator's page, and the review in a replay. KIBITZ_SCREENSHOTS names a folder for pictures."""

import os
from pathlib import Path

from playwright.async_api import expect

from kibitz_client import Client
from kibitz_client.bots import STRATEGIES
from support.browser import PHONE
from support.docs import code_blocks
from support.pages import IN_BROWSER, axe_faults, button, field, heading, mines_at, seat_link
from support.waiting import until
from support.wire import guess, reveal

pytestmark = IN_BROWSER

_COLOUR = """(canvas, [col, cols]) =>
  [...canvas.getContext("2d").getImageData(((col + 0.2) * canvas.width) / cols, canvas.height * 0.2, 1, 1).data]"""
SAFE, MINE, CLEAR = [0x1F, 0x7A, 0x49, 255], [0xB3, 0x26, 0x1E, 255], [0, 0, 0, 0]


def panel(page, name="Analysis"):
    return page.get_by_role("region", name=name, exact=True)


async def look(title, *pages):
    if folder := os.environ.get("KIBITZ_SCREENSHOTS"):
        for number, page in enumerate(pages):
            await page.screenshot(path=Path(folder) / f"analysis-{title}-{number}.png", full_page=True, scale="css")


async def test_spectators_see_each_games_analysis_and_a_player_loads_none(visit, url, client):
    seat = await client.create("minesweeper", mines_at((0, 2), rows=1, cols=5), analysis=True)
    player, phone = await visit(seat_link(url, seat)), await visit(f"{url}/#/room/{seat.room}", PHONE)
    await player.locator(".mines-pane").wait_for()
    await player.keyboard.press("Home")
    await player.keyboard.press("Space")
    await expect(panel(phone)).to_contain_text("2 safe cells1 sure mineRow 1, column 4 is safe.")

    async def is_drawn():
        colours = [await phone.locator(".chances").evaluate(_COLOUR, [col, 5]) for col in (1, 2, 3)]
        return colours == [CLEAR, MINE, SAFE]

    await until(is_drawn)
    await phone.locator(".mines-pane").press("End")
    await expect(phone.locator(".announcements")).to_contain_text("0% chance of a mine")
    assert await axe_faults(phone) == []
    loaded = await player.evaluate("performance.getEntriesByType('resource').map(({name}) => name)")
    assert [name for name in loaded if "/analysis/" in name] == []

    await field(phone, "Show analysis").tap()
    await expect(phone.locator(".chances")).to_have_count(0)
    await phone.reload()
    await expect(field(phone, "Show analysis")).not_to_be_checked()
    await field(phone, "Show analysis").tap()
    await expect(phone.locator(".chances")).to_be_visible()

    desktop = await visit("about:blank", color_scheme="dark")

    async def watch(seat, text):
        for page in (desktop, phone):
            await page.goto(f"{url}/#/room/{seat.room}")
            await expect(panel(page)).to_contain_text(text)

    seat = await client.create("minesweeper", {"difficulty": "intermediate", "seed": "odds"}, analysis=True)
    async with client.play(seat) as room:
        for _ in range(12):
            await room.move(STRATEGIES["minesweeper"](room.board))
    await watch(seat, "Away from the numbers, the chance is")
    await look("minesweeper", desktop, phone)
    await desktop.goto(f"{url}/#/embed/{seat.room}?analysis=1")
    await expect(panel(desktop)).to_have_count(0)
    await expect(desktop.locator(".chances")).to_be_visible()

    async with client.play(seat := await client.create("wordle", {"answer": "apple"}, analysis=True)) as room:
        await watch(seat, "answers still fit")
        await room.move(guess("ample"))
        await expect(panel(phone)).to_contain_text("1 answer still fits. The best to try:apple")
        await expect(phone.locator(".wordle-toolbar")).to_contain_text("Answers left: 1")
        await look("wordle", desktop, phone)
        await room.move(guess("apple"))
        await expect(panel(phone)).to_contain_text("There is no game in play.")

    async with client.play(seat := await client.create("roguelike", {"seed": "risk"}, analysis=True)) as room:
        while room.board.fields["book"]["days_left"] > 1:
            await room.move({"kind": "sleep"})
    await watch(seat, "Sleep100%")
    await expect(phone.locator(".rogue-choices > *", has_text="Sleep").first).to_have_attribute(
        "data-note", "100% risk"
    )
    await look("roguelike", desktop, phone)
    assert await axe_faults(desktop) == []


async def test_a_replay_is_reviewed_on_request(visit, url, client):
    seat = await client.create("minesweeper", mines_at((0, 0), (0, 5), rows=1, cols=7))
    async with client.play(seat) as room:
        for col in (1, 4, 0):
            await room.move(reveal(0, col))
    pages = [await visit(f"{url}/#/replay/{seat.room}"), await visit(f"{url}/#/replay/{seat.room}", PHONE)]
    for page in pages:
        await button(page, "Review this game").click()
        await expect(panel(page, "Review")).to_contain_text("1 safe1 forced guess1 mistake")
        await page.get_by_role("list", name="Moves").get_by_role("button", name="Mistake.").click()
        await expect(heading(page, "Boom.")).to_be_visible()
        await expect(page.locator(".judged")).to_have_attribute("data-ring", "mistake")
        await button(page, "Previous move").click()
        await expect(page.get_by_test_id("verdict")).to_contain_text("Forced guess. 25% chance of a mine")
    await look("review", *pages)
    assert await axe_faults(pages[1]) == []


async def test_the_references_game_needs_no_view_for_either(visit, serve, tmp_path):
    [source] = [block for block in code_blocks("reference/game-interface.md", "python") if "class Weeds" in block]
    (tmp_path / "weeds.py").write_text(source, encoding="utf-8")
    url = serve("--game", "weeds:Weeds").url
    async with Client(url) as client, client.play(seat := await client.create("weeds", analysis=True)) as room:
        page = await visit(f"{url}/#/room/{seat.room}")
        await expect(panel(page)).to_contain_text("Moves to win2")
        await expect(page.locator('[data-note="Pull"]')).to_have_count(2)
        await look("generic", page)
        for col in (1, 3):
            await room.move({"kind": "pull", "row": 0, "col": col})
        assert [move["text"] for move in (await client.review(seat.room))["moves"]] == ["A weed is gone."] * 2
