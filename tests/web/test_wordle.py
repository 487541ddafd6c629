from urllib.parse import quote

import pytest
from playwright.async_api import expect

from kibitz_engines.wordle import encode_answer
from support.browser import DESKTOP, PHONE, SIDEWAYS_PHONE, SMALL_PHONE
from support.pages import (
    DEVICES,
    IN_BROWSER,
    button,
    field,
    guess,
    heading,
    press,
    room_of,
    seat_link,
    toast,
    wordle_row,
)
from support.relay import LaggyRelay
from support.waiting import until
from support.wordle_pages import CLIPBOARD, keep_picture, marks, shared_text

pytestmark = IN_BROWSER


@DEVICES
async def test_a_word_link_is_played_to_its_end_while_another_browser_sees_the_typing(visit, url, device):
    player = await visit(f"{url}/?code=YXBwbGU=", device, permissions=CLIPBOARD)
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

    assert await shared_text(player, device) == "Kibitz Wordle 2/6\n\n🟩🟨⬛⬛🟩\n🟩🟩🟩🟩🟩"
    await press(button(player, "Replay"), device)
    await expect(wordle_row(viewer, 0)).to_have_text("")


async def test_fast_typing_loses_no_key_and_show_answer_waits_for_four_guesses(visit, client, url):
    page = await visit(seat_link(url, await client.create("wordle", {"answer": "abbey"})))
    await guess(page, "ABOUT\ncrane\nmoist")
    await marks(page, 2)
    await expect(button(page, "a, correct")).to_be_visible()
    await expect(button(page, "Show Answer")).to_be_disabled()
    await button(page, "Show Answer").click(force=True)
    await expect(toast(page)).to_have_text("You can see the answer after four guesses.")
    await guess(page, "dumpy")
    await button(page, "Show Answer").click()
    await button(page, "Show it").click()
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


async def test_the_real_enter_key_submits_a_word_of_the_screens_keys_whatever_was_pressed_before(visit, client, url):
    page = await visit(seat_link(url, await client.create("wordle", {"answer": "those"})))
    for row, (word, buttons) in enumerate([("crane", ["Settings", "Close"]), ("moist", ["Copy watch link"])]):
        for name in buttons:
            await button(page, name).click()
        for letter in word:
            await page.locator(f'.wordle-keys button:text-is("{letter}")').click()
        await page.keyboard.press("Enter")
        await marks(page, row)
        await expect(page.get_by_role("dialog")).to_have_count(0)


async def test_a_word_that_was_tried_gets_a_warning_and_spends_nothing(visit, client, url):
    page = await visit(seat_link(url, await client.create("wordle", {"answer": "those"})))
    await guess(page, "crane\nCRANE")
    await expect(toast(page)).to_have_text("That word has been tried already.")
    await expect(wordle_row(page, 1).locator("[data-mark=typing]")).to_have_count(5)
    for _ in range(5):
        await page.keyboard.press("Backspace")
    await guess(page, "those")
    await expect(page.get_by_text("Solved in 2 of 6")).to_be_visible()


async def test_show_answer_and_replay_ask_first_in_mid_game(visit, client, url):
    page = await visit(seat_link(url, await client.create("wordle", {"answer": "abbey"})))
    await guess(page, "about\ncrane\nmoist\ndumpy")
    await marks(page, 3)
    for name in ("Show Answer", "Replay"):
        await button(page, name).click()
        await button(page, "Cancel").click()
        await expect(page.get_by_role("dialog")).to_have_count(0)
    await guess(page, "abbey")
    await expect(heading(page, "Got there!")).to_be_visible()


async def test_the_text_to_share_follows_a_palette_that_is_chosen_after_the_end(visit, client, url):
    page = await visit(seat_link(url, await client.create("wordle", {"answer": "apple"})), permissions=CLIPBOARD)
    await guess(page, "allee\napple")
    await button(page, "Share result").wait_for()
    await button(page, "Settings").click()
    await field(page, "Colour-blind palette").check()
    await button(page, "Close").click()
    assert await shared_text(page) == "Kibitz Wordle 2/6\n\n🟧🟦⬛⬛🟧\n🟧🟧🟧🟧🟧"


async def test_how_to_play_explains_the_tiles(visit, client, url):
    page = await visit(seat_link(url, await client.create("wordle", {"words": ["penguin"], "hard": True})))
    await button(page, "How to play").click()
    for text in ("word of 7 letters in 6 guesses", "in another place", "hard mode"):
        await expect(page.get_by_role("dialog")).to_contain_text(text)
    await keep_picture(page, "how-to-play")


