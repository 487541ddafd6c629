"""A race as a teacher runs it."""

import re
from contextlib import AsyncExitStack

from playwright.async_api import expect

from support.browser import PHONE, SMALL_PHONE
from support.pages import IN_BROWSER, button, field, guess, heading, in_view, seat_link

pytestmark = IN_BROWSER

PROJECTOR = {"viewport": {"width": 1280, "height": 720}}


async def a_class(client, names, game="wordle", options=None):
    host = await client.create(game, options or {"answer": "apple"}, mode="race", name="Teacher")
    async with client.play(host) as room:
        await room.take_part(False)
    return host, [await client.join(host.room, host.invite, name=name) for name in names]


async def race(client, host, moves):
    """One round, in which each of these seats makes its move, and the rest are idle."""
    async with AsyncExitStack() as stack:
        hosting = await stack.enter_async_context(client.play(host))
        await hosting.start(countdown_ms=0)
        for seat, move in moves:
            await (await stack.enter_async_context(client.play(seat))).move(move)
        if (await client.view(host.room)).room["phase"] != "finished":
            await hosting.end()


def guessing(word):
    return {"kind": "guess", "word": word}


async def test_with_thirty_players_the_next_step_the_word_and_the_totals_are_in_view(visit, client, url):
    host, seats = await a_class(client, [f"Pupil number {n}" for n in range(30)])
    screen = await visit(f"{url}/#/screen/{host.room}?code={host.code}&invite={host.invite}", PROJECTOR)
    await in_view(screen.get_by_text("Pupil number 29"))
    await race(client, host, [(seats[20], guessing("crane"))])
    await in_view(screen.get_by_text("The answer was apple"))
    await in_view(screen.get_by_text("and 20 more"))
    standings = screen.get_by_role("table", name="Standings").locator("tbody tr")
    await expect(standings.locator("td.number")).to_have_text(["1", *["0"] * 9])

    phone = await visit(seat_link(url, host), SMALL_PHONE)
    await in_view(button(phone, "Next round"))
    await button(phone, "Next round").click()
    await button(phone, "Begin the round").click()
    await in_view(button(phone, "Start"))
    await expect(phone.get_by_role("link", name="Download results as CSV")).to_be_visible()
    totals = phone.get_by_role("table", name="Totals").locator("tbody tr")
    await expect(totals.first).to_have_text("1Pupil number 201")
    await expect(totals.last).to_have_text("2Pupil number 290")


async def test_four_who_share_first_place_are_all_on_the_podium(visit, client, url):
    one_click_apart = {"rows": 1, "cols": 9, "mine_positions": [{"row": 0, "col": col} for col in (1, 3, 5)]}
    host, seats = await a_class(client, ["Ann", "Bo", "Cy", "Di", "Idle"], "minesweeper", one_click_apart)
    await race(client, host, [(seat, {"kind": "reveal", "row": 0, "col": 0}) for seat in seats[:4]])
    screen = await visit(f"{url}/#/screen/{host.room}", PROJECTOR)
    steps = screen.get_by_role("list", name="Podium").get_by_role("listitem")
    await expect(steps).to_have_text([re.compile("^AnnBoCyDi.*1$")])


async def test_a_winner_who_is_renamed_and_removed_is_the_same_winner_under_the_new_name_everywhere(visit, client, url):
    host, (rude, other) = await a_class(client, ["Rude", "Bo"])
    await race(client, host, [(rude, guessing("apple")), (other, guessing("crane"))])
    screen = await visit(f"{url}/#/screen/{host.room}", PROJECTOR)
    podium = screen.get_by_role("list", name="Podium").locator("bdi")
    await expect(podium).to_have_text(["Rude"])
    async with client.play(host) as room:
        await room.rename(rude.seat, "Ruth")
        await room.remove(rude.seat)
    await expect(screen.locator(".wall li")).to_have_count(1)
    await expect(podium).to_have_text(["Ruth"])
    assert '1,1,"2","Ruth"' in (await client.results_csv(host.room)).decode()
    await screen.locator(".wall a").click()
    await expect(field(screen, "Player").locator("option")).to_have_text(["Everyone", "Ruth", "Bo"])


async def test_a_pupil_gets_their_seat_back_by_a_short_code_and_the_host_who_tries_the_link_stays_host(
    visit, client, url
):
    seat, _ = await a_class(client, ["Sam"])
    host = await visit(seat_link(url, seat))
    await button(host, "Manage Sam").click()
    await button(host, "Make a link back to this seat").click()
    await host.get_by_alt_text("QR code of the seat link").evaluate("image => image.decode()")
    tab = await host.context.new_page()
    await tab.goto(await field(host, "Seat link").input_value())
    await expect(heading(tab, "You're in, Sam")).to_be_visible()
    await tab.close()

    pupil = await visit(url, PHONE)
    await field(pupil, "Room code").fill((await host.get_by_test_id("seat-code").inner_text()).lower())
    await button(pupil, "Join").tap()
    await expect(heading(pupil, "You're in, Sam")).to_be_visible()
    await host.reload()
    await expect(button(host, "Start")).to_be_visible()


async def test_a_latecomer_hears_at_once_of_the_lock_of_a_taken_name_and_of_being_in(visit, client, url):
    host, [sam] = await a_class(client, ["Sam"])
    await race(client, host, [(sam, guessing("apple"))])
    async with client.play(host) as room:
        await room.lock()
        page = await visit("about:blank", PHONE)
        await page.clock.install()
        await page.goto(client.link(host.room, host.invite))
        await expect(heading(page, "This room is locked")).to_be_visible()
        await room.lock(False)
    await page.clock.fast_forward(3000)
    await field(page, "Your name").fill("Sam")
    await button(page, "Join").click()
    await in_view(heading(page, "You're in, Sam 2"))
    await expect(page.get_by_text("You play from the next round.")).to_be_visible()

    nobody = await visit(client.link(host.room, host.invite), PHONE)
    await field(nobody, "Your name").fill("\u3164\u200b\u2800")
    await button(nobody, "Join").click()
    await expect(heading(nobody, "You're in, Player 4")).to_be_visible()


async def test_a_first_racers_board_stays_put_when_their_place_appears(visit, client, url):
    host, (ann, _) = await a_class(client, ["Ann", "Bo"])
    page = await visit(seat_link(url, ann), SMALL_PHONE)
    await expect(button(page, "How to play")).to_have_text("How to play")
    async with client.play(host) as room:
        await room.start(countdown_ms=0)
    await button(page, "Enter").wait_for()
    before = await page.locator(".stage").bounding_box()
    await guess(page, "apple", PHONE)
    await expect(page.get_by_text("#1 of 2")).to_be_visible()
    assert (await page.locator(".stage").bounding_box())["y"] == before["y"]
