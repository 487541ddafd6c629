"""Finds the room or the seat that a command's argument means."""

import re
import sys
from argparse import Namespace

from kibitz_cli.client_flags import audience_of
from kibitz_cli.errors import CommandError
from kibitz_cli.terminal.own_player import ask_yes, note, recall, sign_in_if_possible
from kibitz_cli.terminal.text import harmless
from kibitz_client import Client, Link, Refused, Seat
from kibitz_client.address import base_url, without_login
from kibitz_client.typed_text import typed
from kibitz_protocol.views import Json


def locate(target: str, url: str) -> Link:
    """A link names its own server. Anything else is looked for at `url`."""
    try:
        if "/" not in target:
            return Link(base_url(url))
        link = Link.parse(target)
        # Links are printed with no login, so one to this same server takes it from `url`.
        same_server = "@" in url and without_login(base_url(url)) == link.url
        return link._replace(url=base_url(url)) if same_server else link
    except ValueError as error:
        raise CommandError(harmless(error)) from None


async def take_seat(client: Client, link: Link, arguments: Namespace, *, bot: bool, daily: bool = False) -> Seat:
    name, target = arguments.name, arguments.target.strip()
    games = {game["name"].lower(): game for game in await client.games()}
    if game := games.get(target.lower()):
        return await _create(client, game, arguments, bot=bot, daily=daily)
    unknown = f"{target!r} is no game and no join code here. The games are {', '.join(games)}."
    if re.fullmatch(r"[A-Z\d]{4}[ -]?[A-Z\d]{4}", target):
        unknown += " A code from your other device goes to `kibitz me --link CODE`."
    if re.fullmatch(r"[0-9a-f]{24}", target.lower()):
        link = link._replace(room=target.lower())
    if not (link.room or link.challenge):
        found = await look_up_code(client, link.code or target, None if link.code else unknown)
        link = link._replace(
            room=found["room"], invite=found.get("invite"), seat=found.get("seat"), token=found.get("token")
        )
    if arguments.option or arguments.mode or daily or (arguments.public and link.room):
        raise CommandError("-o, --mode, --daily and --public are for a new room, and this one is already set up.")
    if audience_of(arguments):
        raise CommandError("--chat, --analysis, --delay and --vote-time are for a new room of a game that you name.")
    if link.challenge:
        name_of_game = (await client.challenge(link.challenge))["game"]
        resume = await _can_resume(client, bot=bot)
        return await client.create(
            name_of_game, challenge=link.challenge, name=name, public=arguments.public, bot=bot, resume=resume
        )
    assert link.room
    if link.token:
        return Seat(link.room, link.seat or "", link.token)
    if not link.invite:
        return await _own_seat(client, link.room, bot=bot)
    if not bot and await sign_in_if_possible(client) and await _wants_second_seat(client, link.room):
        client.player_key = None
    return await client.join(link.room, link.invite, name=name, bot=bot)


async def look_up_code(client: Client, code: str, if_unknown: str | None) -> Json:
    try:
        return await client.look_up_code(code)
    except Refused as refusal:
        if if_unknown and refusal.code in ("unknown_code", "bad_message"):
            raise CommandError(harmless(if_unknown)) from None
        raise


def options_for(game: Json, arguments: Namespace) -> Json | None:
    return {key: typed(text, game["options"], key) for key, text in arguments.option} or None


async def _own_seat(client: Client, room: str, *, bot: bool) -> Seat:
    try:
        if not bot and await recall(client):
            return await client.join(room)
    except Refused as refusal:
        if refusal.code not in ("not_allowed", "too_old"):
            raise
    raise CommandError(
        "You have no seat there, so that link is for watching. Use `kibitz watch`, or ask for the invite link."
    )


async def _wants_second_seat(client: Client, room: str) -> bool:
    """Two terminals of one user are often two people, or someone who is trying a game out."""
    if not any(each["room"] == room and each["seat"] for each in (await client.my_rooms())["rooms"]):
        return False
    if sys.stdin.isatty():
        return not await ask_yes("You have a seat in this room. Take it back, and not a second one as a guest?")
    note(f"You have a seat in this room, so this one is a guest's. `kibitz play {room}` takes yours back.")
    return True


async def _can_resume(client: Client, *, bot: bool) -> bool:
    """Signs in. A script expects a new board, so its second attempt at a puzzle is an unranked room."""
    return not bot and await sign_in_if_possible(client) and sys.stdin.isatty()


async def _create(client: Client, game: Json, arguments: Namespace, *, bot: bool, daily: bool) -> Seat:
    options, resume = options_for(game, arguments), await _can_resume(client, bot=bot) and daily
    mode = arguments.mode or _usual_mode(game)
    room = {"mode": mode, "name": arguments.name, "public": arguments.public, "bot": bot, "daily": daily or None}
    # A script cannot be warned that `/end` loses. A server that lists no `bot` is Kibitz 0.1, which refuses `fair`.
    fair = not bot and sys.stdin.isatty() and "bot" in game
    return await client.create(
        game["name"], options, **room, **audience_of(arguments), fair=fair or None, resume=resume
    )


def _usual_mode(game: Json) -> str:
    return "solo" if "solo" in game["modes"] else str(game["modes"][0])
