"""The host's own list, from the options page to the last round."""

import re

from playwright.async_api import expect

from support.browser import PHONE, SMALL_PHONE
from support.pages import IN_BROWSER, button, field, guess, heading, in_view, room_of, seat_link, wordle_row
from support.processes import ROOT
from support.relay import LaggyRelay
from support.wordle_pages import keep_picture, marks

pytestmark = IN_BROWSER

MESSY = """Palabras\r
\r
1. Árbol - tree\r
2) sen\u0303al;sign\r
3.\tPINGÜINO\t90\r
4. el perro\r
5. ¡sí!\r
6. árbol\r
"""
KEYS = {"árbol": "arbol", "señal": "señal", "pingüino": "pinguino", "sí": "si"}


async def own_words(page):
    await field(page, "Use my own words").check()
    return field(page, "Your words")


def found(page):
    return page.get_by_role("group", name=re.compile("words? to play"))


async def test_a_host_pastes_a_messy_spanish_list_and_two_phones_race_through_it_by_touch(visit, client, url):
    host = await visit(f"{url}/#/new/wordle?mode=race")
    await (await own_words(host)).fill(MESSY)
    await field(host, "Language").select_option(label="Spanish")
    await expect(found(host).locator("label")).to_have_text(["palabras", *KEYS])
    await expect(found(host)).to_contain_text("Line 6, '4. el perro': A word has only letters.")
    await field(host, "palabras").uncheck()
    await expect(found(host)).to_contain_text("4 words to play")
    await found(host).scroll_into_view_if_needed()
    await keep_picture(host, "list")
    await host.evaluate((ROOT / "node_modules/axe-core/axe.min.js").read_text(encoding="utf-8"))
    assert await host.evaluate("async () => (await axe.run('form')).violations.map(({ id }) => id)") == []
    await button(host, "Create room").click()
    await field(host, "I am playing too").uncheck()
    await host.get_by_role("radio", name="None").check()
    phones = []
    for name in ("Inés", "Íñigo"):
        phones.append(phone := await visit(await field(host, "Invite link").input_value(), PHONE))
        await field(phone, "Your name").fill(name)
        await button(phone, "Join").tap()
        await expect(heading(phone, f"You're in, {name}")).to_be_visible()

    won = []
    for number in range(1, 5):
        await button(host, "Start").click()
        for phone in phones:
            await expect(phone.get_by_text(f"Word {number} of 4")).to_be_visible()
            cols = await wordle_row(phone, 0).locator("span").count()
            for row, word in enumerate(word for word in KEYS if len(word) == cols and word not in won):
                await guess(phone, KEYS[word], PHONE)
                if set(await marks(phone, row, cols)) == {"correct"}:
                    break
            await expect(wordle_row(phone, row)).to_have_text(word)
            if phone is phones[0]:
                await expect(host.locator(".wall .wordle-thumbnail span")).to_have_count(2 * 6 * cols)
                await expect(host.locator(".wall")).not_to_contain_text(word)
                await keep_picture(host, f"race-wall-{cols}")
        won.append(word)
        await keep_picture(phone, f"race-phone-{cols}")
        await expect(host.locator(".race-bar")).to_contain_text(f"{4 - number} word" if number < 4 else "No word")
        await button(host, "Next round").click()
        await button(host, "Begin the round").click()
    assert sorted(won) == sorted(KEYS)
    assert len(await client.results(room_of(host))) == 8


async def test_a_file_is_opened_and_one_that_cannot_be_used_says_why_and_leaves_the_room(visit, client, url):
    visit.expected.append("status of 400")
    seat = await client.create("wordle", {"answer": "apple"})
    page = await visit(seat_link(url, seat), PHONE)
    await button(page, "New round").tap()
    await field(page, "Keep the same options").uncheck()
    await own_words(page)

    async def open_file(content):
        await field(page, "Open a file").set_input_files({"name": "w.csv", "mimeType": "text/csv", "buffer": content})

    for content, cause in [
        ("sol\nniño".encode("cp1252"), "Line 2 is not UTF-8 text. Save the file as UTF-8"),
        (b"a_b `c`", "no words that can be played. Line 1, 'a_b'"),
    ]:
        await open_file(content)
        await expect(page.get_by_role("alert")).to_contain_text(cause)
        await button(page, "Begin the round").tap()
    await keep_picture(page, "list-refused")
    assert (await client.view(seat.room)).room["round"] == 1
    await open_file("слово;word\r\n".encode("utf-8-sig"))
    await field(page, "Language").select_option(label="Russian")
    await expect(found(page).locator("label")).to_have_text(["слово"])
    await keep_picture(page, "list-phone")
    await button(page, "Begin the round").tap()
    await expect(button(page, "ж")).to_be_visible()
    await guess(page, "слово", PHONE)
    await expect(heading(page, "First try!")).to_be_visible()


async def test_a_pasted_list_outlasts_a_reload_a_lost_link_and_a_stray_tap_and_is_there_to_change(visit, one_server):
    visit.expected.append("net::ERR_")
    async with LaggyRelay(one_server.port, lag_ms=0) as relay:
        page = await visit(f"{relay.url}/#/new/wordle", SMALL_PHONE)
        words = await own_words(page)
        await words.wait_for()
        relay.cut()
        await words.fill("Tema\nniño\nel perro")
        await expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
        relay.mend()
        await button(page, "Read the list again").tap()
        await field(page, "tema").uncheck()
        await expect(page.get_by_text("Choose the language above")).to_be_visible()
        await field(page, "Language").select_option(label="Spanish")
        await expect(found(page)).to_contain_text("1 word to play")

        await page.reload()
        await expect(await own_words(page)).to_have_value("Tema\nniño\nel perro")
        await expect(found(page)).to_contain_text("1 word to play")
        await field(page, "Hard mode").check()
        await button(page, "Play").tap()
        await in_view(button(page, "ñ"))

        await button(page, "New round").tap()
        await field(page, "Keep the same options").uncheck()
        await expect(field(page, "Hard mode")).to_be_checked()
        await expect(words).to_have_value("Tema\nniño\nel perro")
        await words.fill("cigüeña")
        await page.touchscreen.tap(2, 2)
        await button(page, "New round").tap()
        await expect(words).to_have_value("cigüeña")
        await expect(found(page)).to_contain_text("1 word to play")
        await button(page, "Begin the round").tap()
        await expect(wordle_row(page, 0).locator("span")).to_have_count(7)
        await guess(page, "cigueña", PHONE)
        await expect(heading(page, "First try!")).to_be_visible()

        await button(page, "New round").tap()
        await field(page, "Keep the same options").uncheck()
        await expect(words).to_have_value("cigüeña")
