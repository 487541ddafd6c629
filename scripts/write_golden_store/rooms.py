"""Rooms with a host. A finished round's entries are trimmed, so most of these stop in the middle of one."""

from kibitz_client.bots import STRATEGIES
from write_golden_store.stage import SMALL_FIELD, WIN, Stage, all_in, at, guess, say


async def before_a_deploy(stage: Stage) -> None:
    """The server seals these as it stops."""
    ann = await stage.create("sealed", "Ann", "relay", mode="versus")
    bob = await stage.join("sealed", "Bob")
    await ann.start()
    await ann.move(say("before"))
    await bob.move(say("the seal"))
    await (await stage.create("rules changed", "Old", "sketch")).move(say("gone"))


async def before_a_restart(stage: Stage) -> None:
    await all_in("finished", 1, await stage.watch("rules changed"))
    ann = await stage.create("sealed race", "Ann", "sketch", mode="race")
    bob = await stage.join("sealed race", "Bob")
    await ann.start(countdown_ms=0)
    await ann.move(say("secret"))
    await bob.move(say("hidden"))
    await bob.move({"kind": "later", "ms": 50})
    await bob.until(lambda: len(bob.board.cells) == 2)


async def after_a_seal(stage: Stage) -> None:
    await (await stage.come_back("sealed", "Ann")).move(say("after"))


async def race(stage: Stage) -> None:
    ann = await stage.create("race", "Ann", "wordle", {"answer": "apple"}, mode="race", public=True)
    bob, cy = await stage.join("race", "Bob"), await stage.join("race", "Cy")
    await ann.start(countdown_ms=0)
    for room, word in ((cy, "ample"), (bob, "apple"), (ann, "apply"), (ann, "apple")):
        await room.move(guess(word))
    await ann.end()
    await ann.restart({"answer": "dwarf"})
    await ann.start(countdown_ms=0)
    await all_in("playing", 2, bob, cy)
    await bob.move(guess("crane"))
    await cy.move(guess("dwarf"))


async def finished_race(stage: Stage) -> None:
    host = await stage.create("finished race", "Ann", "minesweeper", SMALL_FIELD, mode="race")
    guest = await stage.join("finished race", "Guest")
    await host.start(countdown_ms=0)
    await host.move(at("reveal", 2, 3))
    await guest.move(at("flag", 0, 1))
    await host.end()
    await host.again()
    await host.again(False)
    await guest.again()


async def coop(stage: Stage) -> None:
    ann = await stage.create("coop", "Ann", "minesweeper", SMALL_FIELD, mode="coop")
    bob = await stage.join("coop", "Bob")
    await ann.move(at("reveal", 0, 0), seen=ann.view.seq)
    await bob.until(lambda: bob.board.cells)
    stage.notes.other["seen before Bob's move"] = bob.view.seq
    await bob.move(at("flag", 0, 1), seen=bob.view.seq)

    spanish = {"answer": "señor", "language": "es", "any_answer": True}
    ann = await stage.create("coop word", "Ann", "wordle", spanish, mode="coop")
    await ann.move(guess("dueño"), seen=ann.view.seq)

    ann = await stage.create("coop run", "Ann", "roguelike", {"seed": "golden"}, mode="coop")
    bob = await stage.join("coop run", "Bob")
    for room in (ann, ann, ann, bob):
        await room.move(STRATEGIES["roguelike"](ann.board))


async def fair(stage: Stage) -> None:
    for label in ("fair", "conceded"):
        ann = await stage.create(label, "Ann", "relay", mode="versus", fair=True)
        bob, spare = await stage.join(label, "Bob"), await stage.join(label, "Spare")
        await ann.remove(str(spare.seat))
        stage.has_lost_seat(label, "Spare")
        await ann.start()
        await bob.move(say("fair"))
    await ann.end()


async def versus(stage: Stage) -> None:
    ann = await stage.create("versus", "Ann", "relay", mode="versus")
    bob, cy = await stage.join("versus", "Bob"), await stage.join("versus", "Cy")
    await ann.pick("caller")
    await bob.pick("runner")
    bot = await ann.add_bot("spare")
    await ann.start()
    await ann.move(say("one"))
    await ann.until(lambda: bot in ann.board.fields["said"])
    await cy.move(say("bye"))
    await cy.leave()
    stage.has_lost_seat("versus", "Cy")
    await (await stage.join("versus", "Late")).move(say("sorry"))
    await (await stage.join("versus", "Program", bot=True)).move(say("beep"))


async def hosted(stage: Stage) -> None:
    teacher = await stage.create("hosted", "Teacher", "quiz", mode="versus")
    pupil = await stage.join("hosted", "Pupil")
    await teacher.start()
    await teacher.move(say("question"))
    await pupil.move(say("answer"))
    await stage.join("hosted", "Late")


async def managed(stage: Stage) -> None:
    label = "managed"
    ann = await stage.create(label, "Ann", "wordle", {"answer": "moist"}, mode="race", public=True)
    bob, cy = await stage.join(label, "Bob"), await stage.join(label, "Cy")
    await stage.client("Gone")
    await stage.join(label, "Gone")
    await (await stage.client("Gone")).forget_me()
    stage.notes.other["forgotten key"] = stage.notes.players.pop("Gone")["key"]
    await ann.rename(str(bob.seat), "Zoë 🎲")
    relinked = await ann.relink_with_code(str(cy.seat))
    stage.has_lost_seat(label, "Cy")
    stage.notes.rooms[label]["tokens"]["Cy"] = relinked["token"]
    stage.notes.other["seat code"] = relinked["code"]
    await ann.update(public=False, slow_ms=1_000)
    await ann.lock(False)
    await ann.lock()
    await ann.take_part(False)
    await ann.hand_over(str(bob.seat))


async def wordles(stage: Stage) -> None:
    french = {"answer": "élève", "language": "fr", "any_answer": True}
    await (await stage.create("language", "Bob", "wordle", french)).move(guess("école"))
    hebrew = {"answer": "שלום", "language": "he", "any_answer": True}
    await stage.create("right to left", "Guest", "wordle", hebrew)
    words = ["Größe", "Bäume", "Übung"]
    listed = {"words": words, "language": "de", "known_words_only": True}
    host = await stage.create("list", "Bob", "wordle", listed)
    await host.end()
    await host.restart()
    stage.notes.other["list"] = words


async def with_deadlines(stage: Stage) -> None:
    """These come last, so that the store is copied before their deadlines. Each ends alike whenever it is opened."""
    host = await stage.create("time limit", "Host", "sketch", mode="race")
    guest = await stage.join("time limit", "Guest")
    await host.start(countdown_ms=0, time_limit_ms=8_000)
    for room in (host, guest):
        await room.move(WIN)
    await all_in("finished", 1, host, guest)
    for room in (host, guest):
        await room.again()
    await all_in("playing", 2, host, guest)
    await guest.move(say("quick"))

    host = await stage.create("countdown", "Host", "wordle", {"answer": "apple"}, mode="race")
    await host.start(countdown_ms=8_000)

    host = await stage.create("cut short", "Host", "wordle", {"answer": "apple"}, mode="race")
    await host.start(countdown_ms=0, time_limit_ms=8_000)
    await host.move(guess("ample"))

    await (await stage.create("game's deadline", "Host", "sketch")).move({"kind": "later", "ms": 8_000})
