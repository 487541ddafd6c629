"""A browser's player: made silently, carried to another device, held to one attempt, and left behind."""

import asyncio
import json
import re

import pytest
from playwright.async_api import expect

from support.browser import LAN_HOST, PHONE, SMALL_PHONE
from support.pages import (
    IN_BROWSER,
    axe_faults,
    button,
    carry_on,
    field,
    figure,
    guess,
    heading,
    link,
    room_of,
    seat_link,
    toast,
    todays_word,
    wordle_row,
)
from support.players import Person, match_of, person
from support.relay import LaggyRelay
from support.waiting import until
from support.wire import create, playing, request

pytestmark = IN_BROWSER

SIX_WRONG = "\n".join(letter * 5 for letter in "uvwxyz")
STORED = "localStorage.getItem('kibitz:/:player')"


async def player_of(page, url):
    return Person(url, json.loads(await page.evaluate(STORED)))


async def visit_as(visit, someone, path):
    stored = {"name": "kibitz:/:player", "value": json.dumps({"player": someone.id, "key": someone.key})}
    state = {"cookies": [], "origins": [{"origin": someone.url, "localStorage": [stored]}]}
    return await visit(f"{someone.url}/#/{path}", SMALL_PHONE, storage_state=state)


async def answer(page, question, yes):
    await button(page, question).click()
    await button(page.get_by_role("dialog"), yes).click()


async def looks_well(page):
    assert await axe_faults(page) == []
    assert await page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]


async def test_a_phones_home_has_rivals_on_one_line_and_says_where_a_devices_code_goes(visit, url):
    visit.expected += ["status of 404"]
    phone = await visit(url, SMALL_PHONE)
    stranger, bot = [
        await phone.get_by_role("button", name=f"Play a {rival} at Wordle").bounding_box()
        for rival in ("stranger", "bot")
    ]
    assert stranger["y"] == bot["y"]
    await field(phone, "Room code").fill("KRRY S6W9")
    await button(phone, "Join").tap()
    await expect(phone.get_by_text("type it under You")).to_be_visible()
    await phone.goto(f"{url}/#/join/KRRYS6W9")
    await expect(heading(phone, "That did not work")).to_be_visible()
    await expect(phone.get_by_text("type it under You")).to_be_visible()


async def test_one_carries_on_from_a_second_browser_by_a_code_until_it_is_signed_out(visit, url):
    visit.expected += ["status of 404", "status of 403"]
    laptop = await visit(url)
    await button(laptop, "Play Wordle").click()
    await guess(laptop, "xxxxx")
    await laptop.locator(".wordle-keys [data-mark]").wait_for()
    watch_link, ann = await field(laptop, "Watch link").input_value(), await player_of(laptop, url)
    await link(laptop, "You").click()
    await field(laptop, "Your name").fill("Ann <b>")

    async def is_renamed():
        return (await ann.me())["name"] == "Ann <b>"

    await until(is_renamed)
    await button(laptop, "Use another device").click()
    code = await laptop.locator(".device-code").inner_text()
    await expect(laptop.get_by_role("timer")).to_have_text(re.compile(r"5:00|4:\d\d"))

    phone, addresses = await visit(watch_link, SMALL_PHONE), []
    phone.on("request", lambda request: addresses.append(request.url))
    await expect(wordle_row(phone, 0)).to_have_text("xxxxx")
    await link(phone, "You").tap()
    await field(phone, "Code from your other device").fill("WRONG")
    assert await phone.evaluate(STORED) is None
    await button(phone, "Carry on here").tap()
    await expect(phone.get_by_role("alert")).to_contain_text("That code is wrong")
    await field(phone, "Code from your other device").fill(code.lower())
    await button(phone, "Carry on here").tap()
    await expect(field(phone, "Your name")).to_have_value("Ann <b>")
    await carry_on(phone).tap()
    await guess(phone, "yyyyy", PHONE)
    await expect(wordle_row(phone, 1).locator("[data-mark]")).to_have_count(5)
    await phone.goto(watch_link)
    await expect(phone.get_by_text("Watching", exact=True)).to_be_visible()
    secrets = [(await player_of(phone, url)).key.lower(), code.replace(" ", "").lower()]
    assert not [address for address in addresses for secret in secrets if secret in address.lower()]

    await expect(laptop.get_by_role("dialog")).to_contain_text("That code has been used.")
    await expect(laptop.get_by_role("timer")).to_have_count(0)
    await button(laptop, "Close").click()
    await answer(laptop, "Sign out other devices", "Sign them out")
    await expect(toast(laptop)).to_have_text("Your other devices are signed out.")
    await phone.goto(f"{url}/#/room/{(await ann.rooms())[0]['room']}")
    await phone.reload()
    await expect(toast(phone)).to_contain_text("This browser was signed out")
    await expect(phone.get_by_text("Watching", exact=True)).to_be_visible()


