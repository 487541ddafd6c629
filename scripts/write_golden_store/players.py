"""Players, their puzzles and their matches."""

from datetime import date, timedelta
from typing import Any

from kibitz_client import Client, Room
from kibitz_client.bots import STRATEGIES
from kibitz_protocol.requests import PLAYER_HEADER
from kibitz_protocol.views import Json
from kibitz_server import RoundResult, Settings, create_app
from kibitz_testing.table import serving
from support.golden import ADMIN_TOKEN, user_by_header
from support.wire import request
from write_golden_store.stage import WIN, Notes, Stage, all_in, guess, say


async def site_users(store: str, notes: Notes) -> None:
    """A site that mounts Kibitz, and whose `on_result` has yet to work."""

    async def fail(result: RoundResult) -> None:
        raise ConnectionError("This is meant to fail, so that the result stays in the outbox.")

    settings = Settings(store=store, keep_days=0, keep_player_days=0, admin_token=ADMIN_TOKEN)
    async with (
        serving(create_app(settings, authorize=user_by_header, on_result=fail)) as url,
        Client(url, headers={"X-User": "member"}) as member,
        Client(url, headers={"X-User": "outcast"}) as outcast,
    ):
        seat = await member.create("wordle", {"answer": "apple"}, mode="coop")
        async with member.play(seat) as room:
            await room.move(guess("apple"))
        await member.results(seat.room)
        unplayed = await member.create("wordle", mode="coop")
        await member.console(ADMIN_TOKEN).ban(await outcast.new_player())
        notes.other["site"] = {"room": seat.room, "unplayed": unplayed.room, "player": await member.new_player()}


async def accounts(stage: Stage) -> None:
    ann, bob, _ = [await stage.client(name) for name in ("Ann", "Bob", "Cy")]
    phone = await stage.client()
    await phone.new_player(link=(await ann.link_device())["code"])
    stage.notes.other["Ann's phone"] = phone.player_key
    stage.notes.other["Bob's link"] = (await bob.link_device())["code"]


async def puzzles(stage: Stage) -> None:
    ann = await stage.client("Ann")
    stage.notes.other["day"] = day = (await ann.server())["today"]
    won = {"status": "won", "elapsed_ms": 61_000, "guesses": 4}
    results = {1: won, 2: won, 3: {"status": "lost"}}
    past = {str(date.fromisoformat(day) - timedelta(back)): result for back, result in results.items()}
    await _ask(stage, "Ann", "PATCH", "/api/me", dailies={"wordle": past})
    await _solve(await stage.create("daily", "Ann", "wordle", daily=True))
    await (await stage.create("daily in play", "Bob", "wordle", daily=True)).move({"kind": "type", "text": "cr"})
    await _solve(ranked := await stage.create("ranked", "Bob", "wordle"))
    await ranked.rename("1", "Robert")

    french = {"answer": "forêt", "language": "fr", "any_answer": True}
    stage.notes.other["challenge"] = challenge = await ann.create_challenge("wordle", french)
    await (await stage.create("challenge", "Ann", "wordle", challenge=challenge)).move(guess("forêt"))
    await stage.create("second attempt", "Ann", "wordle", challenge=challenge)


async def matches(stage: Stage) -> None:
    ann, bob, cy = await _match(stage, "rated", ("Ann", "Bob", "Cy"), "relay", "versus", seats=3)
    await bob.move(say("second"))
    await ann.move(WIN)
    await all_in("finished", 1, ann, bob, cy)
    await ann.until(lambda: "rating_changes" in ann.view.room)
    await cy.again()
    await cy.__aexit__()
    for room in (ann, bob):
        await room.again()
    await all_in("playing", 2, ann, bob)
    await bob.move(say("rematch"))

    ann, bob, cy = await _match(stage, "match in play", ("Ann", "Bob", "Cy"), "wordle", "race", seats=3)
    await bob.move({"kind": "type", "text": "mo"})
    await cy.leave()
    stage.has_lost_seat("match in play", "Cy")

    ann, bob = await _match(stage, "forfeit", ("Ann", "Bob"), "wordle", "race")
    await ann.leave()
    stage.has_lost_seat("forfeit", "Ann")
    await bob.until(lambda: "rating_changes" in bob.view.room)

    await _match(stage, "match with a bot", ("Cy",), "relay", "versus", bots_after_ms=0)


async def tickets(stage: Stage) -> None:
    for name in ("Dee", "Eve", "Fay"):
        await stage.client(name)
    paths = await _matched(stage, "called off", ("Dee", "Eve"), "sketch", "race")
    await _ask(stage, "Eve", "DELETE", f"{paths[1]}?decline=true")
    await _ask(stage, "Dee", "DELETE", f"{paths[0]}?decline=true")
    await _matched(stage, "match to come", ("Dee", "Eve"), "relay", "versus")
    await stage.join("match to come", "Dee")
    terms = {"game": "minesweeper", "mode": "race", "options": {"difficulty": "intermediate"}}
    ticket = await _ask(stage, "Fay", "POST", "/api/tickets", **terms)
    stage.notes.other["Fay's ticket"] = {**ticket, "terms": terms}


async def _solve(room: Room) -> None:
    while not room.board.finished:
        await room.move(STRATEGIES["wordle"](room.board))
    assert room.board.status == "won", "The bot was unlucky. Run this again."


async def _match(stage: Stage, label: str, names: tuple[str, ...], game: str, mode: str, **terms: Any) -> list[Room]:
    await _matched(stage, label, names, game, mode, **terms)
    rooms = [await stage.join(label, name) for name in names]
    await all_in("playing", 1, *rooms)
    return rooms


async def _matched(stage: Stage, label: str, names: tuple[str, ...], game: str, mode: str, **terms: Any) -> list[str]:
    """Gives the path of each one's ticket."""
    made = [await _ask(stage, name, "POST", "/api/tickets", game=game, mode=mode, **terms) for name in names]
    paths = [f"/api/tickets/{each['ticket']}" for each in made]
    stage.note(label, (await _ask(stage, names[0], "GET", paths[0]))["room"])
    return paths


async def _ask(stage: Stage, who: str, method: str, path: str, **body: Any) -> Json:
    """For what the client has no method for."""
    headers = {PLAYER_HEADER: stage.notes.players[who]["key"]}
    answer = await request(stage.url, method, path, json=body or None, headers=headers)
    assert answer.is_success, answer.text
    return dict(answer.json()) if answer.content else {}
