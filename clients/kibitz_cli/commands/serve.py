"""`kibitz serve`."""

import argparse
import asyncio
import os
import socket
import sys
from dataclasses import replace
from functools import partial
from ipaddress import ip_address

from kibitz_cli.errors import CommandError
from kibitz_cli.game_flags import describe_own_games, games_from
from kibitz_cli.settings_flags import add_flag, add_settings_flags, settings_from
from kibitz_cli.word_flags import add_word_flags, apply_word_flags
from kibitz_server import Settings, create_app
from kibitz_server.games.catalogue import check_reference
from kibitz_server.games.errors import GameError
from kibitz_server.standalone.addresses import bind, lan_url, local_url
from kibitz_server.standalone.errors import CannotServe
from kibitz_server.standalone.process import Companion, run_server
from kibitz_server.standalone.supervisor import run_workers
from kibitz_server.standalone.worker import Orders
from kibitz_server.stores.errors import StoreError, StoreMisconfigured, StoreUnavailable
from kibitz_server.stores.opening import store_at

MOST_WORKERS = 256


def configure(parser: argparse.ArgumentParser) -> None:
    add_flag(parser, "host", "127.0.0.1", "the address to listen on; 0.0.0.0 lets other devices in", "ADDRESS")
    add_flag(parser, "port", _default_port(), "the port to listen on, or else $PORT; 0 picks a free one")
    add_flag(parser, "workers", 0, "serve from this many supervised processes, on Redis; 0 serves from this one")
    add_flag(parser, "game", (), "also serve this game; of several versions, new rounds take the last", "MODULE:CLASS")
    add_flag(parser, "reload", False, "while you write a game: restart after each save, and serve a playground")
    add_flag(parser, "demo", False, "keep one public game of each kind running, played by bots, and one for a crowd")
    add_flag(parser, "trusted-proxies", (), "addresses or networks whose X-Forwarded-For is believed")
    add_settings_flags(parser)
    add_word_flags(parser)


def run(arguments: argparse.Namespace) -> None:
    _check(arguments)
    try:
        _serve(arguments)
    except (CannotServe, GameError, StoreError) as error:
        raise CommandError(str(error)) from None


def _default_port() -> int:
    """Hosting platforms name the port in `PORT`. Other programs use it too, so only a number counts."""
    named = os.environ.get("PORT", "").strip()
    return int(named) if named.isdecimal() else 8000


def settings_for(arguments: argparse.Namespace, listener: socket.socket) -> Settings:
    # Behind a proxy, this machine's own address is not the one that others use.
    proxied = bool(arguments.trusted_proxies)
    on_lan = (None if proxied else lan_url(listener)) or ""
    # A network with no way out, such as a laptop's hotspot, gives no `lan_url`. Its devices can still connect.
    on_loopback = ip_address(listener.getsockname()[0]).is_loopback
    return settings_from(arguments, lan_url=on_lan, loopback_only=on_loopback and not (arguments.public_url or proxied))


def _serve(arguments: argparse.Namespace) -> None:
    # With workers this socket only keeps the port. Binding it fails if any server has it, even one with workers.
    listener = bind(arguments.host, arguments.port)
    settings = settings_for(arguments, listener)
    if arguments.reload:
        _serve_reloading(arguments, replace(settings, log_error_text=True), listener)
        return
    games = games_from(arguments)
    app = create_app(settings, games)
    about_store = asyncio.run(_inspect_store(settings, may_be_away=arguments.workers > 0))
    details = [*about_store, *describe_own_games(games)]
    companions: list[Companion] = [partial(_announce, local_url(listener), arguments.workers, settings, details)]
    if arguments.demo:
        from kibitz_cli.demo import run_demo

        companions.append(partial(run_demo, local_url(listener)))
    if arguments.workers:
        load_games = partial(games_from, arguments)
        orders = Orders(
            settings, load_games, arguments.trusted_proxies, listener.family, listener.getsockname(), app._seal_seconds
        )
        run_workers(arguments.workers, orders, companions)
    else:
        run_server(app, settings, listener, arguments.trusted_proxies, companions)


def _serve_reloading(arguments: argparse.Namespace, settings: Settings, listener: socket.socket) -> None:
    from kibitz_cli.reloading.child import Orders
    from kibitz_cli.reloading.supervisor import run_reloading
    from kibitz_cli.reloading.watching import folders_to_watch
    from kibitz_server.authoring.access import Exposure, exposure_of

    # No save can mend a bad flag or store, so these end the command.
    for reference in arguments.game:
        check_reference(reference)
    apply_word_flags(arguments, [])
    about_store = asyncio.run(_inspect_store(settings, may_be_away=False))
    url, (folders, warnings) = local_url(listener), folders_to_watch(arguments.game)
    exposure = exposure_of(listener.getsockname()[0], proxied=bool(arguments.trusted_proxies or settings.public_url))
    about_reloading = [f"Watching {', '.join(map(str, folders))}", *warnings]
    if exposure is Exposure.LOOPBACK:
        about_reloading.append(f"Playground: {url}/playground")
    else:
        about_reloading.append("There is no playground, as it shows secrets and other devices can connect.")

    def announce(about_games: list[str]) -> None:
        _print_start(url, 0, settings, [*about_store, *about_games, *about_reloading])

    run_reloading(Orders(arguments, settings, listener, exposure), folders, announce)


def _check(arguments: argparse.Namespace) -> None:
    if not 0 <= arguments.port <= 65_535:
        raise CommandError(f"--port must be from 0 to 65535, not {arguments.port}.")
    if not 0 <= arguments.workers <= MOST_WORKERS:
        raise CommandError(f"--workers must be from 0 to {MOST_WORKERS}, not {arguments.workers}.")
    if arguments.workers and arguments.reload:
        raise CommandError("--reload serves from one process. Leave out --workers while you write a game.")
    if arguments.workers and "://" not in arguments.store:
        raise CommandError(
            f"--workers needs a Redis, as {arguments.store} serves one process. Add --store redis://HOST."
        )
    if arguments.workers and sys.platform != "linux":
        raise CommandError("--workers needs Linux, which shares out a port's connections. Run servers behind a proxy.")


async def _inspect_store(settings: Settings, *, may_be_away: bool) -> list[str]:
    async with store_at(settings.store, serving=True, replicas=settings.wait_for_replicas) as store:
        try:
            await store.check()
            warnings = await store.backend.warnings()
        except StoreUnavailable as error:
            if isinstance(error, StoreMisconfigured) or not may_be_away:
                raise
            warnings = [f"{str(error).rstrip('.')}. /readyz fails until it answers."]
        return [f"Rooms are stored in {store.backend.description}", *(f"Warning: {text}" for text in warnings)]


async def _announce(url: str, workers: int, settings: Settings, details: list[str]) -> None:
    _print_start(url, workers, settings, details)


def _print_start(url: str, workers: int, settings: Settings, details: list[str]) -> None:
    lines = [f"Kibitz is serving at {url}"]
    if for_others := settings.public_url or settings.lan_url:
        lines.append(f"Other devices: {for_others}")
    elif settings.loopback_only:
        lines.append("Only this machine can connect. For phones, add --host 0.0.0.0")
    if workers:
        lines.append(f"Workers: {workers}")
    print(*lines, *details, sep="\n", flush=True)
