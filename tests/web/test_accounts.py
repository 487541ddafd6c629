"""The pages, mounted in the example site that has its own logins."""

import sys

import pytest
from playwright.async_api import expect

from kibitz_server import Settings, User, create_app
from kibitz_server.rooms.seats import MOST_DEVICES
from kibitz_testing.table import serving
from support.browser import DESKTOP, SMALL_PHONE
from support.pages import IN_BROWSER, button, carry_on, field, guess, heading, link, room_of, wordle_row
from support.processes import ROOT, Process, free_port

pytestmark = IN_BROWSER


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    port, folder = free_port(), tmp_path_factory.mktemp("clubhouse")
    uvicorn = [sys.executable, "-m", "uvicorn", "clubhouse:app", "--app-dir", ROOT / "examples/clubhouse"]
    process = Process([*uvicorn, "--port", port], port, folder, {"CLUB_SECRET": "only for this test"}).start()
    yield f"http://127.0.0.1:{port}"
    process.kill()


@pytest.fixture
def member(visit, site):
    visit.expected += ["status of 403", "status of 404"]  # Refusals, and the example site's missing icon.

    async def arrive(name, device=DESKTOP):
        page = await visit(f"{site}/login?next=/games/", device)
        await log_in(page, name)
        return page

    return arrive


async def log_in(page, name):
    await field(page, "Your name").fill(name)
    await button(page, "Log in").click()


async def test_a_members_daily_follows_their_login_and_the_next_member_has_their_own(member, site):
    laptop = await member("Ann")
    await link(laptop, "Daily").click()
    await button(laptop, "Play today's Wordle").click()
    await guess(laptop, "xxxxx")
    await laptop.locator(".wordle-keys [data-mark]").wait_for()
    anns = laptop.url

    phone = await member("Ann", SMALL_PHONE)
    await expect(carry_on(phone)).to_contain_text(["Daily"])
    await link(phone, "You").tap()
    await expect(phone.get_by_text("You are logged in as Ann.")).to_be_visible()
    await expect(carry_on(phone)).to_contain_text(["Daily"])
    await expect(button(phone, "Use another device")).to_be_hidden()
    await link(phone, "Daily").tap()
    await link(phone, "Carry on").tap()
    await expect(wordle_row(phone, 0).locator("[data-mark]")).to_have_text(list("xxxxx"))
    await expect(heading(laptop, "Your seat is open elsewhere")).to_be_visible()

    await laptop.goto(site)
    await button(laptop, "Log out").click()
    await log_in(laptop, "Bo")
    await laptop.goto(f"{site}/games/#/me")
    await expect(laptop.get_by_text("No games yet.")).to_be_visible()
    await link(laptop, "Daily").click()
    await button(laptop, "Play today's Wordle").click()
    await expect(button(laptop, "Enter")).to_be_visible()
    assert laptop.url != anns
    await laptop.goto(anns)
    await expect(laptop.get_by_text("Watching", exact=True)).to_be_visible()


async def test_someone_who_is_logged_out_logs_in_and_comes_back_to_their_invite(member, visit, site):
    host = await member("Cy")
    await link(host, "Host a race").click()
    await button(host, "Create room").click()
    invite = await field(host, "Invite link").input_value()

    guest = await visit(await field(host, "Watch link").input_value(), SMALL_PHONE)
    await expect(heading(guest, "You may not watch this room")).to_be_visible()
    await expect(link(guest.get_by_role("main"), "Log in")).to_be_visible()
    await guest.goto(invite)
    await expect(heading(guest, "You may need to log in")).to_be_visible()
    await link(guest.get_by_role("main"), "Log in").tap()
    await field(guest, "Your name").wait_for()
    assert await guest.evaluate("innerWidth") == 360
    await log_in(guest, "Di")
    await expect(guest.get_by_text("You're in")).to_be_visible()
    await expect(button(host, "Manage Di")).to_be_visible()


async def test_someone_who_is_logged_out_logs_in_and_comes_back_to_the_queue(visit, site):
    visit.expected += ["status of 403", "status of 404"]
    guest = await visit(f"{site}/games/#/match/roguelike", SMALL_PHONE)
    await link(guest.get_by_role("main"), "Log in").tap()
    await log_in(guest, "Flo")
    await expect(heading(guest, "Looking for a stranger")).to_be_visible()
    await button(guest, "Cancel").tap()


async def test_loading_a_room_asks_for_no_token_and_one_that_was_pushed_out_is_replaced_quietly(member, site):
    laptop, asked = await member("Eve"), []
    laptop.on("request", lambda request: request.url.endswith("/seats") and asked.append(request))
    await button(laptop, "Play Wordle").click()
    await button(laptop, "Enter").wait_for()
    room, address = room_of(laptop), laptop.url
    await laptop.reload()
    await button(laptop, "Enter").wait_for()
    assert not asked

    await laptop.goto(site)
    for _ in range(MOST_DEVICES):
        assert (await laptop.request.post(f"{site}/games/api/rooms/{room}/seats")).ok
    await laptop.goto(address)
    await guess(laptop, "xxxxx")
    await expect(wordle_row(laptop, 0).locator("[data-mark]")).to_have_count(5)
    assert len(asked) == 1


async def test_a_site_whose_hook_expects_a_room_to_play_in_still_has_its_games(visit, tmp_path):
    async def authorize(access):
        """As Kibitz 0.1 allowed, which never asked to `play` without a room."""
        return User("ann", "Ann") if access.action != "play" or access.room.isalnum() else None

    visit.expected += ["status of 503"]
    async with serving(create_app(Settings(store=str(tmp_path / "kibitz.db")), authorize=authorize)) as url:
        page = await visit(f"{url}/#/daily")
        await button(page, "Play today's Wordle").click()
        await expect(button(page, "Enter")).to_be_visible()
