"""Leaving, handing over, rematches, roles, bots and fairness, as the pages offer them for any game."""

import asyncio
import os
import re

import pytest
from playwright.async_api import expect

from support import seated_games
from support.browser import SMALL_PHONE
from support.pages import IN_BROWSER, axe_faults, button, field, heading, in_view, room_of, seat_link, toast
from support.processes import ROOT, Server

pytestmark = IN_BROWSER

PROJECTOR = {"viewport": {"width": 1280, "height": 720}}


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("seats")
    examples = {"four_in_a_row": "FourInARow", "hint_hunt": "HintHunt", "class_quiz": "ClassQuiz"}
    path = os.pathsep.join(map(str, [ROOT / "tests", *(ROOT / "examples" / name for name in examples)]))
    flags = [*seated_games.FLAGS, *(f"--game={name}:{game}" for name, game in examples.items()), "--max-bots=3"]
    server = Server(folder, folder / "kibitz.db", *flags, env={"PYTHONPATH": path}).start()
    yield server.url
    server.kill()


async def table(client, game, *guests, mode="versus"):
    host = await client.create(game, mode=mode, name="Ann", fair=True)
    return host, *[await client.join(host.room, host.invite, name=name) for name in guests]


def player(page, name):
    return page.get_by_role("list", name="Players").get_by_role("listitem").filter(has_text=name)


def role(page, name):
    return page.locator(".role").filter(has_text=name)


def question(page):
    return page.locator(".question").get_by_role("dialog")


def saying(text):
    """Names in a sentence are set between marks that keep their direction of writing."""
    return re.compile("[\u2068\u2069]?".join(map(re.escape, text)))


async def test_a_playing_host_is_warned_of_the_loss_and_a_rematch_waits_for_both(visit, client, url):
    ann = await visit(url, SMALL_PHONE)
    await button(ann, "Play Menu").tap()
    bo = await visit(await field(ann, "Invite link").input_value(), SMALL_PHONE)
    await field(bo, "Your name").fill("Bo")
    await button(bo, "Join").tap()
    await button(ann, "Start").tap()
    await expect(player(ann, "Bo").get_by_role("img", name="Connected", exact=True)).to_be_visible()

    async def is_warned_by(*presses):
        for name in presses:
            await button(ann, name).tap()
        await expect(question(ann)).to_contain_text("counts as your loss")

    for presses in [("Manage Bo", "Remove from the room"), ("New round", "Begin the round")]:
        await is_warned_by(*presses)
        await button(ann, "Cancel").tap()
        await expect(question(ann)).to_have_count(0)
        await expect(button(ann, "Make a link back to this seat")).to_have_count(0)
        await button(ann, "Close").tap()
    await is_warned_by("End the round")
    await button(ann, "End it now").tap()
    await expect(heading(bo, "You win!")).to_be_visible()
    await expect(bo.get_by_text("The host cut this round short")).to_be_visible()

    await in_view(button(bo, "Play again"))
    await button(bo, "Play again").tap()
    await expect(ann.locator(".rematch")).to_contain_text(saying("Bo wants to play again. Waiting for you."))
    await button(bo, "Take it back").click()  # A second tap this soon would be half of a double tap.
    await expect(ann.locator(".rematch").get_by_role("status")).to_be_empty()
    await button(ann, "Play again").tap()
    await expect(ann.locator(".rematch")).to_contain_text(saying("You want to play again. Waiting for Bo."))
    await expect(button(ann, "New round")).to_be_visible()
    await expect(bo.locator(".rematch")).to_contain_text(saying("wants to play again. Waiting for you."))
    await button(bo, "Play again").click()
    await expect(button(bo, "Hello")).to_be_visible()
    assert (await client.view(room_of(ann))).room["round"] == 2


async def test_a_host_who_leaves_is_told_so_and_the_last_person_gets_the_room(visit, client, url):
    host, guest = await table(client, "plain", "Bo")
    ann, bo = await visit(seat_link(url, host), SMALL_PHONE), await visit(seat_link(url, guest))
    await button(ann, "Add a bot").tap()
    await expect(toast(ann)).to_have_text("The computer cannot play this game.")
    await button(ann, "Start").tap()
    await ann.locator(".stage").wait_for()
    await button(ann, "Leave the room").tap()
    await expect(question(ann)).to_contain_text("You give up this round. Bo becomes the host.")
    await button(ann, "Leave").tap()
    await expect(heading(ann, "You left the room")).to_be_visible()
    await button(ann, "Just watch").tap()
    await expect(ann.get_by_text("too few players were left")).to_be_visible()
    assert host.room not in await ann.evaluate("JSON.stringify(localStorage)")

    await expect(field(bo, "Invite link")).to_have_value(re.compile(re.escape(host.invite)))
    await expect(bo.locator(".rematch")).to_contain_text("It takes 1 more player.")
    await expect(button(bo, "Leave the room")).to_have_count(0)
    await bo.reload()
    await button(bo, "Delete the room").click()
    await button(bo, "Delete it").click()
    await expect(heading(ann, "There is no such room")).to_be_visible()


