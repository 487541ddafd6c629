"""Finds the stored fields that no room has used, so that a new feature is not left out unnoticed."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import NODEFAULT, Struct, inspect, json, structs

from kibitz_server.rooms import commands
from kibitz_server.rooms.room import RoomState
from support.golden import rooms_in


def gaps_in(export: Path) -> list[str]:
    entries, checkpoints = rooms_in(export)
    decoded = [*map(commands.decode, entries), *(json.decode(each, type=RoomState) for each in checkpoints)]
    return sorted(set(_declared(inspect.multi_type_info([commands.Command, RoomState]))) - set(_used(decoded)))


def _declared(info: object) -> Iterator[str]:
    if isinstance(info, inspect.StructType):
        yield info.cls.__name__
        yield from (f"{info.cls.__name__}.{field.name}" for field in info.fields)
        yield from _declared(tuple(field.type for field in info.fields))
    elif isinstance(info, inspect.Type):
        yield from _declared(structs.astuple(info))
    elif isinstance(info, tuple):
        for each in info:
            yield from _declared(each)


def _used(values: Iterable[object]) -> Iterator[str]:
    for value in values:
        if isinstance(value, Struct):
            yield (name := type(value).__name__)
            for field in structs.fields(value):
                default = field.default if field.default_factory is NODEFAULT else field.default_factory()
                if getattr(value, field.name) != default:
                    yield f"{name}.{field.name}"
            yield from _used(structs.astuple(value))
        elif isinstance(value, dict | list | tuple):
            yield from _used(value.values() if isinstance(value, dict) else value)