@pytest.mark.parametrize(("width", "height"), [(844, 390), (667, 375), (360, 640), (1366, 650)])
async def test_every_tile_and_key_is_in_view(visit, client, url, width, height):
    page = await visit("about:blank", {**PHONE, "viewport": {"width": width, "height": height}})
    rounds = [
        ("race", 4, {"words": ["niño", "sofá"], "language": "es"}),
        ("coop", 10, {"words": ["przyjaciel"], "language": "pl", "hard": True}),
        ("solo", 5, {}),
    ]
    for mode, cols, options in rounds:
        seat = await client.create("wordle", options, mode=mode)
        if mode != "solo":
            guest = await client.join(seat.room, seat.invite)
        if mode == "race":
            async with client.play(seat) as host:
                await host.start(countdown_ms=0, time_limit_ms=600_000)
        await page.goto(seat_link(url, guest if mode == "race" else seat))
        await expect(wordle_row(page, 0).locator("span")).to_have_count(cols)
        await keep_picture(page, f"fit-{mode}-{width}")
        for part in (page.get_by_role("group", name="Guesses"), page.get_by_role("group", name="Keyboard")):
            await expect(part).to_be_in_viewport(ratio=0.999)


@pytest.mark.parametrize("device", [SMALL_PHONE, SIDEWAYS_PHONE], ids=["upright", "sideways"])
async def test_a_dropped_link_covers_no_tile_and_no_key(visit, client, one_server, device):
    visit.expected.append("WebSocket connection to")
    async with LaggyRelay(one_server.port, lag_ms=0) as relay:
        page = await visit(seat_link(relay.url, await client.create("wordle")), device)
        await button(page, "Enter").wait_for()
        relay.cut()
        notice = await page.locator(".reconnecting").bounding_box()
        assert notice["y"] + notice["height"] <= (await page.locator(".wordle").bounding_box())["y"]
        await page.close()


async def test_the_link_follows_the_word_and_a_name_needs_a_switch_that_the_page_has(visit, url):
    visit.expected.append("status of 400")
    page = await visit(f"{url}/#/word")
    await field(page, "Word").fill(" Apple ")
    await button(page, "Make the link").click()
    await expect(field(page, "Word link")).to_have_value(f"{url}/?code=YXBwbGU%3D")
    await field(page, "Word").fill("moist")
    await expect(field(page, "Word link")).to_have_value(f"{url}/?code={quote(encode_answer('moist'))}")
    await field(page, "Word").fill("sarah")
    await expect(page.get_by_role("alert")).to_contain_text("Turn on “Allow any word”")
    await expect(field(page, "Word link")).to_have_count(0)
    await keep_picture(page, "word-page")
    await field(page, "Allow any word").check()
    await page.goto(await field(page, "Word link").input_value())
    await guess(page, "sarah")
    await expect(heading(page, "First try!")).to_be_visible()


async def test_the_word_page_makes_a_challenge_in_any_language(visit, url):
    page = await visit(f"{url}/#/word")
    await field(page, "Word").fill("Mañana")
    await field(page, "Language").select_option(label="Spanish")
    await button(page, "Make a challenge link").click()
    await button(page, "Play the challenge").click()
    await guess(page, "mañana")
    await expect(heading(page, "First try!")).to_be_visible()


async def test_a_word_link_that_is_opened_again_gives_the_same_game(visit, url):
    page = await visit(f"{url}/?code=YXBwbGU=")
    await guess(page, "crane")
    await marks(page, 0)
    room = room_of(page)
    await page.goto(f"{url}/?code=YXBwbGU")
    await guess(page, "apple")
    await expect(page.get_by_text("Solved in 2 of 6")).to_be_visible()
    await button(page, "Play again").click()
    await expect(wordle_row(page, 0)).to_have_text("")
    await page.goto(f"{url}/?code=YXBwbGU")
    await expect(page).to_have_url(f"{url}/#/replay/{room}?round=1")


async def test_refusals_are_in_a_players_words(visit, client, url):
    visit.expected.append("status of 400")
    page = await visit(seat_link(url, await client.create("wordle", {"known_words_only": True})))
    await guess(page, "zzzzz")
    await expect(toast(page)).to_have_text("Not in the word list.")
    for code, text in [("!!!", "This word link is damaged"), (encode_answer("sarah"), "dictionary does not have")]:
        await page.goto(f"{url}/?code={code}")
        await expect(page.get_by_role("alert")).to_contain_text(text)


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
