"""Chat, reactions and a delay in the pages. With KIBITZ_SCREENSHOTS set to a folder, it saves what people see."""

import os
import re
from pathlib import Path

from playwright.async_api import expect

from support.browser import PHONE, SIDEWAYS_PHONE, SMALL_PHONE, TINY_PHONE
from support.pages import (
    IN_BROWSER,
    axe_faults,
    briefly_showing,
    button,
    field,
    guess,
    heading,
    in_view,
    link,
    room_of,
    seat_link,
    wordle_row,
)

pytestmark = IN_BROWSER

JUDGED = re.compile("correct|absent|not in", re.IGNORECASE)
LONG_NAME = "Host " + "W" * 27
AWKWARD = "<b>https://example.com</b> שלום עולם e" + "\u0301" * 60 + " " + "W" * 60


def chat(page):
    return page.get_by_role("region", name="Chat", exact=True)


def lines(page):
    return chat(page).locator(".chat-text")


async def say(page, text):
    await field(page, "Say something").fill(text)
    await field(page, "Say something").press("Enter")


async def said(page, text):
    await say(page, text)
    await expect(field(page, "Say something")).to_have_value("")


async def refused(page, text, why):
    await say(page, text)
    await expect(chat(page).get_by_role("alert")).to_contain_text(why)
    await expect(field(page, "Say something")).to_have_value(text)


async def choose(page, text, option):
    await chat(page).get_by_role("listitem").filter(has_text=text).get_by_role("button").click()
    await button(page, option).click()
    await expect(page.get_by_role("dialog")).to_have_count(0)


async def save(**pages):
    if folder := os.environ.get("KIBITZ_SCREENSHOTS"):
        for name, page in pages.items():
            await page.screenshot(path=Path(folder) / f"chat-{name}.png")


async def test_a_spectators_hint_does_not_reach_the_player_until_the_end(visit, url, client):
    seat = await client.create("wordle", {"answer": "crane"}, name="Ann", chat=True)
    player = await visit(seat_link(url, seat), TINY_PHONE)
    await button(player, "Chat").wait_for()
    alone = await wordle_row(player, 0).bounding_box()
    sam = await visit(f"{url}/#/room/{seat.room}", SMALL_PHONE)
    await expect(player.get_by_test_id("viewers")).to_have_attribute("data-count", "1")
    assert await wordle_row(player, 0).bounding_box() == alone
    assert (await button(player, "Settings").bounding_box())["width"] >= 40
    await player.set_viewport_size(SMALL_PHONE["viewport"])
    troll = await visit(f"{url}/#/room/{seat.room}", SIDEWAYS_PHONE, reduced_motion="no-preference")
    desk = await visit(f"{url}/#/screen/{seat.room}")
    await in_view(button(player, "Enter"))
    for page in (player, sam, troll):
        await button(page, "Chat").tap()
    await expect(chat(player)).to_contain_text("The audience's come to you when the round ends.")
    await expect(chat(sam)).to_contain_text("The audience reads your lines now, and the players when the round ends.")

    # The first line makes a player, and a name that is given later goes with the next.
    await said(sam, "try crane")
    await said(troll, "boo")
    await button(troll, "Chat options").tap()
    await field(troll, "Your name").fill(LONG_NAME)
    await button(troll, "Close").tap()
    await said(troll, AWKWARD)
    await expect(chat(sam).locator(".chat-name").last).to_have_text(LONG_NAME)
    await expect(lines(sam).last).to_contain_text("<b>https://example.com</b>")
    assert await chat(sam).locator("a, .chat-text b, .chat-badge").count() == 0
    assert await chat(sam).get_by_role("list").evaluate("list => list.scrollWidth <= list.clientWidth")
    await refused(sam, "x" * 201, "That is too long")

    await field(player, "Say something").press_sequentially("slate\n")
    await expect(lines(player)).to_have_text(["slate"])
    await expect(chat(sam).locator(".chat-badge")).to_have_text(["Host"])
    await expect(wordle_row(player, 0)).to_have_text("")

    # Playwright has no keyboard to show, so the window shrinks as a keyboard would shrink it.
    await player.set_viewport_size({"width": 360, "height": 340})
    await expect(button(player, "😱")).to_be_hidden()
    await in_view(field(player, "Say something"))
    await in_view(wordle_row(player, 0))
    assert (await chat(player).bounding_box())["height"] < 100
    await save(typing=player)
    await player.set_viewport_size(SMALL_PHONE["viewport"])
    async with briefly_showing(troll, ".chat-floating", "😱"):
        await button(sam, "😱").tap()
    await save(sideways=troll, spectator=sam, player=player)
    assert await axe_faults(sam) == []

    await heading(desk, "Wordle Round 1").wait_for()
    assert await chat(desk).count() == 0
    await desk.goto(f"{url}/#/screen/{seat.room}?chat=1")
    await expect(lines(desk)).to_have_count(4)
    await save(screen=desk)

    await button(player, "Close the chat").tap()
    await guess(player, "crane", PHONE)
    await button(player, "Chat, 3 unread").wait_for()
    await save(unread=player)
    await button(player, "Chat, 3 unread").tap()
    await expect(lines(player).first).to_have_text("try crane")

    await choose(player, "boo", "Mute this person")
    await player.get_by_text("They are muted.").wait_for()
    await choose(player, "boo", "Remove this line")
    await expect(lines(desk)).to_have_count(3)
    await refused(troll, "let me in", "The host has muted you")
    await button(player, "Chat options").tap()
    await save(options=player)
    # A tap so soon, on the same spot, would be dropped as half of a double tap.
    await player.get_by_role("button", name="Unmute").click()
    await expect(heading(player, "Muted in this room")).to_have_count(0)
    await button(player, "Close").tap()
    await said(troll, "sorry")

    await button(player, "Close the chat").tap()
    await button(player, "Audience settings").tap()
    await field(player, "1 min").check()
    await expect(chat(troll)).to_contain_text("Slow mode: one line in 1 min.")
    await save(settings=player)
    await refused(sam, "again", "Slow mode is on. You can speak again in")

    await desk.goto(f"{url}/#/room/{seat.room}")
    await expect(lines(desk)).to_have_count(4)
    await save(desktop=desk)
    await choose(desk, "sorry", "Hide this person from me")
    await desk.reload()
    await expect(lines(desk)).to_have_text(["try crane", "slate"])
    assert await axe_faults(desk) == []
    await button(desk, "Chat options").click()
    await field(desk, "Hide the chat").check()
    await desk.reload()
    await button(desk, "Show the chat").wait_for()
    assert await lines(desk).count() == 0

    # What was read stays read after a look at the replay, and a new round takes the sheet off the keys.
    await player.keyboard.press("Escape")
    await link(player, "Watch the replay").click()
    await link(player, "Go to the room").click()
    await button(player, "Chat").click()
    await expect(lines(player)).to_have_count(4)
    await button(player, "Replay").dispatch_event("click")
    await expect(chat(player)).to_be_hidden()


