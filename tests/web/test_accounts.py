"""The pages, mounted in the example site that has its own logins."""

import sys

from playwright.async_api import expect

from support.browser import PHONE
from support.pages import IN_BROWSER, button, field, guess, heading, wordle_row
from support.processes import ROOT, Process, free_port

pytestmark = IN_BROWSER


async def test_a_user_gets_their_seat_on_any_device_and_others_watch_or_are_refused(visit, launch, tmp_path):
    visit.expected += ["status of 403", "status of 404"]  # Refusals, and the example site's missing icon.
    port = free_port()
    uvicorn = [sys.executable, "-m", "uvicorn", "clubhouse:app", "--app-dir", ROOT / "examples/clubhouse"]
    launch(Process([*uvicorn, "--port", port], port, tmp_path, {"CLUB_SECRET": "only for this test"}))
    site = f"http://127.0.0.1:{port}"

    async def log_in(page, name):
        await field(page, "Your name").fill(name)
        await button(page, "Log in").click()
        await page.get_by_role("link", name="Play a game").click()

    laptop, phone = await visit(site), await visit(site, PHONE)
    for page in (laptop, phone):
        await log_in(page, "Ann")
    await button(laptop, "Play Wordle").click()
    await guess(laptop, "xxxxx")
    await laptop.locator(".wordle-keys [data-mark]").wait_for()
    link = await field(laptop, "Watch link").input_value()
    await phone.goto(link)
    await expect(heading(laptop, "Your seat is open elsewhere")).to_be_visible()
    await expect(button(phone, "Enter")).to_be_visible()

    await laptop.context.clear_cookies()
    await laptop.reload()
    await expect(heading(laptop, "You may not watch this room")).to_be_visible()
    await laptop.goto(site)
    await log_in(laptop, "Bo")
    await laptop.goto(link)
    await expect(wordle_row(laptop, 0)).to_have_text("xxxxx")
    await expect(laptop.get_by_text("Watching", exact=True)).to_be_visible()
