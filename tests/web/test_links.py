"""Seats and links: what happens when a page reloads, the server dies, or a room cannot be entered."""

import re

from playwright.async_api import expect

from kibitz_client import Client
from support.browser import LAN_HOST, PHONE
from support.pages import IN_BROWSER, WALL, Minefield, button, field, figure, guess, heading, seat_link, wordle_row
from support.processes import Process, free_port, require

pytestmark = IN_BROWSER


async def test_the_page_carries_on_with_no_move_lost_when_the_server_is_killed(visit, serve):
    visit.expected.append("WebSocket connection to")
    server = serve()
    async with Client(server.url) as client:
        seat = await client.create("minesweeper", WALL)
    player, viewer = await visit(seat_link(server.url, seat)), await visit(f"{server.url}/#/room/{seat.room}")
    board, watched = Minefield(player), Minefield(viewer)
    await board.open(0, 0)
    await watched.shows(8, 0, "open")

    server.kill()
    await expect(player.get_by_text("Reconnecting…")).to_be_visible()
    await board.flag(0, 4)
    await board.open(4, 4)
    assert [await board.look(0, 4), await board.look(4, 4)] == ["flag", "open"], "a press shows with no answer"
    server.start()

    await expect(figure(viewer, "Score")).to_have_text("37")
    await expect(figure(player, "Mines")).to_have_text("7")
    await expect(player.get_by_text("Reconnecting…")).to_be_hidden()
    await board.open(0, 8)
    await expect(heading(viewer, "Cleared!")).to_be_visible()
    await expect(figure(player, "Efficiency"), "3 needed clicks in 4").to_have_text("75%")


async def test_a_move_whose_answer_was_lost_counts_once(visit, client, url):
    page = await visit("about:blank")
    cuts = []

    def relay(socket):
        server = socket.connect_to_server()

        async def pass_on(frame):
            if '"guesses":1' in frame and not cuts:
                cuts.append(socket)
                await socket.close(code=1013)
            elif socket not in cuts:
                socket.send(frame)

        server.on_message(pass_on)

    await page.route_web_socket("**/ws/*", relay)
    seat = await client.create("wordle", {"answer": "apple"})
    await page.goto(seat_link(url, seat))
    await guess(page, "crane\napple")
    await expect(page.get_by_text("Solved in 2 of 6")).to_be_visible()
    assert cuts


async def test_a_second_tab_takes_the_seat_and_the_first_says_so_until_asked_to_take_it_back(visit, client, url):
    seat = await client.create("wordle", {"answer": "apple"})
    first = await visit(seat_link(url, seat))
    await guess(first, "crane")
    await button(first, "e, correct").wait_for()
    assert seat.token not in first.url
    second = await first.context.new_page()
    await second.goto(first.url)
    await expect(heading(first, "Your seat is open elsewhere")).to_be_visible()
    await first.evaluate("dispatchEvent(new Event('online'))")
    await guess(second, "moist")
    await expect(wordle_row(second, 1)).to_have_attribute("aria-label", re.compile("T not in the word"))
    await button(first, "Play here").click()
    await expect(heading(second, "Your seat is open elsewhere")).to_be_visible()
    await expect(wordle_row(first, 1)).to_have_text("moist")


async def test_a_missing_room_a_full_room_and_a_wrong_token_each_say_so(visit, client, url):
    visit.expected.append("status of 404")
    seat = await client.create("wordle")
    page = await visit(f"{url}/#/room/nowhere")
    await expect(heading(page, "There is no such room")).to_be_visible()
    await page.goto(f"{url}/#/join/NOPE")
    await expect(heading(page, "That code opens no room")).to_be_visible()
    await page.goto(client.link(seat.room, seat.invite))
    await expect(heading(page, "This room is full")).to_be_visible()
    await page.goto(f"{url}/#/room/{seat.room}?seat=1&token=wrong")
    await expect(heading(page, "This seat is no longer yours")).to_be_visible()
    await button(page, "Just watch").click()
    await expect(page.get_by_text("Watching", exact=True)).to_be_visible()


async def test_a_bad_seat_link_does_not_cost_the_seat_that_the_browser_holds(visit, client, url):
    seat = await client.create("wordle", {"answer": "apple"})
    page = await visit(seat_link(url, seat))
    await button(page, "Enter").wait_for()
    await page.goto(f"{url}/#/room/{seat.room}?seat=1&token=wrong")
    await expect(heading(page, "This seat is no longer yours")).to_be_visible()
    await page.reload()
    await guess(page, "apple")
    await expect(heading(page, "First try!")).to_be_visible()


NGINX = """daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
http {
  access_log off;
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
  server {
    listen 127.0.0.1:%d;
    location /games/ {
      proxy_pass %s/;
      proxy_http_version 1.1;
      proxy_set_header Upgrade $http_upgrade;
      proxy_set_header Connection upgrade;
    }
  }
}"""


async def test_coop_works_under_a_prefix_behind_nginx_over_plain_http(visit, url, launch, tmp_path):
    port = free_port()
    (tmp_path / "nginx.conf").write_text(NGINX % (port, url))
    nginx = require("nginx", "apt install nginx")
    launch(Process([nginx, "-p", tmp_path, "-e", "stderr", "-c", "nginx.conf"], port, tmp_path))
    base = f"http://{LAN_HOST}:{port}/games/"

    host = await visit(base)
    assert await host.evaluate("[isSecureContext, navigator.clipboard]") == [False, None]
    await host.get_by_role("link", name="Options for Wordle").click()
    await host.get_by_role("radio", name="Co-op").check()
    await button(host, "Create room").click()
    await host.evaluate("addEventListener('copy', (event) => { window.copied = event.target.value })")
    await button(host, "Copy invite link").click()
    invite = await host.evaluate("window.copied")
    assert invite.startswith(f"{base}#/room/")

    guest = await visit(invite, PHONE)
    await field(guest, "Your name").fill("<b>Bo</b>")
    await button(guest, "Join").tap()
    await guess(guest, "xxxxx", PHONE)
    await expect(wordle_row(host, 0)).to_have_text("xxxxx")
    await expect(host.get_by_role("list", name="Players")).to_contain_text("<b>Bo</b>")
    await guest.goto(f"{base}?code=YXBwbGU=")
    await guess(guest, "apple", PHONE)
    await guest.get_by_role("link", name="Watch the replay").tap()
    await expect(heading(guest, "First try!")).to_be_visible()
    assert guest.url.startswith(f"{base}#/replay/")