async def test_roles_are_picked_by_team_and_a_latecomer_waits(visit, client, url):
    host, guest = await table(client, "teams", "Bo")
    bo = await visit(seat_link(url, guest), SMALL_PHONE)
    screen = await visit(f"{url}/#/screen/{host.room}?code={host.code}&invite={host.invite}", PROJECTOR)
    await in_view(role(bo, "Rival"))
    await role(bo, "Captain").tap()
    await expect(role(screen.get_by_role("group", name="Us"), "Captain")).to_contain_text(re.compile("Full.*Bo"))
    await expect(role(bo, "Captain")).to_have_attribute("aria-pressed", "true")  # Until then a press picks it again.
    await role(bo, "Captain").click()
    await expect(role(bo, "Captain")).to_contain_text("Needs 1")
    async with client.play(host) as room:
        await room.pick("captain")
        await expect(role(bo, "Captain")).to_be_disabled()
        assert await axe_faults(bo) == []
        await room.start()
        await expect(player(bo, "Bo")).to_contain_text("you, rival")
        await in_view(bo.get_by_text("Your role: Rival"))
        await expect(button(bo, "Say")).to_be_visible()

        await bo.goto("about:blank")
        await bo.goto(seat_link(url, await client.join(host.room, host.invite, name="Cy")))
        await in_view(bo.get_by_text("You play from the next round."))
        await expect(bo.locator(".stage")).to_be_visible()
        await expect(bo.locator(".stage form")).to_have_count(0)
        await expect(player(screen, "Cy")).to_contain_text("plays next round")
        await in_view(screen.get_by_alt_text("QR code of the invite link"))
        await room.move({"kind": "finish", "winners": [guest.seat]})
    await in_view(heading(screen, "Bo wins"))
    await role(bo, "Crew").tap()
    await expect(player(screen, "Cy")).to_contain_text("crew")


async def test_a_hosted_game_has_standings_on_the_big_screen_and_its_host_can_change(visit, client, url):
    host, first, second = await table(client, "hosted", "Bo", "Cy")
    ann, cy = await visit(seat_link(url, host)), await visit(seat_link(url, second), SMALL_PHONE)
    async with ann.context.expect_page() as opened:
        await ann.get_by_role("link", name="Open the big screen").click()
    screen = await opened.value
    await expect(field(ann, "I am playing too")).to_have_count(0)
    await expect(button(ann, "Leave the room")).to_have_count(0)
    await button(ann, "Start").click()
    await expect(heading(ann, "Only you see this")).to_be_visible()
    async with client.play(first) as room:
        await room.move({"kind": "say", "word": "7"})
    standings = screen.get_by_role("table", name="Standings").locator("tbody tr")
    await expect(standings).to_have_text([re.compile("Bo7 points"), re.compile("Cy0 points")])
    await button(ann, "Finish").click()
    await expect(screen.get_by_role("list", name="Podium").locator("bdi")).to_have_text(["Bo"])
    assert await axe_faults(screen) == []
    await expect(ann.get_by_role("link", name="Download results as CSV")).to_be_visible()
    await expect(cy.get_by_role("list", name="Podium")).to_be_visible()
    await expect(button(cy, "Play again")).to_have_count(0)

    for name in ("Manage Cy", "Make them the host", "Hand over"):
        await button(ann, name).click()
    await expect(button(cy, "Next round")).to_be_visible()
    await expect(field(cy, "Invite link")).to_be_visible()
    await ann.reload()
    await field(ann, "I am playing too").click()
    await expect(player(cy, "Ann")).not_to_contain_text("not playing")
    await expect(field(ann, "Invite link").or_(button(ann, "Delete the room"))).to_have_count(0)


