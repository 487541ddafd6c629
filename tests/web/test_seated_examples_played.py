"""The three examples, each played to its end by several people, while someone leaves and the server is killed.

With KIBITZ_SCREENSHOTS set to a folder, they save what each person sees.
"""

import asyncio
import csv
import os
import re
from pathlib import Path

import pytest
from playwright.async_api import expect

from support.browser import DESKTOP, SMALL_PHONE
from support.pages import IN_BROWSER, axe_faults, button, field, heading, in_view, tap_on
from support.processes import ROOT

pytestmark = IN_BROWSER

DISC = re.compile("[●◆]")
PROJECTOR = {"viewport": {"width": 1280, "height": 720}}


@pytest.fixture
def serve_example(serve, visit):
    visit.expected += ["WebSocket connection", "net::ERR_"]
    return lambda name, game: serve("--game", f"{name}:{game}", env={"PYTHONPATH": str(ROOT / "examples" / name)})


async def picture(title, **pages):
    if folder := os.environ.get("KIBITZ_SCREENSHOTS"):
        for name, page in pages.items():
            await page.screenshot(path=Path(folder) / f"{title}-{name}.png", scale="css")


async def press(locator):
    await (locator.tap() if locator.page.viewport_size == SMALL_PHONE["viewport"] else locator.click())


async def open_options(visit, server, title, name):
    page = await visit(server.url)
    await page.get_by_role("link", name=f"Options for {title}").click()
    await button(page, "Create room").wait_for()
    await field(page, "Your name").fill(name)
    return page


async def join(visit, invite, name, device=DESKTOP):
    page = await visit(invite, device)
    await field(page, "Your name").fill(name)
    await press(button(page, "Join"))
    await button(page, "Leave the room").wait_for()
    return page


async def open_big_screen(visit, server, host):
    place = await host.get_by_role("link", name="Open the big screen").get_attribute("href")
    return await visit(f"{server.url}/{place}", PROJECTOR)


async def leave(page):
    await press(button(page, "Leave the room"))
    await press(button(page.get_by_role("dialog"), "Leave"))
    await expect(page.locator(".stage")).to_have_count(0)


async def kill_and_restart(server, *pages):
    server.kill()
    for page in pages:
        await expect(page.locator(".link-state")).to_contain_text("Reconnecting")
    await asyncio.to_thread(server.start)
    for page in pages:
        await expect(page.locator(".link-state")).to_be_empty()


def squares(page, grid="Board"):
    return page.get_by_role("table", name=grid).locator("td > *")


def row_texts(page, table):
    return expect(page.get_by_role("table", name=table).locator("tbody tr"))


async def test_four_in_a_row_with_a_rematch_a_leaver_and_a_bot(visit, serve_example):
    server = serve_example("four_in_a_row", "FourInARow")
    ann = await open_options(visit, server, "Four in a row", "Ann")
    await field(ann, "Seconds each").fill("600")
    await button(ann, "Create room").click()
    bo = await join(visit, await field(ann, "Invite link").input_value(), "Bo", SMALL_PHONE)
    screen = await open_big_screen(visit, server, ann)
    await button(ann, "Start").click()
    discs = squares(screen).filter(has_text=DISC)

    async def drop(page, col):
        before = await discs.count()
        await expect(squares(page).filter(has_text=DISC)).to_have_count(before)
        await heading(page, "Your turn").wait_for()
        await (tap_on(squares(bo).nth(7 * 4 + col)) if page is bo else button(page, f"Column {col + 1}").click())
        await expect(discs).not_to_have_count(before)

    await row_texts(bo, "Each player").to_contain_text(["red", "yellow10:00"])
    for page, col in [(ann, 3), (bo, 2), (ann, 3), (bo, 4), (ann, 3)]:
        await drop(page, col)
    await kill_and_restart(server, ann, bo, screen)
    await in_view(bo.get_by_role("table", name="Board"))
    # Bo's own clock is the one that runs.
    await expect(bo.get_by_role("row", name="Bo (you)").get_by_role("timer")).to_contain_text("9:")
    await in_view(bo.get_by_role("table", name="Each player"))
    assert await axe_faults(bo) == []
    await picture("four-mid", phone=bo, laptop=ann, screen=screen)
    for page, col in [(bo, 2), (ann, 3)]:
        await drop(page, col)
    for page, title in [(ann, "You win!"), (bo, "Ann wins"), (screen, "Ann wins")]:
        await in_view(heading(page, title))
    await picture("four-end", phone=bo, laptop=ann, screen=screen)

    # The line about who has asked, or is not yet known to be connected, moves the button.
    await expect(bo.locator(".rematch").get_by_role("status")).to_be_empty()
    await button(bo, "Play again").tap()
    await expect(ann.locator(".rematch")).to_contain_text("wants to play again")
    await button(ann, "Play again").click()
    await row_texts(screen, "Each player").to_contain_text(["Ann◆ yellow", "Bo● red"])
    await drop(bo, 0)
    await leave(ann)
    await expect(heading(bo, "You win!")).to_be_visible()
    await row_texts(bo, "Each player").to_contain_text(["Ann", "Bo"])

    await button(bo, "Add a bot").tap()
    await expect(bo.get_by_role("list", name="Players")).to_contain_text("Bot 1")
    await button(bo, "Play again").tap()
    await expect(discs).to_have_count(0)
    await drop(bo, 0)
    await expect(discs).to_have_count(2)
    await expect(heading(bo, "Your turn")).to_be_visible()


