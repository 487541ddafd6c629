"""The operator's console on a phone, and the embed in another site's page.

With KIBITZ_SCREENSHOTS set to a folder, it saves what they show.
"""

import os
from pathlib import Path

import pytest
from playwright.async_api import expect

from kibitz_client import Client
from support.browser import LAN_HOST, SMALL_PHONE
from support.pages import IN_BROWSER, axe_faults, button, field, heading, wordle_row
from support.processes import Server
from support.waiting import until

pytestmark = IN_BROWSER

TOKEN = "a long and secret token"
FRIEND = f"http://{LAN_HOST}"


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("console")
    flags = ("--no-rate-limits", "--admin-token", TOKEN, "--frame-ancestors", f"{FRIEND}:*")
    server = Server(folder, folder / "kibitz.db", *flags).start()
    yield server.url
    server.kill()


async def picture(page, name):
    if folder := os.environ.get("KIBITZ_SCREENSHOTS"):
        await page.screenshot(path=Path(folder) / f"{name}.png", scale="css", full_page=True)


async def look(page, name):
    await picture(page, name)
    assert await axe_faults(page) == [], name
    assert await page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"], name


async def test_the_operator_finds_a_private_room_removes_a_line_bans_and_sends_a_notice(visit, url, client):
    visit.expected.append("status of 403")
    seat = await client.create("wordle", chat=True, name="Marguerite")
    await client.new_player("Troll")
    async with client.watch(seat.room) as troll:
        troll.say("<b>rude</b> " + "w" * 150)
        await troll.until(lambda: troll.lines)
        spectator = await visit(f"{url}/#/room/{seat.room}", SMALL_PHONE)
        page = await visit(f"{url}/#/admin", SMALL_PHONE)
        await field(page, "Admin token").fill("a guess")
        await button(page, "Open the console").tap()
        await expect(page.get_by_role("alert")).to_have_text("That is not this server's admin token.")
        await field(page, "Admin token").fill(TOKEN)
        await button(page, "Open the console").tap()
        await page.get_by_role("searchbox").fill("marguer")
        rooms = page.get_by_role("list", name="Live rooms").get_by_role("listitem")
        await expect(rooms).to_contain_text(["private"])
        await rooms.get_by_role("link", name="Marguerite").tap()
        await expect(page.get_by_text("<b>rude</b>")).to_be_visible()
        await look(page, "console-room")
        await button(page, "Ban Troll").tap()
        await button(page.get_by_role("dialog"), "Ban").tap()
        await page.get_by_role("button", name="Remove the line").tap()
        await troll.until(lambda: not troll.lines)

    await page.get_by_role("link", name="All rooms").tap()
    await expect(page.get_by_role("list", name="Banned players")).to_contain_text("Troll")
    await button(page, "Count the versions in use").tap()
    await expect(page.get_by_role("list", name="Versions in use")).to_contain_text("Wordle, version")
    await page.get_by_role("radio", name="Wordle").check()
    await expect(heading(page, "Ladder")).to_be_visible()
    await look(page, "console")
    await page.get_by_label("A notice").fill("Back in five minutes")
    await button(page, "Send the notice").tap()
    await expect(spectator.get_by_text("From the operator: Back in five minutes")).to_be_visible()
    await look(spectator, "notice")
    await button(spectator, "OK").tap()
    await expect(spectator.get_by_text("From the operator")).to_be_hidden()


async def test_a_named_site_can_frame_the_embed_but_not_the_console_and_another_site_neither(visit, url, one_server):
    visit.expected += ["frame-ancestors", "status of 404"]

    async def framing(site, *routes):
        page = await visit(f"{site}/healthz")
        frames = "".join(f'<iframe src="{url}/#/{route}" width="400" height="300"></iframe>' for route in routes)
        await page.set_content(f'<body style="background: teal">{frames}')
        return page, [page.frame_locator("iframe").nth(number) for number in range(len(routes))]

    async with Client(url) as client:
        await client.new_player()
        kinds = (("wordle", "solo"), ("minesweeper", "race"), ("roguelike", "crowd"), ("minesweeper", "solo"))
        seats = [await client.create(game, mode=mode, chat=True, vote_ms=300_000) for game, mode in kinds]
        routes = [f"embed/{seat.room}" for seat in seats]
        friend = one_server.url.replace("http://127.0.0.1", FRIEND)
        page, (word, race, run, mines, console, with_chat) = await framing(
            friend, *routes, "admin", f"{routes[0]}?chat=1"
        )
        async with client.play(seats[0]) as player, client.play(seats[1]) as racer:
            await player.move({"kind": "guess", "word": "xxxxx"})
            player.say("<b>watch this</b>")
            await expect(with_chat.get_by_role("region", name="Chat")).to_contain_text("<b>watch this</b>")
            await racer.start(countdown_ms=0)
            await expect(wordle_row(word, 0)).to_have_text("xxxxx")
            await expect(race.get_by_role("list", name="Boards")).to_be_visible()
        async with client.watch(seats[2].room) as voter:
            await voter.until(lambda: voter.poll)
            voter.vote(voter.board.fields["actions"][0]["action"])
            await expect(run.locator(".stage [data-votes]")).to_have_count(1)
            await expect(run.get_by_role("list", name="In the lead")).to_be_visible()
    await expect(heading(console, "There is no such page")).to_be_visible()
    await expect(word.get_by_role("region", name="Chat")).to_have_count(0)
    await expect(word.get_by_role("banner")).to_have_count(0)
    assert await word.locator("html").evaluate("root => getComputedStyle(root).backgroundColor") == "rgba(0, 0, 0, 0)"
    boards = [await frame.locator(".crowd, .stage").first.bounding_box() for frame in (word, run, mines)]
    await picture(page, "embed")
    for board in boards:
        assert 0.9 < max(board["width"] / 400, board["height"] / 300) < 1.001

    await framing(one_server.url, routes[0])
    await until(lambda: any("frame-ancestors" in error for error in visit.errors))