async def test_a_host_delays_a_room_and_everyone_is_told_what_that_means(visit, url):
    host = await visit(f"{url}/#/new/wordle?mode=race")
    await field(host, "List publicly").check()
    await host.get_by_text("Chat is off").click()
    await field(host, "10 min").wait_for()
    assert await field(host, "Live analysis").count() == 0
    await host.get_by_role("radio", name="Co-op").check()
    await expect(field(host, "Chat and reactions")).to_be_checked()
    await field(host, "10 min").check()
    await field(host, "Live analysis").check()
    assert (await field(host, "Live analysis").bounding_box())["width"] < 80
    await save(form=host)
    await button(host, "Create room").click()
    await expect(chat(host)).to_contain_text("Spectators get yours 10 min later.")
    assert await chat(host).get_by_role("group", name="React").count() == 0
    room = room_of(host)

    phone = await visit(url, SMALL_PHONE)
    row = phone.locator(f'a[href$="{room}"]')
    await expect(row).to_contain_text("10 min behind")
    await row.tap()
    await expect(phone.locator(".room-head")).to_contain_text("10 min behind")
    await button(host, "Audience settings").click()
    await expect(field(host, "30 s")).to_be_disabled()
    await expect(field(host, "Live analysis")).to_be_checked()
    await host.keyboard.press("Escape")
    await host.get_by_role("heading", name="Wordle").click()
    for row_number, word in enumerate(("fuzzy", "fizzy", "dizzy", "jazzy", "mummy", "puppy")):
        await guess(host, word)
        await expect(wordle_row(host, row_number)).to_have_accessible_name(JUDGED)
    await host.get_by_text("replay and results come once they have seen its end").wait_for()
    assert await link(host, "Watch the replay").count() == 0
    await expect(wordle_row(phone, 0)).to_have_text("")
    await save(delayed=host, behind=phone)

    await button(host, "Audience settings").click()
    assert await axe_faults(host) == []
    await host.get_by_role("group", name="Delay").get_by_label("Off").check()
    await expect(wordle_row(phone, 0)).to_have_accessible_name(JUDGED)
    await host.keyboard.press("Escape")
    await link(host, "Watch the replay").wait_for()
