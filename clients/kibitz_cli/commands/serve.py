"""`kibitz serve`."""

import argparse
import asyncio
import os
import sys
from functools import partial

from kibitz_cli.errors import CommandError
from kibitz_cli.serving.addresses import bind, lan_url, local_url
from kibitz_cli.serving.process import Companion, run_server
from kibitz_cli.settings_flags import add_flag, add_settings_flags, settings_from
from kibitz_cli.word_flags import add_word_flags, apply_word_flags
from kibitz_engines.game import AnyGame
from kibitz_server import Settings, create_app
from kibitz_server.games import GameError, installed_games, load_game
from kibitz_server.stores.errors import StoreError
from kibitz_server.stores.opening import store_at


def configure(parser: argparse.ArgumentParser) -> None:
    add_flag(parser, "host", "127.0.0.1", "the address to listen on; 0.0.0.0 lets other devices in", "ADDRESS")
    add_flag(parser, "port", 8000, "the port to listen on; 0 picks a free one")
    add_flag(parser, "game", (), "also serve this game, from the current folder or installed", "MODULE:CLASS")
    add_flag(parser, "demo", False, "keep one public game of each kind running, played by bots")
    add_flag(parser, "trusted-proxies", (), "addresses or networks whose X-Forwarded-For is believed")
    add_settings_flags(parser)
    add_word_flags(parser)


def run(arguments: argparse.Namespace) -> None:
    if not 0 <= arguments.port <= 65_535:
        raise CommandError(f"--port must be from 0 to 65535, not {arguments.port}.")
    listener = bind(arguments.host, arguments.port)
    public_url = arguments.public_url or lan_url(listener) or ""
    settings = settings_from(arguments, public_url=public_url, loopback_only=not public_url)
    try:
        app = create_app(settings, _games(arguments))
        store, warnings = asyncio.run(_inspect_store(settings))
        companions: list[Companion] = [partial(_announce, local_url(listener), public_url, store, warnings)]
        if arguments.demo:
            from kibitz_cli.demo import run_demo

            companions.append(partial(run_demo, local_url(listener)))
        run_server(app, settings, listener, arguments.trusted_proxies, companions)
    except (GameError, StoreError) as error:
        raise CommandError(str(error)) from None


def _games(arguments: argparse.Namespace) -> list[type[AnyGame]]:
    installed = installed_games()
    if arguments.game:
        sys.path.insert(0, os.getcwd())
    return apply_word_flags(arguments, [*installed, *map(load_game, arguments.game)])


async def _inspect_store(settings: Settings) -> tuple[str, list[str]]:
    async with store_at(settings.store, serving=True) as store:
        await store.check()
        return store.backend.description, await store.backend.warnings()


async def _announce(url: str, public_url: str, store: str, warnings: list[str]) -> None:
    others = (
        f"Other devices: {public_url}"
        if public_url
        else "Only this machine can connect. For phones, add --host 0.0.0.0"
    )
    lines = [f"Kibitz is serving at {url}", others, f"Rooms are stored in {store}"]
    print(*lines, *(f"Warning: {warning}" for warning in warnings), sep="\n", flush=True)
