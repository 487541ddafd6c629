"""A host on a desktop and three phones play each game by voting.

With KIBITZ_SCREENSHOTS set to a folder, it saves what they see.

Tallies are read in a poll that is too long to end, and moves are played in polls of one vote, so nothing races a clock.
"""

import os
import re
from pathlib import Path

import pytest
from playwright.async_api import expect

from kibitz_client import Client
from support.browser import PHONE, SMALL_PHONE, TINY_PHONE
from support.pages import (
    IN_BROWSER,
    WALL,
    Minefield,
    axe_faults,
    button,
    field,
    guess,
    heading,
    link,
    room_of,
    seat_link,
    toast,
    wordle_row,
)
from support.processes import Server
from support.relay import LaggyRelay

pytestmark = IN_BROWSER

LONG_MS, SHORT_MS = 300_000, 100
_STORED = "name => JSON.parse(localStorage[Object.keys(localStorage).find((key) => key.endsWith(name))] ?? 'null')"


@pytest.fixture
def url(tmp_path):
    games = [f"--game=support.crowd_games:{game}" for game in ("Allotment", "Stairs", "Roped")]
    server = Server(tmp_path, tmp_path / "kibitz.db", "--no-rate-limits", *games).start()
    yield server.url
    server.kill()


def bar(page):
    return page.get_by_role("region", name="Poll", exact=True)


def tally(page):
    return page.get_by_role("list", name="Tally").get_by_role("listitem")


class Party:
    def __init__(self, client: Client, url, host, phones, screen):
        self.client, self.url, self.host, self.phones, self.screen = client, url, host, phones, screen
        self.seat = self.options = None

    async def start(self, game, title, options=None):
        self.options = options
        self.seat = await self.client.create(game, options, mode="crowd", vote_ms=LONG_MS)
        await self.host.goto(seat_link(self.url, self.seat))
        await self.gather(self.seat.room, title)

    async def gather(self, room, title):
        for phone in self.phones:
            await phone.goto(f"{self.url}/#/room/{room}")
        await self.screen.goto(f"{self.url}/#/screen/{room}?code={self.seat.code}")
        for page in (self.host, *self.phones):
            await expect(heading(page, title)).to_be_visible()
            await expect(bar(page)).to_contain_text("Make a move to vote")

    async def sees_tally(self, *rows):
        for page in (self.host, self.phones[0], self.screen):
            await expect(tally(page)).to_have_text(list(rows))

    async def shorten_polls(self):
        """To less than the page offers. The open poll keeps its length, so a new round drops it."""
        async with self.client.play(self.seat) as room:
            await room.move({"kind": "room.update", "vote_ms": SHORT_MS})
            await room.restart(self.options)  # Or the next round would have a secret of its own.
        await button(self.host, "Play here").click()
        for page in (self.host, *self.phones):
            await expect(bar(page)).to_contain_text("0 voters1 s")

    async def sees_played(self, name):
        for page in (self.host, *self.phones):
            await expect(page.locator(".vote-outcome")).to_contain_text(f"Played: {name} (1 of 1 vote)")

    async def look(self, title, *, checked=()):
        if folder := os.environ.get("KIBITZ_SCREENSHOTS"):
            for name, page in (("host", self.host), ("phone", self.phones[0]), ("screen", self.screen)):
                await page.screenshot(path=Path(folder) / f"crowd-{title}-{name}.png", scale="css")
        for page in checked:
            assert await axe_faults(page) == []


async def play_a_game_with_the_generic_view(party):
    host, (ann, bo, cy) = party.host, party.phones
    await expect(field(host, "Side")).to_be_visible()
    await expect(host.get_by_role("radio", name="Kale")).to_have_count(0)
    await host.get_by_role("radio", name="60 s").check()
    await button(host, "Create room").click()
    await expect(bar(host)).to_contain_text("60 s")
    await expect(host.get_by_role("img", name="QR code of the voting link")).to_be_visible()
    assert await field(host, "Voting link").input_value() == f"{party.url}/#/room/{room_of(host)}"
    code = parse_code(await link(host, "Open the big screen").get_attribute("href"))
    await party.screen.goto(f"{party.url}/#/screen/{room_of(host)}?code={code}")
    await field(ann, "Room code").fill(await party.screen.get_by_test_id("code").inner_text())
    await button(ann, "Join").tap()
    for phone in (bo, cy):
        await phone.goto(host.url)

    # Nobody has a player until their first vote, which still counts.
    await expect(bar(ann)).to_contain_text("Make a move to vote")
    assert await ann.evaluate(_STORED, "player") is None
    for phone, square in ((ann, "Row 1, column 1"), (bo, "Row 2, column 2"), (cy, "Row 2, column 2")):
        await button(phone, square).tap()
    await party.sees_tally("Sow row 2, column 2 2 votes", "Sow row 1, column 1 1 vote")
    await field(ann, "Text").fill("rude")
    await button(ann, "Label").tap()
    await expect(toast(ann)).to_have_text("You cannot vote for words of your own in this game.")
    await expect(bar(ann)).to_contain_text("Your vote: Sow row 1, column 1")
    await expect(button(ann, "Row 2, column 2")).to_have_attribute("data-votes", "2")
    await party.look("generic", checked=[host])

    await host.get_by_role("switch", name="Move directly").check()
    await button(host, "Harvest").click()
    await expect(bar(ann)).to_contain_text(re.compile(r"Next round in \d+ s"))
    await party.look("over")
    await host.get_by_role("switch", name="Move directly").uncheck()
    await host.get_by_role("radio", name="3 s").check()
    await expect(bar(bo)).to_contain_text("0 voters3 s")
    await button(bo, "Harvest").tap()
    await party.sees_played("Harvest")


def parse_code(address):
    return address.partition("code=")[2]