async def test_a_seat_that_is_away_is_marked_and_a_bot_never_looks_so(visit, client, url):
    host, guest = await table(client, "listening", "Bo", mode="coop")
    async with client.play(guest):
        ann = await visit(seat_link(url, host))
        await expect(player(ann, "Bo").get_by_role("img", name="Connected", exact=True)).to_be_visible()
    await expect(player(ann, "Bo")).to_contain_text("Away")
    await button(ann, "Add a bot").click()
    await expect(player(ann, "Bot 1")).to_have_text(re.compile("bot$"))
    await expect(player(ann, "Bot 1").get_by_role("img")).to_have_count(0)
    for name in ("Manage Bot 1", "Remove from the room", "Remove it"):
        await button(ann, name).click()
    await expect(player(ann, "Bot 1")).to_have_count(0)


async def test_a_page_opened_after_a_player_was_removed_still_names_the_others(visit, client, url):
    host, guest = await table(client, "four_in_a_row", "Bo")
    async with client.play(host) as room, client.play(guest):
        await room.start()
        await room.move({"kind": "room.remove", "seat": guest.seat})
        await room.until(lambda: room.view.room.get("ended_by") == "conceded")
    page = await visit(client.link(host.room))
    await expect(page.get_by_role("table", name="Each player")).to_contain_text("Ann")


async def test_a_bot_is_added_for_a_role_that_has_space(visit, client, url):
    [host] = await table(client, "hint_hunt")
    ann = await visit(seat_link(url, host), SMALL_PHONE)
    await role(ann, "Red hinter").tap()
    await expect(role(ann, "Red hinter")).to_have_attribute("aria-pressed", "true")
    await button(ann, "Add a bot").tap()
    await expect(ann.get_by_role("dialog")).not_to_contain_text("Red hinter")
    await button(ann, "Blue guesser").tap()
    await expect(role(ann, "Blue guesser")).to_contain_text("Bot 1")


async def race_the_bots_twice(visit, client, url, title):
    page = await visit(url, SMALL_PHONE)
    await button(page, f"Play a bot at {title}").tap()
    await page.locator(".stage").wait_for()
    await expect(page.get_by_role("table", name="Standings").locator("tbody tr")).to_have_count(2)
    async with client.watch(room_of(page)) as room:
        dealt = room.view.seq
        await room.until(lambda: room.view.seq > dealt)  # Nobody else moves, so a bot has.
        await button(page, "End the round").tap()
        await button(page, "End it now").tap()
        await button(page, "Play again").tap()
        await room.until(lambda: room.view.room["round"] == 2 and room.view.room["phase"] == "playing")
        assert len(room.view.room["seats"]) == 2
    # The page must get there too. Until then its moves name round 1, and the standings have yet to move its buttons.
    await expect(button(page, "End the round")).to_be_visible()
    await expect(page.get_by_role("table", name="Standings").locator("tbody tr")).to_have_count(2)
    for bot in ("Bot 2", "Bot 3"):
        await button(page, "Add a bot").tap()
        await expect(player(page, bot)).to_be_visible()
    await button(page, "Add a bot").tap()
    await expect(toast(page)).to_have_text("This room cannot have any more bots.")


async def test_one_press_on_the_home_page_races_the_bots_and_another_races_again(visit, client, url):
    # Side by side, because most of the time goes on the countdown and the bots' human pace.
    titles = ["Minesweeper", "Wordle", "Homework Roguelike"]
    await asyncio.gather(*(race_the_bots_twice(visit, client, url, title) for title in titles))


async def test_one_press_starts_a_versus_game_against_its_bot(visit, url):
    page = await visit(url, SMALL_PHONE)
    await button(page, "Play a bot at Four in a row").tap()
    await expect(heading(page, "Your turn")).to_be_visible()
    await expect(player(page, "Bot 1")).to_be_visible()


async def double_click_slowly(control, between):
    """The second click comes once the server's answer to the first is on the page, as it does on a good network."""
    box, mouse = await control.bounding_box(), control.page.mouse
    await mouse.click(box["x"] + 10, box["y"] + box["height"] / 2)
    await between.wait_for()
    await mouse.down(click_count=2)
    await mouse.up(click_count=2)


