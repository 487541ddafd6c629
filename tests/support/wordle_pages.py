"""What a person does and sees on Wordle's pages."""

import os
from pathlib import Path

from playwright.async_api import expect

from support.browser import DESKTOP
from support.pages import button, press, wordle_row
from support.waiting import until

CLIPBOARD = ["clipboard-read", "clipboard-write"]


async def marks(page, row, cols=5):
    await expect(wordle_row(page, row).locator("[data-mark]:not([data-mark=typing])")).to_have_count(cols)
    return await wordle_row(page, row).locator("span").evaluate_all("tiles => tiles.map(tile => tile.dataset.mark)")


async def drawn(page, row):
    """A row's letters as the browser draws them, from the left of the screen."""
    return await wordle_row(page, row).evaluate(
        "row => [...row.children].sort((a, b) => a.offsetLeft - b.offsetLeft).map(tile => tile.innerText).join(' ')"
    )


async def shared_text(page, device=DESKTOP):
    await page.bring_to_front()
    await page.evaluate("navigator.clipboard.writeText('')")
    await press(button(page, "Share result"), device)
    return await until(lambda: page.evaluate("navigator.clipboard.readText()"))


async def keep_picture(page, name):
    if folder := os.environ.get("KIBITZ_SCREENSHOTS"):
        await page.screenshot(path=Path(folder) / f"wordle-{name}.png")
