"""Two people on one board, with 60 ms of lag each way and a link that drops."""

from contextlib import asynccontextmanager

from playwright.async_api import expect

from support.browser import DESKTOP, PHONE
from support.pages import (
    IN_BROWSER,
    WALL,
    Minefield,
    button,
    field,
    figure,
    guess,
    in_view,
    seat_link,
    toast,
    wordle_row,
)
from support.relay import LaggyRelay

pytestmark = IN_BROWSER

TOO_LATE = "Someone else moved first, so your move was not played. Take another look."


@asynccontextmanager
async def friends(visit, client, server, game, options, device=DESKTOP):
    """Ann's page, Bo's page, and Bo's link."""
    ann = await client.create(game, options, mode="coop", name="Ann")
    bo = await client.join(ann.room, ann.invite, name="Bo")
    async with LaggyRelay(server.port, lag_ms=0) as first, LaggyRelay(server.port, lag_ms=0) as second:
        pages = [await visit(seat_link(relay.url, seat), device) for relay, seat in [(first, ann), (second, bo)]]
        for page in pages:
            await page.locator(".stage").wait_for()
        first.lag_ms = second.lag_ms = 60
        yield *pages, second
        for page in pages:
            await page.close()


async def test_when_both_press_1_one_day_is_spent_even_if_the_link_drops(visit, client, one_server):
    visit.expected.append("WebSocket connection to")
    async with friends(visit, client, one_server, "roguelike", {"seed": "together"}) as (ann, bo, link):
        link.cut()
        await bo.keyboard.press("1")
        await ann.keyboard.press("1")
        await expect(ann.get_by_test_id("days")).to_contain_text("Day 1 ")
        link.mend()
        await expect(toast(bo)).to_have_text(TOO_LATE)
        await expect(bo.get_by_text("Last choice: Attack Ann")).to_be_visible()
        await bo.keyboard.press("2")
        await expect(ann.get_by_role("log").locator(".seat-badge")).to_have_text(["Ann", "Bo"])
        await expect(ann.get_by_test_id("days")).to_contain_text("Day 2 ")


async def test_when_both_enter_one_word_one_row_is_spent(visit, client, one_server):
    async with friends(visit, client, one_server, "wordle", {"answer": "apple"}) as (ann, bo, link):
        link.hold()
        await guess(bo, "crane")
        await guess(ann, "crane")
        await button(ann, "e, correct").wait_for()
        link.release()
        await expect(toast(bo)).to_contain_text("first")
        await expect(wordle_row(ann, 1).locator("[data-mark=correct]")).to_have_count(0)


async def test_each_sees_who_flagged_where_the_other_is_and_who_hit_the_mine(visit, client, one_server):
    async with friends(visit, client, one_server, "minesweeper", WALL) as (ann, bo, _):
        await Minefield(ann).open(0, 0)
        await expect(figure(bo, "Score")).to_have_text("36")
        await Minefield(bo).flag(2, 4)
        await expect(ann.get_by_role("img", name="Bo is at row 3, column 5")).to_be_visible()
        await expect(bo.get_by_role("img", name="Ann is at row 1, column 1")).to_be_visible()
        await ann.reload()
        colour_of = "element => getComputedStyle(element).backgroundColor"
        players = ann.get_by_role("list", name="Players").locator(".seat-badge")
        await expect(ann.locator(".mines-author")).to_have_count(2)
        marks = await ann.locator(".mines-author").evaluate_all("marks => marks.map(mark => mark.style.color)")
        assert marks == [await badge.evaluate(colour_of) for badge in await players.all()]

        await Minefield(bo).open(8, 4)
        await expect(ann.get_by_text("Bo hit the mine.")).to_be_visible()
        await ann.get_by_role("link", name="Watch the replay").click()
        await field(ann, "Position").press("End")
        await expect(ann.get_by_text("Bo hit the mine.")).to_be_visible()
        await expect(ann.locator(".mines-author")).to_have_count(3)


async def test_a_partner_who_plays_out_of_view_shows_at_the_edge_of_the_board(visit, client, one_server):
    async with friends(visit, client, one_server, "minesweeper", {"difficulty": "expert"}, PHONE) as (ann, bo, _):
        for key in ("End", "f"):
            await bo.get_by_role("application").press(key)
        marker = ann.get_by_role("img", name="Bo is at row 9, column 30")
        await in_view(marker.locator(".seat-badge"))
        await button(ann, "Whole board").tap()
        await expect(marker).to_have_class("mines-partner")
