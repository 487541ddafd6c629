"""Chat, crowds, a delay, analysis and a ban."""

from kibitz_client import Room
from kibitz_protocol.views import Json
from support.golden import ADMIN_TOKEN
from write_golden_store.stage import SMALL_FIELD, Stage, at, guess, line_of


async def chat(stage: Stage) -> None:
    """The first has its mute in the journal. The second's round is over, so only its checkpoint has it."""
    for label in ("chat", "chat after a round"):
        host = await stage.create(label, "Ann", "wordle", {"answer": "apple"}, mode="coop", chat=True)
        guest, fan, troll = (
            await stage.join(label, "Guest"),
            *[await stage.watch(label, who) for who in ("Cy", "Troll")],
        )
        await line_of(host, "Welcome 👋")
        await line_of(fan, "try apple")
        await host.mute(await line_of(guest, "I am muted by seat"))
        await host.mute(pardoned := await line_of(fan, "I am pardoned"))
        await host.mute(pardoned, on=False)
        await host.mute(rude := await line_of(troll, "boo"))
        await host.unsay(rude)
        await host.move(guess("crane"))
    await host.end()


async def flood(stage: Stage) -> None:
    host = await stage.create("flood", "Host", "wordle", chat=True)
    for number in range(51):
        host.say(str(number))
    await host.until(lambda: host.view.room["slow_ms"])
    stage.changes_when_opened("flood")


async def crowd(stage: Stage) -> None:
    host = await stage.create("crowd", "Ann", "minesweeper", SMALL_FIELD, mode="crowd", vote_ms=2_000, public=True)
    for who, action in (("Bob", at("reveal", 0, 0)), ("Cy", at("reveal", 0, 0)), ("Troll", at("flag", 2, 2))):
        await _vote(await stage.watch("crowd", who), action)
    await host.until(lambda: "last_poll" in host.view.room)
    await host.update(vote_ms=100)

    host = await stage.create("crowd word", "Host", "wordle", {"known_words_only": True}, mode="crowd", vote_ms=100)
    await _vote(await stage.watch("crowd word", "Bob"), guess("crane"))
    await host.until(lambda: "last_poll" in host.view.room)
    assert not host.board.finished, "The crowd was lucky, and its next round would begin. Run this again."


async def analysis(stage: Stage) -> None:
    host = await stage.create("analysis", "Bob", "minesweeper", SMALL_FIELD)
    await host.end()
    await host.update(analysis=True)
    await host.restart(SMALL_FIELD)
    await host.move(at("reveal", 0, 0))

    host = await stage.create("settings", "Bob", "wordle", mode="race", analysis=True, slow_ms=3_000, chat=True)
    await host.update(chat=False, delay_ms=1_000)


async def ban(stage: Stage) -> None:
    await (await stage.client("Banned")).me()
    await (await stage.client()).console(ADMIN_TOKEN).ban(stage.notes.players["Banned"]["player"])


async def with_deadlines(stage: Stage) -> None:
    """The store is copied while the delay holds back a finished round, and a poll is open."""
    host = await stage.create("delay", "Host", "wordle", {"answer": "apple"}, delay_ms=8_000, chat=True)
    await line_of(host, "You read this late")
    await host.move(guess("apple"))
    await host.restart({"answer": "moist"})
    await host.move(guess("crane"))

    await stage.create("open poll", "Host", "minesweeper", SMALL_FIELD, mode="crowd", vote_ms=8_000)
    voter = await stage.watch("open poll", "Cy")
    await _vote(voter, at("flag", 2, 2))
    await voter.until(lambda: voter.poll and voter.poll["voters"])
    stage.changes_when_opened("open poll")


async def _vote(voter: Room, action: Json) -> None:
    await voter.until(lambda: voter.poll)
    voter.vote(action)