async def test_a_double_click_neither_skips_a_question_nor_undoes_a_role_or_a_rematch(visit, client, url):
    host, _ = await table(client, "class_quiz", "Bo")
    page = await visit(seat_link(url, host))
    await button(page, "Start").click()
    await button(page, "Show the answer").click()
    await double_click_slowly(button(page, "Next"), button(page, "Show the answer"))
    # One socket keeps its order, so once this shows, so has whatever the second click sent.
    await field(page, "List this room").click()
    await expect(page.get_by_text("Public", exact=True)).to_be_visible()
    await expect(button(page, "Show the answer")).to_be_visible()

    host, guest = await table(client, "teams", "Bo")
    async with client.play(guest):
        await page.goto(seat_link(url, host))
        await double_click_slowly(role(page, "Captain"), page.get_by_text("Press your role again"))
        await field(page, "List this room").click()
        await expect(page.get_by_text("Public", exact=True)).to_be_visible()
        await expect(role(page, "Captain")).to_have_attribute("aria-pressed", "true")
        for name in ("Start", "End the round", "End it now"):
            await button(page, name).click()
        # Until the page hears that Bo is connected, a line that says otherwise moves the button.
        await expect(page.locator(".rematch").get_by_role("status")).to_be_empty()
        await double_click_slowly(button(page, "Play again"), button(page, "Take it back"))
        await field(page, "List this room").click()
        await expect(page.get_by_text("Public", exact=True)).to_have_count(0)
        await expect(button(page, "Take it back")).to_be_visible()


async def test_an_invite_works_again_after_leaving_and_a_full_room_says_so_until_it_is_not(visit, client, url):
    host = await client.create("four_in_a_row", mode="versus")
    invite = client.link(host.room, host.invite)
    ann = await visit(seat_link(url, host), SMALL_PHONE)
    await field(ann, "Your name").fill("Ann")
    await button(ann, "Use this name").tap()
    await expect(field(ann, "Your name")).to_have_count(0)
    bo = await visit(invite, SMALL_PHONE)
    await expect(bo.get_by_text("Ann has invited you")).to_be_visible()
    await button(bo, "Join").tap()
    await button(bo, "Leave the room").wait_for()
    cy = await visit(invite, SMALL_PHONE)
    await expect(heading(cy, "This room is full")).to_be_visible()
    await in_view(cy.get_by_text("Lost a seat"))
    await button(bo, "Leave the room").tap()
    await expect(heading(bo, "You left the room")).to_be_visible()
    await bo.goto(invite)
    for page in (bo, cy):
        await expect(button(page, "Join")).to_be_visible()


async def test_a_guest_hears_that_a_restart_lost_the_host_the_round_and_that_a_rival_is_gone(visit, client, url):
    host, guest = await table(client, "four_in_a_row", "Bo")
    async with client.play(host) as room:
        await room.start()
        bo = await visit(seat_link(url, guest), SMALL_PHONE)
        await bo.locator(".stage").wait_for()
        await room.move({"kind": "room.restart"})
        await expect(toast(bo)).to_have_text("Ann cut the round short, and so lost it.")
        await room.start()
        await room.move({"kind": "room.end"})
    await expect(bo.locator(".rematch")).to_contain_text(saying("Ann is not connected."))


async def test_a_playing_host_is_offered_a_link_back_only_to_a_seat_that_is_not_connected(visit, client, url):
    host, guest = await table(client, "four_in_a_row", "Bo")
    async with client.play(guest):
        ann = await visit(seat_link(url, host))
        await button(ann, "Start").click()
        await ann.locator(".stage").wait_for()
        await button(ann, "Manage Bo").click()
        await expect(ann.get_by_role("dialog")).to_contain_text("Now they are connected.")
    await button(ann, "Make a link back to this seat").click()
    await expect(field(ann, "Seat link")).to_be_visible()


async def test_a_lobby_changes_its_options_and_a_new_question_comes_into_view(visit, client, url):
    host, _ = await table(client, "class_quiz", "Bo")
    page = await visit(seat_link(url, host), SMALL_PHONE)
    await button(page, "Change the options").click()
    await field(page, "Questions").fill("Up or down?,Up,Down\nLeft or right?,Left,Right")
    for name in ("Use these options", "Change the options", "Use these options"):
        await button(page, name).click()
    await expect(page.get_by_role("dialog")).to_have_count(0)
    assert (await client.view(host.room)).room["round"] == 2, "options that stay make no empty round"
    for name in ("Start", "Show the answer"):
        await button(page, name).click()
    await button(page, "Next").wait_for()
    await button(page, "Delete the room").scroll_into_view_if_needed()
    await button(page, "Next").dispatch_event("click")
    await in_view(heading(page, "Left or right?"))
