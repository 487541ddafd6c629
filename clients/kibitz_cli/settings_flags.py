"""A flag and a `KIBITZ_*` variable for each of the server's settings."""

import argparse
import os
import re
from collections.abc import Callable
from dataclasses import fields
from typing import Any

from kibitz_cli.errors import CommandError
from kibitz_server import Settings

ON, OFF = ("1", "true", "yes", "on"), ("0", "false", "no", "off")
_TRUTH = dict.fromkeys(ON, True) | dict.fromkeys(OFF, False)
_METAVARS = {int: "N", float: "N", str: "TEXT"}
_SERVICE_LINK = re.compile(r"(tcp|udp|sctp)://\S+:\d+")
"""Kubernetes and Docker put such a value in `KIBITZ_PORT` when a service is named kibitz. It is not a setting."""


def variable_of(flag: str) -> str:
    return "KIBITZ_" + flag.upper().replace("-", "_")


def add_flag(parser: argparse._ActionsContainer, flag: str, default: Any, meaning: str, metavar: str = "") -> None:
    """The kind of flag follows from its default: a switch, a number, text, or a list if that is a tuple."""
    kind, variable = type(default), variable_of(flag)
    shown = f"{meaning} [{variable}]" if default in ("", ()) else f"{meaning} (default {default}) [{variable}]"
    if kind is bool:
        # `--no-rate-limits` is the flag that people know, so its own variable works too.
        off = _from_environment(variable_of(f"no-{flag}"), _truth, False)
        preset = False if off is True else off or _from_environment(variable, _truth, default)
        parser.add_argument(f"--{flag}", action=argparse.BooleanOptionalAction, default=preset, help=shown)
    elif kind is tuple:
        preset = _from_environment(variable, _split, [])
        parser.add_argument(
            f"--{flag}", action="extend", type=_split, default=preset, metavar=metavar or "LIST", help=shown
        )
    else:
        preset = _from_environment(variable, kind, default)
        parser.add_argument(f"--{flag}", type=kind, default=preset, metavar=metavar or _METAVARS[kind], help=shown)


def add_store_flag(parser: argparse._ActionsContainer) -> None:
    [setting] = [setting for setting in fields(Settings) if setting.name == "store"]
    preset = os.environ.get("KIBITZ_STORE") or os.environ.get("REDIS_URL") or setting.default
    meaning = f"{setting.metadata['meaning']} (default {setting.default}) [KIBITZ_STORE, REDIS_URL]"
    parser.add_argument("--store", default=preset, help=meaning)


def add_settings_flags(parser: argparse.ArgumentParser) -> None:
    add_store_flag(parser)
    group = parser.add_argument_group("settings and limits")
    for setting in fields(Settings):
        if setting.metadata and setting.name != "store":
            add_flag(group, setting.name.replace("_", "-"), setting.default, setting.metadata["meaning"])


def settings_from(arguments: argparse.Namespace, **worked_out: Any) -> Settings:
    given = {setting.name: getattr(arguments, setting.name) for setting in fields(Settings) if setting.metadata}
    try:
        lists = {name: tuple(value) for name, value in given.items() if isinstance(value, list)}
        return Settings(**{**given, **lists, **worked_out})
    except ValueError as error:
        raise CommandError(str(error)) from None


def _truth(text: str) -> bool:
    return _TRUTH[text.lower()]


def _split(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _from_environment(variable: str, parse: Callable[[str], Any], default: Any) -> Any:
    """A bad value gives an error in place of the default, which `main` raises unless a flag has replaced it."""
    text = os.environ.get(variable, "").strip()
    try:
        return parse(text) if text and not _SERVICE_LINK.fullmatch(text) else default
    except (KeyError, ValueError):
        wanted = "true or false" if parse is _truth else "a whole number" if parse is int else "a number"
        return CommandError(f"{variable} must be {wanted}, not {text!r}.")