async def test_hint_hunt_with_roles_picked_and_a_leaver_replaced(visit, serve_example):
    server = serve_example("hint_hunt", "HintHunt")
    ann = await open_options(visit, server, "Hint hunt", "Ann")
    await button(ann, "Create room").click()
    invite = await field(ann, "Invite link").input_value()
    bo, cy, di = [await join(visit, invite, *each) for each in [("Bo", SMALL_PHONE), ("Cy", SMALL_PHONE), ("Di",)]]
    picks = [(bo, "Red hinter"), (cy, "Red guesser"), (di, "Blue hinter"), (ann, "Blue guesser")]
    for taken, (page, role) in enumerate(picks):
        await expect(page.locator(".role bdi")).to_have_count(taken)  # Each pick can move the others.
        await press(page.get_by_role("button", name=role))
        await expect(page.get_by_role("button", name=role)).to_have_attribute("aria-pressed", "true")
    screen = await open_big_screen(visit, server, ann)
    await button(ann, "Start").click()

    async def key(hinter, colour):
        cards = hinter.get_by_role("table", name="Your hand").get_by_role("img", name=re.compile(f", {colour}$"))
        await cards.first.wait_for()
        return await cards.all_inner_texts()

    async def hint(hinter, word, count):
        await field(hinter, "Word").fill(word)
        await field(hinter, "Count").fill(str(count))
        await press(button(hinter, "Give hint"))

    red = await key(bo, "crimson")
    for grid in ("Board", "Your hand"):
        await in_view(bo.get_by_role("table", name=grid))
    await in_view(button(bo, "Give hint"))
    for page in (ann, cy, screen):
        await expect(squares(page)).to_have_count(16)
        await expect(page.locator(".stage td > [style*=background]")).to_have_count(0)
    await hint(bo, "things", 3)
    for word in red[:2]:
        await button(cy, word).tap()
    await expect(heading(screen, "Red guesses “things”: 1 to go")).to_be_visible()
    await picture("hunt-mid", guesser_phone=cy, hinter_phone=bo, hinter_laptop=di, screen=screen)
    await button(cy, "Stop guessing").tap()

    await field(di, "Word").wait_for()
    await leave(di)
    eve = await join(visit, invite, "Eve")
    await expect(eve.get_by_text("Your role: Blue hinter")).to_be_visible()
    await hint(eve, "stuff", 1)
    await button(ann, (await key(eve, "royalblue"))[0]).click()

    await field(bo, "Word").fill("more")
    await kill_and_restart(server, ann, bo, cy, eve, screen)
    await field(bo, "Count").fill("4")
    assert await axe_faults(bo) == []
    await picture("hunt-hinting", phone=bo, laptop=ann)
    await button(bo, "Give hint").tap()
    await expect(heading(cy, "Red guesses “more”: 4 to go")).to_be_visible()
    for word in red[2:]:
        await button(cy, word).tap()
    for page, title in [(bo, "You win!"), (cy, "You win!"), (eve, "Bo and Cy win"), (screen, "Bo and Cy win")]:
        await in_view(heading(page, title))
    await picture("hunt-end", phone=bo, laptop=ann, screen=screen)


