from urllib.parse import quote

from playwright.async_api import expect

from kibitz_engines.wordle import encode_answer
from support.browser import DESKTOP
from support.pages import DEVICES, IN_BROWSER, button, field, guess, heading, press, seat_link, toast, wordle_row
from support.waiting import until

pytestmark = IN_BROWSER


async def marks(page, row):
    await expect(wordle_row(page, row).locator("[data-mark]:not([data-mark=typing])")).to_have_count(5)
    return await wordle_row(page, row).locator("span").evaluate_all("tiles => tiles.map(tile => tile.dataset.mark)")


@DEVICES
async def test_a_word_link_is_played_to_its_end_while_another_browser_sees_the_typing(visit, url, device):
    player = await visit(f"{url}/?code=YXBwbGU=", device, permissions=["clipboard-read", "clipboard-write"])
    viewer = await visit(await field(player, "Watch link").input_value(), device)
    await guess(player, "allee", device)
    assert await marks(viewer, 0) == ["correct", "partial", "incorrect", "incorrect", "correct"]
    for key in ("x", "y", "Backspace"):
        await press(button(player, key), device)
    await expect(wordle_row(viewer, 1)).to_have_text("x")
    await press(button(player, "Backspace"), device)
    await expect(viewer.locator(".stage button")).to_have_count(0)
    await guess(player, "apple", device)
    for page in (player, viewer):
        await expect(page.get_by_text("Solved in 2 of 6")).to_be_visible()

    await player.bring_to_front()
    await player.evaluate("navigator.clipboard.writeText('')")
    await press(button(player, "Share result"), device)
    shared = await until(lambda: player.evaluate("navigator.clipboard.readText()"))
    assert shared == "Kibitz Wordle 2/6\n\n🟩🟨⬛⬛🟩\n🟩🟩🟩🟩🟩"
    await press(button(player, "Replay"), device)
    await expect(wordle_row(viewer, 0)).to_have_text("")


async def test_fast_typing_loses_no_key_and_show_answer_waits_for_four_guesses(visit, client, url):
    page = await visit(seat_link(url, await client.create("wordle", {"answer": "abbey"})))
    await guess(page, "ABOUT\ncrane\nmoist")
    await marks(page, 2)
    await expect(button(page, "a, correct")).to_be_visible()
    await expect(button(page, "Show Answer")).to_be_disabled()
    await guess(page, "dumpy")
    await button(page, "Show Answer").click()
    await expect(page.get_by_test_id("answer")).to_have_text("abbey")
    await guess(page, "fight\nworld")
    await expect(heading(page, "Out of guesses")).to_be_visible()
    await expect(page.get_by_text("The word was abbey.")).to_be_visible()


async def test_a_reopened_hard_game_is_still_hard_and_a_refusal_keeps_the_draft(visit, client, url):
    page = await visit(seat_link(url, await client.create("wordle", {"answer": "cynic", "hard": True})))
    await guess(page, "cec")
    await expect(toast(page)).to_have_text("Not enough letters")
    await guess(page, "um")
    await marks(page, 0)
    await page.reload()
    await guess(page, "candy")
    await expect(toast(page)).to_contain_text("must use C 2 times")
    await expect(wordle_row(page, 1)).to_have_text("candy")
    await expect(wordle_row(page, 1).locator("[data-mark=typing]")).to_have_count(5)


async def test_enter_submits_the_word_after_a_button_had_the_focus(visit, client, url):
    page = await visit(seat_link(url, await client.create("wordle", {"answer": "those"})))
    await button(page, "Replay").focus()
    await guess(page, "geese")
    assert await marks(page, 0) == ["incorrect"] * 3 + ["correct"] * 2


async def test_the_form_makes_a_link_for_a_real_word_only(visit, url):
    visit.expected.append("status of 400")
    page = await visit(f"{url}/#/word")
    await field(page, "Word").fill("zzzzz")
    await button(page, "Make the link").click()
    await expect(page.get_by_role("alert")).to_contain_text("dictionary")
    await field(page, "Word").fill(" Apple ")
    await button(page, "Make the link").click()
    await expect(field(page, "Word link")).to_have_value(f"{url}/?code=YXBwbGU%3D")


async def test_a_code_with_a_plus_opens_escaped_or_not(visit, serve, tmp_path):
    word = "aþena"
    code = encode_answer(word)
    assert "+" in code
    (tmp_path / "words.txt").write_text(word, encoding="utf-8")
    server = serve("--words", tmp_path / "words.txt", "--answers", tmp_path / "words.txt")
    for written in (code, quote(code, safe="")):
        page = await visit(f"{server.url}/?code={written}", DESKTOP)
        await button(page, "Enter").wait_for()
        for letter in word:
            await page.locator("main").dispatch_event("keydown", {"key": letter})
        await page.keyboard.press("Enter")
        await expect(heading(page, "First try!")).to_be_visible()


async def test_a_word_link_shows_that_it_loads_and_then_a_network_error_that_can_be_retried(visit, url):
    visit.expected.append("ERR_FAILED")
    page = await visit("about:blank")
    held = []
    await page.route("**/api/rooms", lambda route: held.append(route), times=1)
    async with page.expect_request("**/api/rooms"):
        await page.goto(f"{url}/?code=YXBwbGU")
    await expect(page.get_by_text("Setting up the word…")).to_be_visible()
    await (await until(lambda: held))[0].abort()
    await expect(heading(page, "No connection")).to_be_visible()
    await button(page, "Try again").click()
    await guess(page, "apple")
    await expect(heading(page, "First try!")).to_be_visible()
