"""Races, daily puzzles, challenges and leaderboards."""

import csv
import re
from datetime import date, timedelta
from urllib.parse import unquote

from playwright.async_api import expect

from support.browser import PHONE
from support.pages import IN_BROWSER, Minefield, button, field, figure, guess, heading, room_of, seat_link, wordle_row

pytestmark = IN_BROWSER


async def enter_name(page, name):
    await field(page, "Your name").fill(name)
    await button(page, "Join").tap()
    await expect(heading(page, f"You're in, {name}")).to_be_visible()


async def test_a_host_two_phones_and_the_big_screen_go_from_the_code_to_the_csv(visit, client, url):
    seat = await client.create("wordle", {"answer": "apple"}, mode="race", name="Teacher")
    host = await visit(seat_link(url, seat))
    await expect(host.get_by_text("kibitz serve --host 0.0.0.0")).to_be_visible()
    await field(host, "I am playing too").uncheck()
    async with host.context.expect_page() as opened:
        await host.get_by_role("link", name="Open the big screen").click()
    screen = await opened.value
    code = await screen.get_by_test_id("code").inner_text()
    qr = screen.get_by_alt_text("QR code of the invite link")
    invite = await field(host, "Invite link").input_value()
    assert unquote((await qr.get_attribute("src")).partition(",")[2]) == await client.qr(invite)
    await qr.evaluate("image => image.decode()")

    first = await visit(url, PHONE)
    await field(first, "Room code").fill(code.lower())
    await button(first, "Join").tap()
    await enter_name(first, "=1+1")
    second = await visit(invite, PHONE)
    await enter_name(second, "민지")
    await expect(screen.get_by_role("listitem")).to_have_text(["=1+1", "민지"])
    await button(host, "Start").click()

    await guess(first, "crane", PHONE)
    await guess(second, "apple", PHONE)
    standings = screen.get_by_role("table", name="Standings").locator("tbody tr")
    await expect(standings).to_have_text([re.compile("1민지1/6"), re.compile(r"=1\+1unsolved")])
    for page, letters in [(screen, ""), (host, ""), (second, "apple")]:
        await expect(page.locator(".wall [data-mark]")).to_have_count(10)
        assert "".join(await page.locator(".wall [data-mark]").all_text_contents()) == letters
    await guess(first, "apple", PHONE)
    await expect(screen.get_by_role("list", name="Podium").locator("bdi")).to_have_text(["민지", "=1+1"])

    async with host.expect_download() as download:
        await host.get_by_role("link", name="Download results as CSV").click()
    with open(await (await download.value).path(), encoding="utf-8-sig", newline="") as file:
        rows = [(row["place"], row["name"], row["total"]) for row in csv.DictReader(file)]
    assert rows == [("1", "민지", "2"), ("2", "'=1+1", "1")]
    await screen.locator(".wall").get_by_role("link", name="=1+1").click()
    await field(screen, "Position").press("End")
    await expect(wordle_row(screen, 0)).to_have_text("crane")