# As Excel saves it in much of Europe: semicolons, Windows line ends, and a byte order mark.
QUESTIONS = """Question;Right;Wrong;Wrong;Wrong
"Which city is on the Rhine; and has a cathedral?";Köln;München;Zürich;Graz
What is 3 ÷ 2?;1,5;0,5;6;
"Who wrote ""Emma""?";Jane Austen;Mary Shelley;George Eliot;Emily Brontë
""".replace("\n", "\r\n").encode("utf-8-sig")


async def test_a_class_quiz_from_a_spreadsheet_to_the_export(visit, serve_example):
    server = serve_example("class_quiz", "ClassQuiz")
    teacher = await open_options(visit, server, "Class quiz", "Ms Okafor")
    await field(teacher, "Open a file").set_input_files({"name": "q.csv", "mimeType": "text/csv", "buffer": QUESTIONS})
    await expect(field(teacher, "Questions")).to_have_value(re.compile("Köln"))
    await field(teacher, "Seconds each").fill("600")
    await picture("quiz-form", laptop=teacher)
    await button(teacher, "Create room").click()
    invite = await field(teacher, "Invite link").input_value()
    ann, bo = await join(visit, invite, "Ann", SMALL_PHONE), await join(visit, invite, "Bo")
    screen = await open_big_screen(visit, server, teacher)
    await button(teacher, "Start").click()

    for page in (ann, screen):
        await in_view(heading(page, "Which city is on the Rhine; and has a cathedral?"))
        await in_view(page.get_by_role("list", name="Choices"))
    await button(bo, "Graz").click()
    await expect(screen.get_by_role("definition")).to_have_text(["1 of 3", "1 of 2"])
    assert await axe_faults(ann) == []
    await picture("quiz-mid", phone=ann, laptop=teacher, screen=screen)
    await button(ann, "Köln").tap()
    await in_view(screen.get_by_text("✓ Köln (1)"))
    await picture("quiz-answer", phone=ann, laptop=teacher, screen=screen)
    await button(teacher, "Next").click()

    # The shuffle may put this answer where the last was, and the page ignores the second tap of a double tap.
    await heading(ann, "What is 3 ÷ 2?").tap()
    await button(ann, "1,5").tap()
    await expect(ann.get_by_role("region", name="Only you see this")).to_contain_text("1,5")
    await kill_and_restart(server, teacher, ann, bo, screen)
    await leave(bo)
    await button(teacher, "Show the answer").click()
    cy = await join(visit, invite, "Cy", SMALL_PHONE)
    await button(teacher, "Next").click()
    await button(teacher, "Show the answer").wait_for()
    for page, choice in [(cy, "Jane Austen"), (ann, "Mary Shelley")]:
        await button(page, choice).tap()
    await button(teacher, "Next").click()
    for page, title in [(ann, "You win!"), (cy, "Ann wins"), (screen, "Ann wins")]:
        await expect(heading(page, title)).to_be_visible()
    await row_texts(screen, "Standings").to_contain_text(["Ann", "Cy"])
    await picture("quiz-end", phone=ann, laptop=teacher, screen=screen)

    async with teacher.expect_download() as download:
        await teacher.get_by_role("link", name="Download results as CSV").click()
    rows = list(csv.DictReader((await (await download.value).path()).read_text("utf-8-sig").splitlines()))
    assert [(row["place"], row["name"]) for row in rows] == [("1", "Ann"), ("2", "Cy"), ("3", "Bo")]
    assert 1500 < int(rows[0]["result"]) <= 2000 and 500 < int(rows[1]["result"]) <= 1000
