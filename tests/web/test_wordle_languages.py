import pytest
from playwright.async_api import expect

from support.browser import PHONE
from support.pages import IN_BROWSER, button, field, guess, heading, seat_link, toast, wordle_row
from support.wordle_pages import CLIPBOARD, drawn, keep_picture, marks, shared_text

pytestmark = IN_BROWSER

# An answer, the keys that win it, and the row that is then drawn.
BY_THE_SCREENS_KEYS = {
    "ar": ("أسد", "اسد", "د س أ"),
    "de": ("stoße", "stoẞe", "S T O ẞ E"),
    "el": ("λόγος", "λογοσ", "Λ Ο Γ Ο Σ"),
    "en": ("café", "cafe", "C A F É"),
    "es": ("árbol", "arbol", "Á R B O L"),
    "fr": ("cœur", "coeur", "C O E U R"),
    "it": ("città", "citta", "C I T T À"),
    "pl": ("łódka", "łódka", "Ł Ó D K A"),
    "pt": ("ação", "acao", "A Ç Ã O"),
    "ru": ("ёжик", "ёжик", "Ё Ж И К"),
    "tr": ("ışıkçi", "ışıkçi", "I Ş I K Ç İ"),
}


@pytest.fixture
def link(client, url):
    async def to_a_round(answer, language=None):
        return seat_link(
            url, await client.create("wordle", {"answer": answer, "any_answer": True, "language": language})
        )

    return to_a_round


async def compose(page, *syllables):
    """Types as an input method does: each syllable goes through its steps, and all but the last are committed."""
    device = await page.context.new_cdp_session(page)
    for steps in syllables:
        for text in steps:
            await device.send("Input.imeSetComposition", {"text": text, "selectionStart": 1, "selectionEnd": 1})
        if steps is not syllables[-1]:
            await device.send("Input.insertText", {"text": steps[-1]})
    return device


async def test_a_phone_wins_by_the_screens_keys_in_each_language_that_has_them(visit, link):
    page = await visit("about:blank", PHONE)
    for language, (answer, keys, row) in BY_THE_SCREENS_KEYS.items():
        await page.goto(await link(answer, language))
        await expect(page.locator(f".wordle-keys [lang={language}]").first).to_be_visible()
        await keep_picture(page, f"keys-{language}")
        await guess(page, keys, PHONE)
        await expect(heading(page, "First try!")).to_be_visible()
        assert await drawn(page, 0) == row


async def test_a_hebrew_round_starts_on_the_right_also_in_its_replay_and_its_shared_grid(visit, link, url):
    page = await visit(await link("ספרים", "he"), PHONE, permissions=CLIPBOARD)
    await guess(page, "מחברת", PHONE)
    assert await marks(page, 0) == ["partial", "incorrect", "incorrect", "partial", "incorrect"]
    await expect(button(page, "ם, in another place")).to_be_visible()
    await keep_picture(page, "hebrew")
    await guess(page, "ספרים", PHONE)
    assert await shared_text(page, PHONE) == "Kibitz Wordle 2/6\n\n⬛🟨⬛⬛🟨\n🟩🟩🟩🟩🟩"
    await keep_picture(page, "hebrew-won")
    await page.goto(page.url.replace("#/room/", "#/replay/"))
    await page.get_by_role("slider").press("End")
    await marks(page, 1)
    assert await drawn(page, 1) == "ם י ר פ ס"


async def test_a_korean_round_is_won_through_an_input_method(visit, link, url):
    page = await visit(await link("도서관", "ko"), PHONE)
    watcher = await visit(await field(page, "Watch link").input_value())
    await field(page, "Your guess").tap()
    await compose(page, "ㅈ자", "ㄷ도동", "ㅊ차")
    for screen in (page, watcher):
        await expect(wordle_row(screen, 0)).to_have_text("자동차")
    # The last syllable is still being composed.
    await button(page, "Enter").tap()
    assert await marks(page, 0, cols=3) == ["incorrect"] * 3
    await expect(field(page, "Your guess")).to_have_value("")
    device = await compose(page, "ㄷ도돗도", "서석서", "고과관")
    await expect(wordle_row(watcher, 1)).to_have_text("도서관")
    await keep_picture(page, "korean")
    await device.send("Input.insertText", {"text": "관"})
    await page.keyboard.press("Enter")
    await expect(page.get_by_text("Solved in 2 of 6")).to_be_visible()


async def test_a_hindi_word_has_a_tile_for_each_letter_that_its_reader_sees(visit, link):
    page = await visit(await link("किताब", "hi"))
    await guess(page, "नमस्ते")
    await marks(page, 0, cols=3)
    await guess(page, "किताबघर")
    await expect(toast(page)).to_have_text("A word has exactly 3 letters.")
    await field(page, "Your guess").fill("किताब")
    await keep_picture(page, "hindi")
    await page.keyboard.press("Enter")
    await expect(page.get_by_text("Solved in 2 of 6")).to_be_visible()
    assert await drawn(page, 1) == "कि ता ब"


async def test_with_no_language_a_phone_enters_any_letter_by_its_own_keyboard(visit, link):
    page = await visit(await link("señal"), PHONE)
    for letter in "se":
        await button(page, letter).tap()
    await button(page, "Other letters").tap()
    await expect(field(page, "Your guess")).to_be_focused()
    await expect(field(page, "Your guess")).to_have_attribute("inputmode", "text")
    await page.keyboard.insert_text("ñal")
    await keep_picture(page, "own-keyboard")
    await button(page, "Enter").tap()
    await expect(heading(page, "First try!")).to_be_visible()


@pytest.mark.parametrize("focus", ["Your guess", "Copy watch link"])
async def test_a_macs_option_key_and_its_dead_keys_type_letters(visit, link, focus):
    page = await visit(await link("łódka"))
    await field(page, focus).focus()
    device = await page.context.new_cdp_session(page)
    option = {"type": "keyDown", "modifiers": 1}
    await device.send("Input.dispatchKeyEvent", {**option, "key": "ł", "text": "ł"})
    await device.send("Input.dispatchKeyEvent", {**option, "key": "Dead"})
    await compose(page, "´")
    await device.send("Input.insertText", {"text": "ó"})
    await guess(page, "dka")
    await expect(heading(page, "First try!")).to_be_visible()


async def test_turkish_capitals_are_typed_and_a_repeat_is_known_by_the_languages_rules(visit, link):
    page = await visit(await link("kitap", "tr"))
    await guess(page, "SINIR\nsinir\nkâğıt")
    await marks(page, 2)
    assert [await drawn(page, row) for row in (0, 1)] == ["S I N I R", "S İ N İ R"]
    await guess(page, "KAĞIT")
    await expect(toast(page)).to_contain_text("tried already")
    await field(page, "Your guess").fill("KİTAP")
    await page.keyboard.press("Enter")
    await expect(page.get_by_text("Solved in 4 of 6")).to_be_visible()