async def test_a_key_that_has_died_under_an_open_page_gives_way_to_a_new_player(visit, url):
    visit.expected.append("status of 403")
    old = await person(url, "Old")
    page = await visit_as(visit, old, "new/wordle")
    await expect(field(page, "Your name")).to_have_value("Old")
    await old.do("DELETE", "/api/me")
    await button(page, "Play").tap()
    await expect(toast(page)).to_contain_text("This browser was signed out")
    await button(page, "Enter").wait_for()
    new = await player_of(page, url)
    assert new.id != old.id
    assert [row["room"] for row in await new.rooms()] == [room_of(page)]


@pytest.mark.parametrize("is_watching", [False, True], ids=["before it watches", "before it reconnects"])
async def test_a_tab_whose_key_has_died_watches_as_a_new_visitor(visit, one_server, is_watching):
    visit.expected += ["status of 403", "WebSocket connection", "net::ERR_"]
    made = await create(one_server.url)
    watch = f"room/{made['room']}?watch=1"
    async with LaggyRelay(one_server.port, lag_ms=0) as relay, playing(one_server.url, made) as player:
        old = await person(relay.url, "Old")
        page = await visit_as(visit, old, watch if is_watching else "new/wordle")
        await (page.get_by_text("Watching", exact=True) if is_watching else field(page, "Your name")).wait_for()
        await old.do("DELETE", "/api/me")
        if is_watching:
            relay.cut()
            relay.mend()
        else:
            await page.goto(f"{relay.url}/#/{watch}")
        await expect(toast(page)).to_contain_text("This browser was signed out")
        await player.play({"kind": "guess", "word": "xxxxx"})
        await expect(wordle_row(page, 0)).to_have_text("xxxxx")
        assert await page.evaluate(STORED) is None


@pytest.mark.parametrize("host", ["127.0.0.1", LAN_HOST], ids=["with locks", "over plain HTTP"])
async def test_two_tabs_that_need_a_player_at_once_end_with_one(visit, url, host):
    first = await visit(address := url.replace("127.0.0.1", host))
    second = await first.context.new_page()
    await second.goto(address)
    module = "(await import('./app/player.js'))"
    await asyncio.gather(*(tab.evaluate(f"async () => {module}.ensurePlayer()") for tab in (first, second)))

    async def agree():
        ids = [await tab.evaluate(f"async () => (await {module}.loadMe())?.player") for tab in (first, second)]
        return ids[0] and ids[0] == ids[1]

    await until(agree)


async def test_ones_own_page_has_ratings_and_pages_of_games_and_can_be_left_or_deleted(visit, url):
    ann, bo = await person(url, "Ann"), await person(url, "Wolfeschlegelsteinhausenbergerdo")
    async with match_of([ann, bo]) as (anns, bos):
        await bos.move({"kind": "room.leave"})
        await anns.until(lambda: "rating_changes" in anns.view.room)

    async def is_listed_as_over():
        return [row["phase"] for row in await ann.rooms()] == ["finished"]

    await until(is_listed_as_over)
    for _ in range(20):
        await ann.create()
    page = await visit_as(visit, ann, "me")
    await expect(carry_on(page)).to_have_count(20)
    await button(page, "Show more").tap()
    await expect(page.get_by_role("list", name="Past games").get_by_role("listitem")).to_contain_text(["Match · Won"])
    await expect(link(page, "Wordle")).to_have_attribute("href", "#/ladder/wordle")
    await expect(link(page, "Your public page")).to_have_attribute("href", f"#/player/{ann.id}")
    await looks_well(page)
    await page.get_by_role("link", name="Replay of Wordle").tap()
    await expect(page.get_by_text("Replay · round 1")).to_be_visible()

    await page.goto(f"{url}/#/player/{ann.id}")
    rival = await page.get_by_role("link", name="Wolfe").bounding_box()
    assert rival["height"] < 30
    await looks_well(page)

    await link(page, "You").tap()
    await field(page, "Code from your other device").fill((await bo.do("POST", "/api/me/links"))["code"])
    await answer(page, "Carry on here", "Replace")
    await expect(field(page, "Your name")).to_have_value(re.compile("^Wolfe"))
    await button(page, "Use another device").tap()
    await page.locator(".device-code").wait_for()
    await looks_well(page)
    await button(page, "Close").tap()
    await answer(page, "Delete what is kept about me", "Delete it all")
    await expect(page.get_by_text("No games yet.")).to_be_visible()
    assert (await bo.ask("GET", "/api/me")).status_code == 403
    assert (await ann.me())["name"] == "Ann"