async def test_the_host_manages_the_seats_and_the_rounds_and_deletes_the_room(visit, client, url):
    host = await visit(url)
    await host.get_by_role("link", name="Host a race").click()
    await button(host, "Create room").click()
    invite = await field(host, "Invite link").input_value()
    room = room_of(host)
    guest = await visit(invite, PHONE)
    await enter_name(guest, "Rude")

    await button(host, "Manage Rude").click()
    await field(host, "Name").fill("Ruth")
    await button(host, "Rename").click()
    await expect(heading(guest, "You're in, Ruth")).to_be_visible()
    await button(host, "Manage Ruth").click()
    await button(host, "Make a link back to this seat").click()
    await expect(heading(guest, "This seat is no longer yours")).to_be_visible()
    await guest.goto(await field(host, "Seat link").input_value())
    await expect(heading(guest, "You're in, Ruth")).to_be_visible()
    await button(host, "Close").click()

    await host.get_by_role("radio", name="None").check()
    await field(host, "Time limit in minutes").fill("30")
    await button(host, "Start").click()
    await expect(guest.get_by_role("timer", name="Time left")).to_have_text(re.compile("30:00|29:"))
    await expect(figure(guest, "Mines")).to_have_text("40")
    await Minefield(guest, cols=16).shows(8, 8, "open")
    await button(host, "End the round").click()
    await button(host, "End it now").click()
    await button(host, "Next round").click()
    await field(host, "Keep the same options").uncheck()
    await host.get_by_role("radio", name="Expert").check()
    await button(host, "Begin the round").click()
    await button(host, "Start").click()
    for page in (guest, host):  # The countdown's end moves the host's controls.
        await expect(figure(page, "Mines")).to_have_text("99")

    await field(host, "Lock the room").check()
    await button(host, "Manage Ruth").click()
    await button(host, "Remove from the room").click()
    await expect(host.get_by_role("dialog").last).to_contain_text("Ruth loses their seat")
    assert len((await client.view(room)).room["seats"]) == 2
    await button(host, "Remove them").click()
    await expect(heading(guest, "This seat is no longer yours")).to_be_visible()
    await guest.goto(invite)
    await expect(heading(guest, "This room is locked")).to_be_visible()
    await button(guest, "Just watch").tap()
    await button(host, "Delete the room").click()
    await button(host, "Delete it").click()
    await expect(heading(guest, "There is no such room")).to_be_visible()
    assert room not in await host.evaluate("JSON.stringify(localStorage)")


async def test_a_challenge_link_gives_a_friend_the_same_puzzle_and_shows_how_others_did(visit, client, url):
    visit.expected.append("status of 404")
    maker = await visit(f"{url}/#/new/wordle")
    await button(maker, "Make a challenge link").click()
    link = await field(maker, "Challenge link").input_value()
    await button(maker, "Play the challenge").click()
    await guess(maker, "\n".join(letter * 5 for letter in "uvwxyz"))
    answer = await maker.locator(".outcome .wordle-answer").text_content()
    assert answer not in link.lower()

    friend = await visit(link[:-1] + ("A" if link[-1] != "A" else "B"))
    await expect(heading(friend, "There is no such challenge")).to_be_visible()
    await friend.goto(link)
    await field(friend, "Your name").fill("Friend")
    await button(friend, "Play the challenge").click()
    await guess(friend, answer)
    await friend.get_by_role("link", name="See how others did").click()
    await expect(friend.locator("tbody tr")).to_have_text([re.compile(r"Friend \(you\)1/6"), re.compile("X/6")])


async def test_a_daily_win_lengthens_the_streak_and_reaches_the_leaderboard_with_a_masked_replay(visit, client, url):
    # With no accounts a second seat can probe the puzzle, which is how this test learns the word.
    async with client.play(await client.create("wordle", daily=True)) as probe:
        for _ in range(6):
            await probe.move({"kind": "guess", "word": "xxxxx"})
        answer, today = probe.board.fields["answer"], probe.view.room["daily"]
    page = await visit(url)
    # Earlier pages kept the record in the browser.
    yesterday = str(date.fromisoformat(today) - timedelta(days=1))
    record = {yesterday: {"room": "earlier", "status": "won", "elapsed_ms": 9000, "guesses": 3}}
    await page.evaluate("(record) => localStorage.setItem('kibitz:/:daily:wordle', JSON.stringify(record))", record)
    await page.get_by_role("link", name="Daily").click()
    await expect(page.get_by_text("Your fastest win took 9.00 s")).to_be_visible()
    assert yesterday not in await page.evaluate("JSON.stringify(localStorage)")
    await field(page, "Your name").fill("Streaker")
    await button(page, "Play today's Wordle").click()
    await guess(page, answer)
    await expect(figure(page, "Streak")).to_have_text("2")
    await page.get_by_role("link", name="Leaderboard", exact=True).click()
    await page.get_by_role("link", name="Replay of Streaker").click()
    await expect(wordle_row(page, 0).locator("[data-mark=correct]")).to_have_count(5)
    await expect(wordle_row(page, 0)).to_have_text("")
    await page.get_by_role("link", name="Daily").click()
    await expect(page.get_by_role("link", name="Solved today")).to_be_visible()
