"""The form for an option that is a whole document, here the class quiz's questions."""

import pytest
from playwright.async_api import expect

from support.pages import IN_BROWSER, axe_faults, button, field, room_of
from support.processes import ROOT, Server

pytestmark = IN_BROWSER

SAVED = "Café?;oui;non\r\n"


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    folder, env = tmp_path_factory.mktemp("quiz"), {"PYTHONPATH": str(ROOT / "examples/class_quiz")}
    server = Server(folder, folder / "kibitz.db", "--game", "class_quiz:ClassQuiz", env=env).start()
    yield server.url
    server.kill()


async def test_files_are_read_as_spreadsheets_save_them_and_a_bad_one_loses_nothing(visit, client, url):
    page = await visit(url)
    await button(page, "Play Class quiz").click()
    box, alert = field(page, "Questions"), page.locator("form").get_by_role("alert")

    async def open_file(content):
        await field(page, "Open a file").set_input_files({"name": "q.csv", "mimeType": "text/csv", "buffer": content})

    assert (await box.input_value()).startswith("Question,Right,Wrong,Wrong\n")
    await field(page, "Seconds each").fill("45")
    for encoding in ("utf-8-sig", "utf-16", "cp1252"):
        await open_file(f"{encoding} {SAVED}".encode(encoding))
        await expect(box).to_have_value(f"{encoding} Café?;oui;non\n")
        await expect(alert).to_contain_text(["not UTF-8"] if encoding == "cp1252" else [])
    for content, why in [(b"PK\3\4\0\0", "not a text file"), (b"\n", "is empty"), (b"x" * 100_001, "100,000")]:
        await open_file(content)
        await expect(alert).to_contain_text(why)
        await expect(box).to_have_value("cp1252 Café?;oui;non\n")
    assert await axe_faults(page) == []

    visit.expected.append("400 (Bad Request)")
    for text, why in [("", "There are no questions."), (f"{SAVED}Alone?;yes", "Row 2 is not a question.")]:
        await box.fill(text)
        await button(page, "Create room").click()
        await expect(alert).to_contain_text(why)
    await expect(box).to_have_value("Café?;oui;non\nAlone?;yes")
    await expect(field(page, "Seconds each")).to_have_value("45")

    await open_file(SAVED.encode())
    await expect(box).to_have_value("Café?;oui;non\n")
    await button(page, "Create room").click()
    invite = (await field(page, "Invite link").input_value()).partition("invite=")[2]
    async with client.play(await client.join(room_of(page), invite)) as pupil:
        await button(page, "Start").click()
        await pupil.until(lambda: pupil.board.fields.get("prompt") == "Café?")
