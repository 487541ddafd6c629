"""A game's own view: its `css` styles nothing else of the page, and it keeps the props that it has always had."""

import pytest
from playwright.async_api import expect

from kibitz_client import Client
from support.firefox import firefox
from support.pages import IN_BROWSER, button, seat_link
from support.processes import Server

# An element of the app's that has the same class and animation as the view's.
ADD_A_BAR = """document.body.insertAdjacentHTML("beforeend", '<p id="outside" class="bar live-dot">x</p>')"""
READ = """(() => {
  const of = (selector, pseudo) => getComputedStyle(document.querySelector(selector), pseudo);
  const looks = (selector) => [of(selector).color, of(selector).letterSpacing, of(selector, "::before").content];
  const frames = (selector) => document.querySelector(selector).getAnimations()[0].effect.getKeyframes();
  document.documentElement.dataset.motion = "full";
  document.documentElement.dataset.theme = "light";
  const seen = {
    inside: looks(".stage .bar"),
    outside: looks("#outside"),
    title: looks("h1")[2],
    quoted: [of(".stage [title]").color, of(".stage [title]").opacity],
    pulses: [".stage .bar", "#outside"].map((selector) => frames(selector).find((frame) => frame.opacity < 1).opacity),
  };
  document.documentElement.dataset.theme = "dark";
  const nested = (selector) => [of(selector).wordSpacing, of(selector).textIndent, of(selector).fontWeight];
  seen.nested = [".stage .bar", "#outside"].map(nested);
  return { ...seen, dark: [of(".stage .bar").color, of(".stage .bar").fontStyle, of("#outside").fontStyle] };
})()"""
SEEN = {
    "inside": ["rgb(1, 2, 3)", "3px", '"own"'],
    "outside": ["rgb(23, 33, 30)", "normal", "none"],
    "title": "none",
    "quoted": ["rgb(1, 2, 3)", "0.5"],
    "pulses": ["0.25", "0.35"],
    "nested": [["2px", "4px", "300"], ["0px", "0px", "400"]],
    "dark": ["rgb(7, 8, 9)", "italic", "normal"],
}


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("styles")
    server = Server(folder, folder / "kibitz.db", "--game", "support.shown_games:Styled").start()
    yield server.url
    server.kill()


@IN_BROWSER
async def test_its_styles_stay_inside_in_chromium(visit, client, url):
    page = await visit(seat_link(url, await client.create("styled", mode="coop")))
    await page.get_by_text("Inside").wait_for()
    await page.evaluate(ADD_A_BAR)
    assert await page.evaluate(READ) == SEEN
    assert await page.get_by_text("Watch link").inner_text() == "Watch link"


@IN_BROWSER
async def test_it_can_restart_a_finished_round_with_guests(visit, client, url):
    host = await client.create("styled", mode="coop")
    async with client.play(await client.join(host.room, host.invite)) as guest:
        await guest.move({"kind": "show", "fields": {"status": "won"}})
    page = await visit(seat_link(url, host))
    await button(page, "Play again").wait_for()
    await button(page, "Once more").click()
    await expect(page.get_by_text("round 2")).to_be_visible()


async def test_its_styles_stay_inside_in_firefox(url, tmp_path):
    async with firefox(tmp_path) as browser, Client(url) as client:
        window = await browser.window()
        await window.goto(seat_link(url, await client.create("styled", mode="coop")))
        await window.shows("Inside")
        await window.evaluate(ADD_A_BAR)
        assert await window.evaluate(READ) == SEEN
