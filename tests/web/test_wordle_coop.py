"""Two friends at one Wordle, each behind a link with lag."""

import pytest_asyncio
from playwright.async_api import expect

from support.browser import DESKTOP, PHONE
from support.pages import IN_BROWSER, button, guess, seat_link, toast, wordle_row
from support.relay import LaggyRelay
from support.wordle_pages import keep_picture, marks

pytestmark = IN_BROWSER


@pytest_asyncio.fixture(loop_scope="session")
async def friends(visit, client, one_server):
    """Ann's page, Bo's page, and the relay between Bo and the server."""
    visit.expected.append("WebSocket connection")
    ann = await client.create("wordle", {"answer": "apple"}, mode="coop", name="Ann")
    bo = await client.join(ann.room, ann.invite, name="Bo")
    async with LaggyRelay(one_server.port, lag_ms=0) as anns, LaggyRelay(one_server.port, lag_ms=0) as bos:
        pages = await visit(seat_link(anns.url, ann), DESKTOP), await visit(seat_link(bos.url, bo), PHONE)
        for page in pages:
            await button(page, "Enter").wait_for()
        anns.lag_ms = bos.lag_ms = 60
        yield *pages, bos
        for page in pages:
            await page.close()


def others(page):
    return page.get_by_role("list", name="What others are typing")


async def test_each_has_a_draft_and_sees_the_others_and_each_row_says_who_guessed_it(friends, visit, url):
    ann, bo, _ = friends
    for hers, his in zip("crane", "moist", strict=True):
        await ann.keyboard.type(hers)
        await bo.keyboard.type(his)
    watcher = await visit(f"{url}/#{ann.url.partition('#')[2]}")
    for page, own, other in [(ann, "crane", "Bomoist"), (bo, "moist", "Anncrane"), (watcher, "crane", "Bomoist")]:
        await expect(others(page)).to_have_text(other)
        await expect(wordle_row(page, 0)).to_have_text(own)
    await ann.keyboard.press("Enter")
    await marks(bo, 0)
    await expect(wordle_row(bo, 1)).to_have_text("moist")
    await bo.keyboard.press("Enter")
    await marks(ann, 1)
    await ann.keyboard.type("app")
    await expect(others(bo)).to_have_text("Annapp")
    await keep_picture(bo, "coop")
    await ann.keyboard.type("le\n")
    await marks(watcher, 2)
    await watcher.goto(watcher.url.replace("#/room/", "#/replay/"))
    await watcher.get_by_role("slider").press("End")
    for page in (bo, watcher):
        await expect(page.locator(".wordle-guessers")).to_have_text("ABA")
        await expect(page.get_by_role("img", name="Row 2, by Bo: M")).to_be_visible()


async def test_a_draft_that_is_sent_after_a_reconnect_leaves_the_others_word_alone(friends):
    ann, bo, link = friends
    link.cut()
    await bo.keyboard.type("moi")
    await ann.keyboard.type("crane")
    link.mend()
    await expect(others(ann)).to_have_text("Bomoi")
    await expect(wordle_row(ann, 0)).to_have_text("crane")
    await bo.reload()
    await expect(others(bo)).to_have_text("Anncrane")
    await expect(wordle_row(bo, 0)).to_have_text("moi")


async def test_a_partner_is_told_that_the_answer_was_shown_and_is_not_shown_it(friends):
    ann, bo, _ = friends
    await guess(ann, "crane\nmoist\ndumpy\nfight")
    await button(ann, "Show Answer").click()
    await button(ann, "Show it").click()
    await expect(toast(bo)).to_contain_text("A partner has seen the answer")
    await expect(ann.get_by_test_id("answer")).to_have_text("apple")
    await expect(toast(ann)).to_have_count(0)
    await expect(bo.get_by_test_id("answer")).to_have_count(0)
