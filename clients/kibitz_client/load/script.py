"""Loads a user's function from view to move."""

import inspect
import runpy
import sys
import traceback
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path

import orjson

from kibitz_client.load.errors import LoadError
from kibitz_client.turns import board_name
from kibitz_protocol import BoardView, RoomView
from kibitz_protocol.views import Json

Chooser = Callable[[RoomView, str], Json | None]


@cache
def load_script(spec: str) -> Chooser:
    """`file.py` or `package.module`, either with `:function` if that is not named `choose`."""
    source, _, name = spec.rpartition(":")
    if not (source and name.isidentifier()):
        source, name = spec, "choose"
    function = _names_in(source).get(name)
    if not callable(function) or inspect.iscoroutinefunction(function):
        raise LoadError(f"`script`: {source} has no plain function `{name}`")
    wanted = inspect.signature(function).parameters

    def choose(view: RoomView, seat: str) -> Json | None:
        extras = {"seat": seat, "private": view.boards.get("private", BoardView())}
        try:
            action = function(view.boards[board_name(view, seat)], **{k: v for k, v in extras.items() if k in wanted})
            if not (action is None or isinstance(action, dict)):
                raise TypeError(f"it must return a dict or None, not {action!r}")
            copy: Json | None = orjson.loads(orjson.dumps(action))
        except Exception as error:
            raise _failure(source, error) from None
        return copy

    return choose


def _names_in(source: str) -> Json:
    is_file = source.endswith(".py")
    if is_file and not Path(source).is_file():
        raise LoadError(f"`script`: there is no file {source}")
    sys.path.append(str(Path(source).parent.resolve() if is_file else Path.cwd()))
    try:
        return runpy.run_path(source) if is_file else vars(import_module(source))
    except Exception as error:
        raise _failure(source, error) from None


def _failure(source: str, error: Exception) -> LoadError:
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == source]
    place = f"{source}, line {lines[-1]}" if lines else source
    return LoadError(f"`script`: {place}: {type(error).__name__}: {error}")