async def play_minesweeper(party):
    await party.start("minesweeper", "Minesweeper", WALL)
    ann, bo, cy = (Minefield(phone, device=PHONE) for phone in party.phones)
    host = Minefield(party.host)
    for voter, spot in ((ann, (6, 6)), (bo, (1, 1)), (cy, (1, 1)), (host, (1, 1))):
        await voter.open(*spot)
    await party.sees_tally("Open row 2, column 2 3 votes", "Open row 7, column 7 1 vote")
    await ann.flag(2, 4)
    await party.sees_tally("Open row 2, column 2 3 votes", "Flag row 3, column 5 1 vote")
    await expect(ann.page.locator('.vote-heat[data-own-vote="true"]')).to_have_attribute("data-kind", "flag")
    await expect(party.screen.locator('.vote-heat[data-votes="3"]')).to_be_visible()
    await party.look("minesweeper", checked=[party.screen])

    await party.shorten_polls()
    for voter, (row, col) in ((ann, (0, 0)), (bo, (0, 8)), (cy, (4, 4))):
        await voter.open(row, col)
        await party.sees_played(f"Open row {row + 1}, column {col + 1}")
    await expect(party.screen.get_by_role("heading", level=1)).to_contain_text("Round 3")


async def play_wordle(party):
    await party.start("wordle", "Wordle", {"seed": "crowd"})
    host, (ann, bo, cy) = party.host, party.phones
    await guess(ann, "xxxxx", PHONE)
    await expect(toast(ann)).to_have_text("The crowd plays only common words. Try another.")
    for _ in range(5):
        await ann.keyboard.press("Backspace")
    for page, word in ((ann, "house"), (bo, "crane"), (host, "crane")):
        await guess(page, word)
    await party.sees_tally("CRANE 2 votes", "HOUSE 1 vote")
    await cy.keyboard.type("zz")
    await expect(wordle_row(cy, 0)).to_have_text("zz")
    await cy.get_by_role("button", name="CRANE").tap()
    await party.sees_tally("CRANE 3 votes", "HOUSE 1 vote")
    await expect(wordle_row(party.screen, 0)).to_have_text("")
    for phone in (TINY_PHONE, SMALL_PHONE):
        await ann.set_viewport_size(phone["viewport"])
        await expect(button(ann, "Enter")).to_be_in_viewport(ratio=0.99)
    await party.look("wordle", checked=[ann])

    await party.shorten_polls()
    for row, (page, word) in enumerate(((bo, "crane"), (host, "house"))):
        await guess(page, word)
        await party.sees_played(word.upper())
        await expect(wordle_row(cy, row)).to_have_text(word)


async def play_the_roguelike(party):
    await party.start("roguelike", "Homework Roguelike", {"seed": "crowd"})
    host, (ann, bo, cy) = party.host, party.phones

    def choice(page, name):
        return page.get_by_role("group", name="Moves").get_by_role("button", name=re.compile(f"^{name}"))

    for page, name in ((ann, "Sleep"), (bo, "Attack"), (cy, "Attack"), (host, "Attack")):
        await choice(page, name).click()
    await party.sees_tally("Attack 3 votes", "Sleep 1 vote")
    await expect(choice(ann, "Attack")).to_have_attribute("data-votes", "3")
    await party.look("roguelike")

    await party.shorten_polls()
    await choice(cy, "Sleep").click()
    await party.sees_played("Sleep")
    await expect(ann.get_by_test_id("days")).to_contain_text("Day 1 ")


async def play_a_game_with_its_own_view(party):
    seat, ann = await party.client.create("stairs", mode="crowd", vote_ms=SHORT_MS), party.phones[0]
    await ann.goto(f"{party.url}/#/room/{seat.room}")
    await button(ann, "Up").tap()
    await expect(heading(ann, "Step 1")).to_be_visible()
    await expect(bar(ann)).to_contain_text("Played: Climb 1")

    seat = await party.client.create("roped", mode="crowd", chat=True)
    await ann.goto(f"{party.url}/#/room/{seat.room}")
    await expect(heading(ann, "Step 0")).to_be_visible()
    await button(ann, "Up").click()
    await expect(toast(ann)).to_have_text("Stay behind that line.")
    await expect(bar(ann)).to_contain_text("Make a move to vote")


async def test_a_host_and_three_phones_play_every_game_by_voting(visit, client, url):
    host = await visit(f"{url}/#/new/wordle?mode=crowd")
    await expect(host.get_by_role("switch", name="Hard mode")).to_be_visible()
    await expect(host.get_by_role("switch", name="Use my own words")).to_have_count(0)
    await host.get_by_role("radio", name="Allotment").click()
    phones = [await visit(address, SMALL_PHONE) for address in (url, "about:blank", "about:blank")]
    party = Party(client, url, host, phones, await visit("about:blank", viewport={"width": 1280, "height": 720}))

    await play_a_game_with_the_generic_view(party)
    await play_minesweeper(party)
    await play_wordle(party)
    await play_the_roguelike(party)
    await play_a_game_with_its_own_view(party)


async def test_a_vote_that_a_dropped_link_lost_is_sent_again(visit, one_server):
    visit.expected.append("WebSocket")
    async with Client(one_server.url) as maker, LaggyRelay(one_server.port, lag_ms=0) as relay:
        page = await visit(seat_link(relay.url, await maker.create("wordle", mode="crowd", vote_ms=LONG_MS)))
        await expect(bar(page)).to_contain_text("Make a move to vote")
        relay.hold()
        await guess(page, "crane")
        await expect(bar(page)).to_contain_text("Your vote: CRANE")
        relay.cut()
        relay.release()
        relay.mend()
        await expect(tally(page)).to_have_text(["CRANE 1 vote"])
