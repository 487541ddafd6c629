"""Spectators who take part, over a bare socket."""

from contextlib import asynccontextmanager

from support.players import person
from support.wire import opened


@asynccontextmanager
async def taking_part(url, made, who=None, **hello):
    """`who` is a `Person`, or the name of a new one."""
    who = who if hasattr(who, "key") else await person(url, who)
    async with opened(url, made["room"]) as wire:
        await wire.hello(player_key=who.key, **hello)
        assert (await wire.receive())["type"] == "snapshot"
        wire.person = who
        yield wire


@asynccontextmanager
async def taking_analysis(url, made, token=None):
    async with opened(url, made["room"]) as wire:
        await wire.hello(token, analysis=True)
        assert (await wire.receive())["type"] == "snapshot"
        yield wire


def lines(wire):
    """As a client would keep them."""
    kept = {}
    for message in wire.messages:
        if message["type"] == "chat":
            kept = (
                {}
                if message.get("whole")
                else {key: line for key, line in kept.items() if key not in message["removed"]}
            )
            kept |= {line["id"]: line for line in message["lines"]}
    return sorted(kept.values(), key=lambda line: line["at"])


def texts(wire):
    return [line["text"] for line in lines(wire)]


async def hear(wire, text):
    await wire.until(lambda: text in texts(wire))
    return next(line for line in lines(wire) if line["text"] == text)


async def say(wire, text):
    await wire.send({"type": "say", "text": text})
    return await hear(wire, text)


async def refusal(wire, **message):
    await wire.send(message)
    error = await wire.next("error")
    assert error["refuses"] == message["type"]
    return error["code"]


def poll(wire):
    return next((message for message in reversed(wire.messages) if message["type"] == "poll"), None)


async def vote(wire, action):
    """In the poll that is open, as far as this socket knows."""
    await wire.until(lambda: poll(wire) and poll(wire)["poll"] > wire.view.room.get("last_poll", {}).get("poll", 0))
    await wire.send({"type": "vote", "poll": poll(wire)["poll"], "action": action})


async def outcome(wire, after=0):
    await wire.until(lambda: wire.view.room.get("last_poll", {}).get("poll", 0) > after)
    return wire.view.room["last_poll"]
