from playwright.async_api import expect

from support.pages import IN_BROWSER, button, field, guess, heading, seat_link, wordle_row

pytestmark = IN_BROWSER


async def test_the_theme_the_palette_and_reduced_motion_apply_at_once_and_last(visit, client, url):
    seat = await client.create("wordle", {"answer": "apple"})
    page = await visit(seat_link(url, seat), reduced_motion="no-preference", color_scheme="light")
    await guess(page, "angry")
    tile = wordle_row(page, 0).locator("span").first
    await expect(tile).to_have_css("background-color", "rgb(43, 128, 82)")
    await expect(tile).to_have_css("animation-duration", "0.44s")

    await button(page, "Settings").click()
    await page.get_by_role("radio", name="Dark").check()
    await field(page, "Colour-blind palette").check()
    await field(page, "Reduce motion").check()
    await expect(tile).to_have_css("animation-duration", "0s")
    await page.reload()
    await expect(tile).to_have_css("background-color", "rgb(245, 133, 63)")
    await expect(page.locator("html")).to_have_css("color-scheme", "dark")


async def test_a_browser_that_blocks_storage_can_still_play(visit, url):
    page = await visit("about:blank", reduced_motion="no-preference")
    await page.add_init_script("Object.defineProperty(window, 'localStorage', { get() { throw new Error('no') } })")
    await page.goto(f"{url}/?code=YXBwbGU=")
    await guess(page, "apple")
    await expect(heading(page, "First try!")).to_be_visible()