async def test_not_you_leaves_nothing_of_the_last_person_in_any_tab(visit, client, url):
    earlier = await client.create("minesweeper")
    page = await visit(seat_link(url, earlier))
    await figure(page, "Score").wait_for()
    await link(page, "Kibitz").click()
    await field(page, "Your name").fill("Ann")
    await button(page, "Play Wordle").click()
    await button(page, "Enter").wait_for()
    ann, tab = await player_of(page, url), await page.context.new_page()
    await tab.goto(f"{url}/#/me")
    await expect(carry_on(tab)).to_contain_text(["Wordle", "Minesweeper"])
    await answer(tab, "Not you?", "Start afresh")
    await expect(tab.get_by_text("No games yet.")).to_be_visible()
    await expect(page.get_by_text("Watching", exact=True)).to_be_visible()
    assert not re.search(
        f"Ann|{ann.id}|{earlier.room}|{room_of(page)}", await tab.evaluate("JSON.stringify(localStorage)")
    )
    assert (await ann.me())["name"] == "Ann"


async def test_a_challenge_whose_room_was_deleted_gives_no_second_ranked_attempt(visit, client, url):
    challenge = await client.create_challenge("wordle", {"answer": "apple"})
    page = await visit(address := f"{url}/#/challenge/{challenge}")
    await button(page, "Play the challenge").click()
    await guess(page, SIX_WRONG)
    await link(page, "See how others did").click()
    await link(page, "Back to your game").click()
    await answer(page, "Delete the room", "Delete it")
    await button(page, "Play Wordle").wait_for()
    await page.goto(address)
    await button(page, "Play again, unranked").click()
    await expect(page.get_by_text("This attempt is not ranked")).to_be_visible()
    await guess(page, "apple")
    await heading(page, "First try!").wait_for()
    await client.results(room_of(page))
    assert "won" not in [row["status"] for row in (await client.challenge(challenge))["results"]]


async def test_two_tabs_of_daily_lead_to_one_game_and_deleting_it_leaves_a_way_on(visit, client, url):
    first = await visit(f"{url}/#/daily")
    second = await first.context.new_page()
    await second.goto(f"{url}/#/daily")
    await button(second, "Play today's Wordle").wait_for()
    await button(first, "Play today's Wordle").click()
    await guess(first, SIX_WRONG)
    await expect(figure(first, "Played")).to_have_text("1")
    await button(second, "Play today's Wordle").click()
    await expect(figure(second, "Won")).to_have_text("0%")
    assert room_of(second) == room_of(first)

    await answer(second, "Delete the room", "Delete it")
    await button(second, "Play Wordle").wait_for()
    await link(second, "Daily").click()
    await button(second, "Play again, unranked: Wordle").click()
    await guess(second, await todays_word(client))
    await expect(second.get_by_text("This attempt is not ranked")).to_be_visible()
    await heading(second, "First try!").wait_for()
    await expect(figure(second, "Won")).to_have_text("0%")
    rows = (await client.leaderboard("wordle", category="daily"))["rows"]
    assert room_of(second) not in [row["room"] for row in rows]


async def test_an_unfinished_daily_that_was_deleted_is_no_longer_offered_to_carry_on(visit, url):
    ann = await person(url)
    page = await visit_as(visit, ann, "daily")
    await button(page, "Play today's Wordle").tap()
    await button(page, "Enter").wait_for()
    seat = await ann.seat_in(room_of(page))
    await link(page, "Daily").tap()
    await link(page, "Carry on").wait_for()
    await request(url, "DELETE", f"/api/rooms/{seat['room']}", headers={"Kibitz-Token": seat["token"]})
    await page.reload()
    await expect(button(page, "Play again, unranked: Wordle")).to_be_visible()
    await expect(link(page, "Carry on")).to_be_hidden()
    await link(page, "Kibitz").tap()
    await button(page, "Play Wordle").wait_for()
    await expect(carry_on(page)).to_have_count(0)
